//! Which function of a library a call is.

use evcat_core::model::Role;

use super::frame::Invocation;
use super::runner::Runner;
use crate::evaluate::value::{Id, Target, Value};
use crate::ir::Name;
use crate::libraries::{Entry, ends_with, type_named};
use crate::program::Qualified;

pub struct Match<'p> {
    pub entry: &'p Entry<'p>,
    pub receiver: Option<Id>,
    pub arguments: Vec<Id>,
    /// Otherwise only the name and the number of arguments fit.
    pub is_certain: bool,
}

/// What a call names.
struct Callee {
    name: Name,
    receiver: Option<Id>,
    arguments: Vec<Id>,
    /// The package of a function.
    scope: Name,
    /// A method's type, and all that it embeds.
    lineage: Vec<Qualified>,
}

impl<'p> Runner<'_, 'p> {
    /// One that is certain, or else each that the call may be.
    pub fn matches(&mut self, call: &Invocation, targets: &[Target]) -> Vec<Match<'p>> {
        let Some(callee) = self.callee(call, targets) else { return Vec::new() };
        let (language, libraries) =
            (self.eval.program.language(call.place.function), self.eval.libraries);
        let mut possible = Vec::new();
        for entry in libraries.functions_named(&callee.name) {
            let fits = entry.language.is_none_or(|own| own == language)
                && entry.wrapper.takes(callee.arguments.len())
                && self.has_required_arguments(entry, &callee.arguments);
            let Some(is_certain) =
                fits.then(|| self.certainty(entry, &callee, call, targets)).flatten()
            else {
                continue;
            };
            let found = Match {
                entry,
                receiver: callee.receiver,
                arguments: callee.arguments.clone(),
                is_certain,
            };
            if is_certain {
                return vec![found];
            }
            if !possible
                .iter()
                .any(|other: &Match<'_>| other.entry.wrapper.roles == entry.wrapper.roles)
            {
                possible.push(found);
            }
        }
        possible
    }

    fn callee(&mut self, call: &Invocation, targets: &[Target]) -> Option<Callee> {
        let (program, mut arguments) = (self.eval.program, call.arguments.clone());
        let is_known = |name: &Name| !self.eval.libraries.functions_named(name).is_empty();
        let (receiver, name) = match &*self.eval.values.get(self.eval.values.bare(call.callee)) {
            Value::External(Qualified { scope, name }) if is_known(name) => {
                return Some(Callee {
                    name: name.clone(),
                    receiver: None,
                    arguments,
                    scope: scope.clone(),
                    lineage: Vec::new(),
                });
            }
            Value::Function(function) if is_known(&program.function(*function).name) => {
                let Qualified { scope, name } = program.full_name(*function);
                return Some(Callee {
                    name,
                    receiver: None,
                    arguments,
                    scope,
                    lineage: Vec::from_iter(program.owner(*function)),
                });
            }
            Value::Field(receiver, name) if is_known(name) => (*receiver, name.clone()),
            Value::Field(_, field) if targets.is_empty() => {
                let method = self.known.recorder_fields.get(field)?.clone();
                (self.eval.values.unknown(), method)
            }
            _ => return None,
        };
        let (receiver, of_type) = match &*self.eval.values.get(receiver) {
            // A method that is named through its type takes its receiver first.
            Value::External(of_type)
                if self.eval.libraries.is_recorder(of_type) && !arguments.is_empty() =>
            {
                (arguments.remove(0), Some(of_type.clone()))
            }
            // What is declared as a recorder is one, whichever implementation a caller passes.
            _ => {
                let declared = self
                    .eval
                    .declared_type(receiver)
                    .filter(|own| self.eval.libraries.is_recorder(own));
                (receiver, declared.or_else(|| self.eval.type_of(receiver)))
            }
        };
        let lineage = of_type.map(|own| program.lineage(&own)).unwrap_or_default();
        Some(Callee { name, receiver: Some(receiver), arguments, scope: Name::default(), lineage })
    }

    fn has_required_arguments(&mut self, entry: &Entry<'_>, arguments: &[Id]) -> bool {
        let has_constant = entry.wrapper.with.as_deref().map(type_named).is_none_or(|wanted| {
            let is_it = |id| matches!(&*self.eval.values.get(self.eval.values.bare(id)), Value::External(own) if *own == wanted);
            arguments.iter().copied().any(is_it)
        });
        let event = entry.wrapper.index_of(Role::Event).filter(|_| entry.wrapper.event.is_none());
        has_constant && event.is_none_or(|index| self.is_event_of(entry, arguments[index]))
    }

    /// Whether a value is known to be the struct that an entry takes.
    fn is_event_of(&mut self, entry: &Entry<'_>, value: Id) -> bool {
        let Some(layout) = self.layout_of(value) else { return false };
        let role = if entry.emits() { Role::Type } else { Role::Condition };
        let expected = entry
            .wrapper
            .event
            .as_deref()
            .and_then(|name| self.eval.libraries.layout_of(&type_named(name)));
        layout.fields.iter().any(|(own, _)| *own == role)
            && expected.is_none_or(|expected| std::ptr::eq(expected, layout))
    }

    /// `None` if the call is another function.
    fn certainty(
        &mut self,
        entry: &Entry<'_>,
        callee: &Callee,
        call: &Invocation,
        targets: &[Target],
    ) -> Option<bool> {
        let program = self.eval.program;
        let is_named = match callee.receiver {
            None if callee.lineage.is_empty() => entry.belongs_to(&callee.scope, None),
            _ => {
                entry.owner.is_empty()
                    || callee
                        .lineage
                        .iter()
                        .any(|own| entry.belongs_to(&own.scope, Some(&own.name)))
            }
        };
        if entry.language.is_none() {
            let as_written = self.eval.words(call.callee, 0).join(".");
            let as_written = as_written.strip_suffix(&*callee.name).unwrap_or(&as_written);
            return (is_named || ends_with(as_written, &entry.owner)).then_some(true);
        }
        let is_own_struct = callee.lineage.first().is_some_and(|own| self.eval.is_concrete(own));
        // Where there is source, that is followed.
        if !targets.is_empty() && (is_own_struct || callee.receiver.is_none() || !entry.emits()) {
            return None;
        }
        if is_named {
            return Some(true);
        }
        let is_another = callee.lineage.iter().any(|own| {
            self.eval.libraries.is_recorder(own)
                && !own.scope.starts_with("evcat")
                && !program.is_interface(own)
        });
        let has_all_its_source =
            is_own_struct && callee.lineage.iter().all(|own| program.declaration(own).is_some());
        if callee.receiver.is_none()
            || !entry.is_known_by_its_arguments()
            || is_another
            || has_all_its_source
        {
            return None;
        }
        Some(
            entry
                .wrapper
                .index_of(Role::Event)
                .is_some_and(|index| self.is_event_of(entry, callee.arguments[index])),
        )
    }
}
