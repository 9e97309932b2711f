//! The library functions whose results matter for a reason or a message.

use super::calls::Invocation;
use super::machine::Machine;
use super::value::{Id, Target, Value};
use crate::ir::{Language, Op};
use crate::program::Qualified;

/// Whether a Rust method gives its receiver back in another form.
pub fn is_conversion_method(name: &str) -> bool {
    const NAMES: &str = "as_deref as_mut as_ref as_slice as_str borrow clone cloned context copied deref into into_iter \
        into_owned iter lock map_err ok read to_owned to_string to_vec trim with_context write";
    NAMES.split(' ').any(|known| known == name)
}

impl Machine<'_> {
    pub fn built_in(&mut self, call: &Invocation, targets: &[Target]) -> Option<Id> {
        let language = self.program.language(call.place.function);
        match (&*self.values.get(call.callee), &call.arguments[..]) {
            (Value::Type(named), &[value]) => Some(self.values.typed(value, Some(named.clone()))),
            (Value::External(function), _) if language == Language::Go => {
                self.go_function(function, call)
            }
            (Value::Field(receiver, name), arguments)
                if language == Language::Rust && targets.is_empty() =>
            {
                self.rust_method(*receiver, name, arguments)
            }
            (Value::Field(error, name), []) if name == "Error" => {
                Some(self.values.op(Op::Shown, [*error]))
            }
            // The one function in generated Go that is not an event: it cuts a long message.
            (Value::Function(function), &[message])
                if self.program.file(*function).is_generated =>
            {
                Some(message)
            }
            _ => None,
        }
    }

    fn go_function(&mut self, function: &Qualified, call: &Invocation) -> Option<Id> {
        let package = function.scope.rsplit('/').next().unwrap_or_default();
        let op = match (package, &*function.name, &call.arguments[..]) {
            ("fmt" | "errors", "Sprintf" | "Errorf", [_, ..]) => {
                return Some(self.printf(&call.arguments, call.is_spread));
            }
            ("errors", "New", &[text])
            | ("ptr" | "pointer" | "lo", "To" | "String" | "ToPtr", &[text])
            | ("strings", "TrimSpace", &[text]) => {
                return Some(text);
            }
            ("fmt", "Sprint", values) => {
                let parts: Vec<_> =
                    values.iter().map(|&value| self.values.op(Op::Shown, [value])).collect();
                return Some(self.values.op(Op::Concat, parts));
            }
            ("lo", "Ternary", &[condition, then, otherwise]) => {
                return Some(self.values.select(condition, then, otherwise));
            }
            // A conversion to another module's string type, which looks just like a call.
            (_, name, &[value])
                if name.ends_with("Reason")
                    && !name.starts_with("Get")
                    && self.is_literal(value) =>
            {
                return Some(value);
            }
            ("strings", "Contains", [_, _]) => Op::Contains,
            ("strings", "HasPrefix", [_, _]) => Op::StartsWith,
            ("strings", "HasSuffix", [_, _]) => Op::EndsWith,
            ("strings", "ToLower", [_]) => Op::Lowercase,
            ("strings", "ToUpper", [_]) => Op::Uppercase,
            _ => return None,
        };
        Some(self.values.op(op, &call.arguments[..]))
    }

    fn rust_method(&mut self, receiver: Id, name: &str, arguments: &[Id]) -> Option<Id> {
        let op = match (name, arguments) {
            _ if is_conversion_method(name) => return Some(receiver),
            ("contains", [_]) => Op::Contains,
            ("starts_with", [_]) => Op::StartsWith,
            ("ends_with", [_]) => Op::EndsWith,
            ("to_lowercase" | "to_ascii_lowercase", []) => Op::Lowercase,
            ("to_uppercase" | "to_ascii_uppercase", []) => Op::Uppercase,
            _ => return None,
        };
        Some(self.values.op(op, [&[receiver], arguments].concat()))
    }

    /// A Go format, followed by its values.
    pub fn printf(&mut self, arguments: &[Id], is_spread: bool) -> Id {
        let Some((&format, values)) = arguments.split_first() else { return self.values.unknown() };
        let values = match values {
            [list] if is_spread => *list,
            _ => self.values.op(Op::List, values),
        };
        self.values.op(Op::Printf, [format, values])
    }

    pub fn is_literal(&self, id: Id) -> bool {
        matches!(*self.values.get(self.values.bare(id)), Value::Text(_))
    }
}
