//! The wrappers that a project file declares.

use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::model::EventType;
use evcat_core::project::{Scan, Wrapper};
use evcat_core::read::values::items;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Reason,
    Type,
    Message,
    Format,
    Other,
}

const ROLES: [(&str, Role); 5] = [
    ("reason", Role::Reason),
    ("type", Role::Type),
    ("message", Role::Message),
    ("format", Role::Format),
    ("_", Role::Other),
];

pub struct DeclaredWrapper {
    /// The name, after a package or receiver if one was given.
    path: Vec<String>,
    roles: Vec<Role>,
    pub(crate) event_type: EventType,
}

impl DeclaredWrapper {
    pub fn all(settings: &Scan, diagnostics: &mut Diagnostics) -> Vec<Self> {
        items(settings.wrappers.as_ref())
            .iter()
            .filter_map(|wrapper| Self::new(wrapper, diagnostics))
            .collect()
    }

    fn new(written: &Wrapper, diagnostics: &mut Diagnostics) -> Option<Self> {
        let function = written.function.0.as_ref()?;
        let mut roles = Vec::new();
        for word in &written.arguments.0.as_ref()?.0 {
            let Some((_, role)) = ROLES.iter().find(|(name, _)| *name == word.as_str()) else {
                let problem = format!("`{word}` is not a role of an argument");
                diagnostics.report_unknown(
                    Code::InvalidValue,
                    word,
                    problem,
                    ROLES.iter().map(|(name, _)| *name),
                );
                return None;
            };
            roles.push(*role);
        }
        let has_type = roles.contains(&Role::Type) || written.event_type.is_some();
        if !roles.contains(&Role::Reason) || !has_type {
            diagnostics
                .report(Code::MissingKey, function, format!("the wrapper `{function}` needs a reason and a type"))
                .help("list `reason` under `arguments`, and either `type` there or `type: Warning` beside it");
            return None;
        }
        let path = function.replace("::", ".").split('.').map(str::to_owned).collect();
        Some(Self { path, roles, event_type: written.event_type.unwrap_or(EventType::Normal) })
    }

    pub(crate) fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub(crate) fn fits(&self, callee: &[String], arguments: usize) -> bool {
        let takes_more = self.roles.contains(&Role::Format);
        callee.ends_with(&self.path)
            && (arguments == self.roles.len() || (takes_more && arguments > self.roles.len()))
    }

    pub(crate) fn index_of(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|each| *each == role)
    }
}
