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

/// The ways on which code under the roots gets to `guard` in `function`, each with the arguments passed on it.
/// In doubt, it does. Where no caller is ruled out, one way stands for all.
pub fn ways_to(
    function: FunctionId,
    guard: Id,
    callers: &mut Callers,
    origins: &mut Origins<'_>,
) -> Vec<World> {
    origins.eval.fuel = FUEL;
    let tests = option_tests(&origins.eval, guard);
    let mut search =
        Search { callers, origins, calls_left: MAX_CALLS, ways: Vec::new(), has_ruled_out: false };
    search.climb(function, &tests, World::default());
    if search.has_ruled_out || search.ways.is_empty() {
        search.ways
    } else {
        vec![World::default()]
    }
}

struct Search<'s, 'p> {
    callers: &'s mut Callers,
    origins: &'s mut Origins<'p>,
    calls_left: usize,
    ways: Vec<World>,
    has_ruled_out: bool,
}

impl Search<'_, '_> {
    /// `world` binds the parameters of the functions below to what their callers pass.
    fn climb(&mut self, function: FunctionId, tests: &[Id], world: World) {
        let is_in_roots = self.origins.eval.program.file(function).is_in_roots;
        if is_in_roots && !self.depend_on(tests, function, &world) {
            return self.ways.push(world);
        }
        let calls = self.origins.calls_to(function);
        let callers = self.callers.direct(function, self.origins).to_vec();
        let is_only_called = callers.iter().all(|&caller| {
            calls.iter().any(|&(own, _)| own == caller)
                && !self.origins.facts(caller).escaped.contains(&function)
        });
        // A function that leads to itself would stand for its own arguments.
        let values = &self.origins.eval.values;
        let is_own = |(known, _): &(Id, Id)| matches!(*values.get(*known), Value::Parameter(owner, _) if owner == function);
        let is_circle = callers.contains(&function) || world.bound.iter().any(is_own);
        if calls.is_empty() || !is_only_called || is_circle || calls.len() > self.calls_left {
            let is_reached = self.callers.reach(function, self.origins);
            self.has_ruled_out |= !is_reached;
            return self.ways.extend(is_reached.then_some(world));
        }
        self.calls_left -= calls.len();
        for &(caller, index) in calls.iter() {
            let facts = self.origins.facts(caller);
            let (call, mut world) = (&facts.calls[index], world.clone());
            for (slot, argument) in self.origins.passed(call) {
                world.bound.push((
                    self.origins.eval.values.add(Value::Parameter(function, slot)),
                    argument,
                ));
            }
            let eval = &mut self.origins.eval;
            if tests.is_empty() || eval.is_possible(tests, world.clone()) || eval.fuel == 0 {
                let further = option_tests(eval, call.guard);
                self.climb(caller, &[tests, &further].concat(), world);
            } else {
                self.has_ruled_out = true;
            }
        }
    }

    fn depend_on(&self, tests: &[Id], function: FunctionId, world: &World) -> bool {
        let eval = &self.origins.eval;
        let own = eval.program.function(function);
        let (mut seen, mut pending) = (FxHashSet::default(), tests.to_vec());
        while let Some(id) = pending.pop() {
            match &*eval.values.get(id) {
                _ if !seen.insert(id) => {}
                // A receiver's fields are state, which any code may change.
                Value::Parameter(owner, slot)
                    if *owner == function && !(own.has_receiver && own.parameters[0] == *slot) =>
                {
                    return true;
                }
                Value::Parameter(..) => pending.extend(
                    world.bound.iter().filter(|(known, _)| *known == id).map(|(_, taken)| taken),
                ),
                Value::Noted(inner, _) | Value::Field(inner, _) => pending.push(*inner),
                Value::Op(_, operands) => pending.extend(operands),
                Value::Record(record) => {
                    pending.extend(record.fields.iter().map(|(_, value)| value));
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
