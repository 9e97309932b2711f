//! The static type of a value, and from that the bodies that a call can reach.

use super::built_in::is_conversion_method;
use super::machine::{Frame, Machine};
use super::resolve::Query;
use super::value::{Id, Target, Value};
use super::world::World;
use crate::ir::{FunctionKind, Language, Name, Op};
use crate::program::{FunctionId, Qualified};

/// How far a value is followed for its type.
const MAX_DEPTH: usize = 24;

impl Machine<'_> {
    pub fn type_in(&self, function: FunctionId, path: &[Name]) -> Option<Qualified> {
        self.program.type_named(self.program.module_of(function), path)
    }

    pub fn type_of(&mut self, id: Id) -> Option<Qualified> {
        if let Some(known) = self.types.get(&id) {
            return known.clone();
        }
        self.types.insert(id, None);
        let found = self.deeper(|machine| machine.infer_type(id)).flatten();
        self.types.insert(id, found.clone());
        found
    }

    fn infer_type(&mut self, id: Id) -> Option<Qualified> {
        match &*self.values.get(id) {
            Value::Noted(value, note) => match &note.of_type {
                Some(declared) if self.is_concrete(declared) => Some(declared.clone()),
                // What is really in an interface says more than the interface.
                Some(declared) => {
                    let actual = self.type_of(*value).filter(|actual| self.is_concrete(actual));
                    let is_mixed = matches!(
                        *self.values.get(self.values.bare(*value)),
                        Value::Select(..) | Value::Op(..)
                    );
                    actual.filter(|_| !is_mixed).or_else(|| Some(declared.clone()))
                }
                None => self.type_of(*value),
            },
            Value::Parameter(function, slot) => {
                self.type_in(*function, &self.program.variable(*function, *slot).type_path)
            }
            Value::Record(record) => record.of_type.clone(),
            Value::Type(named) => Some(named.clone()),
            Value::External(_) => Some(Qualified::default()),
            Value::Select(_, then, otherwise) => {
                match (self.type_of(*then), self.type_of(*otherwise)) {
                    (Some(first), Some(second)) if first != second => {
                        self.declared_type(*then).or(Some(first))
                    }
                    (first, second) => first.or(second),
                }
            }
            Value::Op(Op::Element | Op::Index | Op::Join | Op::List | Op::Slice, operands) => {
                operands.iter().take(2).find_map(|&operand| self.type_of(operand))
            }
            Value::Field(base, name) => self.field_type(*base, name),
            Value::Call(_) => self.result_type(id, 0),
            _ => None,
        }
    }

    pub fn declared_type(&self, id: Id) -> Option<Qualified> {
        if let Value::Noted(_, note) = &*self.values.get(id) { note.of_type.clone() } else { None }
    }

    fn is_concrete(&self, of_type: &Qualified) -> bool {
        self.program.declaration(of_type).is_some_and(|(_, declared)| !declared.is_interface)
    }

    fn field_type(&mut self, base: Id, name: &Name) -> Option<Qualified> {
        let holder = self.type_of(base);
        if let Some((_, field_type)) =
            holder.as_ref().and_then(|holder| self.program.field(holder, name))
        {
            return field_type;
        }
        match (&*self.values.get(self.values.bare(base)), name.parse()) {
            (Value::Record(record), _) => {
                self.type_of(record.fields.iter().find(|(field, _)| field == name)?.1)
            }
            (Value::Select(_, then, otherwise), _) => {
                let arms = [then, otherwise].map(|arm| self.values.field(*arm, name));
                arms.into_iter().find_map(|arm| self.type_of(arm))
            }
            (Value::Call(_), Ok(index)) => self.result_type(self.values.bare(base), index),
            // Containers are left out of types, so what is in one has its type.
            (_, Ok(0)) => holder,
            _ => None,
        }
    }

    fn result_type(&mut self, id: Id, index: usize) -> Option<Qualified> {
        let Value::Call(call) = &*self.values.get(id) else { return None };
        let declared = match &*self.values.get(call.callee) {
            Value::Field(receiver, name) => {
                match (self.type_of(*receiver), &*self.values.get(*receiver)) {
                    // A derived function, such as `default`.
                    (owner, Value::Type(_)) => return owner,
                    // What another Go module's method returns is not one of the program's types.
                    (Some(owner), _)
                        if owner.scope.contains('/')
                            && self.program.declaration(&owner).is_none() =>
                    {
                        return Some(Qualified { name: Name::default(), ..owner });
                    }
                    (owner, _) => {
                        owner.and_then(|owner| self.program.declared_methods(&owner, name).pop())
                    }
                }
            }
            Value::External(Qualified { scope, .. }) if scope.contains('.') => {
                return Some(Qualified::default());
            }
            // `Recorder::new` gives a `Recorder`.
            Value::External(Qualified { scope, name }) if name == "new" => {
                let (scope, name) = scope.rsplit_once("::").unwrap_or(("", scope));
                return Some(Qualified { scope: scope.into(), name: name.into() });
            }
            _ => None,
        };
        let target = call.targets.first().copied();
        let function = declared.or(target.map(|target| target.function))?;
        if self.program.function(function).kind == FunctionKind::Constant {
            let value = self.result(id, call, target?);
            return self.type_of(value);
        }
        self.type_in(function, self.program.function(function).results.get(index)?)
    }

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
                Some(Target { function, receiver: Some(*receiver), captured: None })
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
        let is_stored_function = |machine: &mut Self, base, name: &Name| {
            name.parse::<usize>().is_ok()
                || machine
                    .type_of(base)
                    .is_some_and(|holder| machine.program.field(&holder, name).is_some())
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
        let fitting =
            functions.into_iter().filter(|&function| self.program.takes(function, arguments + 1));
        fitting
            .map(|function| Target { function, receiver: Some(receiver), captured: None })
            .collect()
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

    pub fn is_root(&self, frame: &Frame<'_>) -> bool {
        frame.context.within.is_empty()
            && self.run.root == Some(self.program.outermost(frame.function))
    }

    pub fn note_callee(&mut self, function: FunctionId, frame: &Frame<'_>) {
        if self.is_root(frame) {
            self.run.callees.push(function);
        }
    }

    pub fn note_method_value(&mut self, receiver: Id, name: &Name, frame: &Frame<'_>) {
        if self.is_root(frame)
            && let Some(owner) = self.type_of(receiver)
        {
            self.run.callees.extend(self.program.dispatch(&owner, name));
        }
    }
}
