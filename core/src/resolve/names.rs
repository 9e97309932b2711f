//! Names and lists of names, as several keys take them.

use crate::diagnostic::{Code, Diagnostics};
use crate::read::decode::Located;
use crate::read::values::List;
use crate::source::Text;

/// The reasons of a query or an alert, each once.
pub fn some_reasons(
    list: &Located<List<Text>>,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Text>> {
    if list.is_empty() && !list.is_damaged {
        diagnostics
            .report(Code::InvalidValue, &list.span, "the list of reasons is empty")
            .help("name at least one reason");
    }
    (!list.is_empty()).then(|| crate::model::distinct(list.iter()).into_iter().cloned().collect())
}

/// The lint that `name` names.
pub fn lint_named(name: &Text, diagnostics: &mut Diagnostics) -> Option<Code> {
    let lint = Code::lints().find(|code| code.name() == name.as_str());
    if Code::ALL.iter().any(|code| code.name() == name.as_str()) && lint.is_none() {
        diagnostics
            .report(Code::UnknownLint, name, format!("`{name}` is an error, not a lint"))
            .help("it cannot be allowed or levelled; mend what it reports");
    } else if lint.is_none() {
        let known = Code::lints().map(|code| -> &str { code.name() });
        diagnostics.report_unknown(Code::UnknownLint, name, format!("no lint `{name}`"), known);
    }
    lint
}
