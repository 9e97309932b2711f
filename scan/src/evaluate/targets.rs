//! The bodies that a call can reach.

use super::evaluator::Evaluator;
use super::value::{Id, Target, Value};
use super::world::{Query, World};
use crate::ir::{Language, Name, Op, is_conversion_method};
use crate::program::FunctionId;

/// How many values a callee may be followed through.
const MAX_DEPTH: usize = 512;

impl Evaluator<'_> {
    /// The function or closure that a value plainly is.
    pub fn as_target(&mut self, id: Id) -> Option<Target> {
        match &*self.values.get(self.values.bare(id)) {
            Value::Function(function) => {
                Some(Target { function: *function, receiver: None, captured: None })
            }
            Value::Closure(function, captured) => {
                Some(Target { function: *function, receiver: None, captured: Some(*captured) })
            }
            Value::Field(receiver, name) => {
                let owner = self
                    .type_of(*receiver)
                    .filter(|owner| self.program.field(owner, name).is_none())?;
                let function = self.program.declared_methods(&owner, name).pop()?;
                Some(self.method_of(*receiver, function))
            }
            _ => None,
        }
    }

    pub fn targets(&mut self, callee: Id, arguments: usize, within: FunctionId) -> Vec<Target> {
        let (mut found, mut pending) = (Vec::new(), vec![callee]);
        for _ in 0..MAX_DEPTH {
            let Some(callee) = pending.pop().map(|callee| self.values.bare(callee)) else { break };
            match &*self.values.get(callee) {
                Value::Select(_, then, otherwise) => pending.extend([then, otherwise]),
                // In Go, type arguments look like an index.
                Value::Op(Op::Index, operands) if self.as_target(operands[0]).is_some() => {
                    pending.push(operands[0]);
                }
                Value::Op(Op::Index | Op::Element, operands) => {
                    pending.extend(
                        self.entries(operands[0], &World::default())
                            .into_iter()
                            .map(|(_, value)| value)
                            .filter(|&value| value != callee),
                    );
                }
                Value::Field(receiver, name) => {
                    let methods =
                        self.methods(*receiver, name, arguments, self.program.language(within));
                    if methods.is_empty() {
                        pending.extend(self.plain_value(callee));
                        found.extend(
                            self.stored_functions(*receiver, name, arguments)
                                .into_iter()
                                .filter(|_| pending.is_empty()),
                        );
                    }
                    found.extend(methods);
                }
                Value::Call(_) => pending.extend(self.plain_value(callee)),
                _ => found.extend(self.as_target(callee)),
            }
        }
        found.dedup();
        found
    }

    /// The function that a field or a call's result holds, if no condition is in the way.
    fn plain_value(&mut self, id: Id) -> Option<Id> {
        let is_stored_function = |eval: &mut Self, base, name: &Name| {
            name.parse::<usize>().is_ok()
                || eval
                    .type_of(base)
                    .is_some_and(|holder| eval.program.field(&holder, name).is_some())
        };
        if let Value::Field(base, name) = &*self.values.get(id)
            && !is_stored_function(self, *base, name)
        {
            return None;
        }
        let value = self.resolve(id, &mut Query::new(&World::default())).ok()?;
        self.as_target(value).map(|_| value).filter(|&value| value != id)
    }

    fn methods(
        &mut self,
        receiver: Id,
        name: &Name,
        arguments: usize,
        language: Language,
    ) -> Vec<Target> {
        let functions = match self.type_of(receiver) {
            Some(owner) => self.program.dispatch(&owner, name),
            None if is_conversion_method(name) || name == "String" || name == "Error" => Vec::new(),
            None => self.program.only_method(language, name, arguments).into_iter().collect(),
        };
        let targets = functions.into_iter().map(|function| self.method_of(receiver, function));
        targets
            .filter(|target| {
                self.program
                    .takes(target.function, arguments + usize::from(target.receiver.is_some()))
            })
            .collect()
    }

    /// A method that is named through its type takes its receiver as the first argument.
    fn method_of(&self, receiver: Id, function: FunctionId) -> Target {
        let is_through_type =
            matches!(*self.values.get(self.values.bare(receiver)), Value::Type(_));
        Target { function, receiver: (!is_through_type).then_some(receiver), captured: None }
    }

    fn stored_functions(&mut self, holder: Id, field: &Name, arguments: usize) -> Vec<Target> {
        let Some((owner, _)) =
            self.type_of(holder).and_then(|owner| self.program.field(&owner, field))
        else {
            return Vec::new();
        };
        let target = |function| {
            let receiver = self.program.function(function).has_receiver.then_some(holder);
            let fits = self.program.takes(function, arguments + usize::from(receiver.is_some()));
            fits.then_some(Target { function, receiver, captured: None })
        };
        self.program.stored_in(&owner, field).into_iter().filter_map(target).collect()
    }
}
