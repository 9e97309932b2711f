//! Changes that break users on purpose.

use crate::source::Text;

/// An entry of `diff.accepted`.
pub struct Accepted {
    pub change: Text,
    pub reason: Text,
}
