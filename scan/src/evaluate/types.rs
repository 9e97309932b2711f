//! The static type of a value.

use super::evaluator::Evaluator;
use super::value::{Id, Value};
use crate::ir::{FunctionKind, Name, Op};
use crate::program::{FunctionId, Qualified};

impl Evaluator<'_> {
    pub fn type_in(&self, function: FunctionId, path: &[Name]) -> Option<Qualified> {
        self.program.type_named(self.program.module_of(function), path)
    }

    pub fn type_of(&mut self, id: Id) -> Option<Qualified> {
        if let Some(known) = self.types.get(&id) {
            return known.clone();
        }
        self.types.insert(id, None);
        let found = self.deeper(|eval| eval.infer_type(id)).flatten();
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

    /// The type that declares a field of `holder`.
    pub fn owner_of_field(&mut self, holder: Id, name: &Name) -> Option<Qualified> {
        let (of_type, program) = (self.type_of(holder)?, self.program);
        let owner = self.field_owners.entry((of_type, name.clone()));
        owner.or_insert_with_key(|(of_type, name)| Some(program.field(of_type, name)?.0)).clone()
    }

    pub fn declared_type(&self, id: Id) -> Option<Qualified> {
        if let Value::Noted(_, note) = &*self.values.get(id) { note.of_type.clone() } else { None }
    }

    /// The type that a collection is declared to hold.
    pub fn element_type(&mut self, collection: Id) -> Option<Qualified> {
        match *self.values.get(collection) {
            Value::Noted(inner, _) => {
                self.declared_type(collection).or_else(|| self.element_type(inner))
            }
            Value::Parameter(..) | Value::Field(..) | Value::Call(_) => self.type_of(collection),
            _ => None,
        }
    }

    pub fn is_concrete(&self, of_type: &Qualified) -> bool {
        self.program.declaration(of_type).is_some_and(|(_, declared)| !declared.is_interface)
    }

    fn field_type(&mut self, base: Id, name: &Name) -> Option<Qualified> {
        let holder = self.type_of(base);
        // A field of another module's struct is none of the program's types either.
        if let Some(holder) = holder.as_ref().filter(|holder| {
            holder.scope.contains('/') && self.program.declaration(holder).is_none()
        }) && name.parse::<usize>().is_err()
        {
            return Some(Qualified { name: Name::default(), ..holder.clone() });
        }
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
            let value = self.outcome(id, call, target?).result;
            return self.type_of(value);
        }
        self.type_in(function, self.program.function(function).results.get(index)?)
    }
}
