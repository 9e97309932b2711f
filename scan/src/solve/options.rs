//! A branch behind an option that every caller leaves nil or false is not reached.

use rustc_hash::FxHashSet;

use super::callers::Callers;
use crate::evaluate::value::{Id, Value, ZERO};
use crate::evaluate::{Evaluator, World};
use crate::ir::Op;
use crate::origins::Origins;
use crate::program::FunctionId;

/// How many calls are looked at for one event. Past that, it counts as reached.
const MAX_CALLS: usize = 200;
const FUEL: usize = 200_000;

/// Whether nothing under the roots gets to `guard` in `function`. In doubt, something does.
pub fn is_switched_off(
    function: FunctionId,
    guard: Id,
    callers: &mut Callers,
    origins: &mut Origins<'_>,
) -> bool {
    origins.eval.fuel = FUEL;
    let tests = option_tests(&origins.eval, guard);
    !Search { callers, origins, calls_left: MAX_CALLS }.reaches(function, &tests, &World::default())
}

struct Search<'s, 'p> {
    callers: &'s mut Callers,
    origins: &'s mut Origins<'p>,
    calls_left: usize,
}

impl Search<'_, '_> {
    /// `world` binds the parameters of the functions below to what their callers pass.
    fn reaches(&mut self, function: FunctionId, tests: &[Id], world: &World) -> bool {
        let is_in_roots = self.origins.eval.program.file(function).is_in_roots;
        if is_in_roots && !self.depend_on(tests, function, world) {
            return true;
        }
        let calls = self.origins.calls_to(function);
        let callers = self.callers.direct(function, self.origins).to_vec();
        let is_only_called = callers.iter().all(|&caller| {
            calls.iter().any(|&(own, _)| own == caller)
                && !self.origins.facts(caller).escaped.contains(&function)
        });
        if calls.is_empty() || !is_only_called || calls.len() > self.calls_left {
            return self.callers.reach(function, self.origins);
        }
        self.calls_left -= calls.len();
        calls.iter().any(|&(caller, index)| {
            let facts = self.origins.facts(caller);
            let (call, mut world) = (&facts.calls[index], world.clone());
            for (slot, argument) in self.origins.passed(call) {
                let parameter = self.origins.eval.values.add(Value::Parameter(function, slot));
                // A function that calls itself would stand for its own arguments.
                if world.bound.iter().any(|(known, _)| *known == parameter) || caller == function {
                    return self.callers.reach(caller, self.origins) && caller != function;
                }
                world.bound.push((parameter, argument));
            }
            let eval = &mut self.origins.eval;
            let is_possible =
                tests.is_empty() || eval.is_possible(tests, world.clone()) || eval.fuel == 0;
            let further = option_tests(eval, call.guard);
            is_possible && self.reaches(caller, &[tests, &further].concat(), &world)
        })
    }

    fn depend_on(&self, tests: &[Id], function: FunctionId, world: &World) -> bool {
        let eval = &self.origins.eval;
        let own = eval.program.function(function);
        let (mut seen, mut pending) = (FxHashSet::default(), tests.to_vec());
        while let Some(id) = pending.pop() {
            match &*eval.values.get(id) {
                _ if !seen.insert(id) => {}
                // A receiver's fields are state, which any code may change.
                Value::Parameter(owner, slot) if *owner == function => {
                    if !(own.has_receiver && own.parameters[0] == *slot) {
                        return true;
                    }
                }
                Value::Parameter(..) => pending.extend(
                    world.bound.iter().filter(|(known, _)| *known == id).map(|(_, taken)| taken),
                ),
                Value::Noted(inner, _) | Value::Field(inner, _) => pending.push(*inner),
                Value::Op(_, operands) => pending.extend(operands),
                Value::Record(record) => {
                    pending.extend(record.fields.iter().map(|(_, value)| value))
                }
                _ => {}
            }
        }
        false
    }
}

/// The parts of `guard` that only ask whether parameters, or their fields, are set.
fn option_tests(eval: &Evaluator<'_>, guard: Id) -> Vec<Id> {
    let (mut tests, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![guard]);
    while let Some(part) = pending.pop().map(|part| eval.values.bare(part)) {
        match &*eval.values.get(part) {
            _ if !seen.insert(part) => {}
            Value::Op(Op::And, operands) => pending.extend(operands),
            _ => tests.extend(is_about_options(eval, part, 0).then_some(part)),
        }
    }
    tests
}

fn is_about_options(eval: &Evaluator<'_>, id: Id, depth: usize) -> bool {
    let inner = |&id: &Id| is_about_options(eval, id, depth + 1);
    depth < 8
        && match &*eval.values.get(eval.values.bare(id)) {
            Value::Parameter(..) => true,
            Value::Field(holder, _) => inner(holder),
            Value::Op(Op::Not | Op::And, operands) => operands.iter().all(inner),
            Value::Op(Op::Equal, sides) => {
                inner(&sides[0])
                    && (sides[1] == ZERO
                        || eval.is_empty_text(sides[1])
                        || matches!(*eval.values.get(sides[1]), Value::Bool(_) | Value::Record(_)))
            }
            _ => false,
        }
}
