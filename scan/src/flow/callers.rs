//! The call graph, worked out backwards and only as far as it is asked for.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::machine::Machine;
use super::sinks::FRAMEWORK_METHODS;
use crate::program::{FunctionId, Program};

pub struct Callers<'p> {
    machine: Machine<'p>,
    callees: FxHashMap<FunctionId, Vec<FunctionId>>,
    traced: BTreeSet<FunctionId>,
    /// The direct callers of each function that was asked about, or that leads to one.
    pub known: BTreeMap<FunctionId, Vec<FunctionId>>,
}

impl<'p> Callers<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            machine: Machine::new(program, &[]),
            callees: FxHashMap::default(),
            traced: BTreeSet::new(),
            known: BTreeMap::new(),
        }
    }

    /// Whether `function`, or any that leads to it, passes `test`.
    pub fn any(&mut self, function: FunctionId, test: impl Fn(FunctionId) -> bool) -> bool {
        let (mut seen, mut pending) = (BTreeSet::from([function]), vec![function]);
        while let Some(next) = pending.pop() {
            if test(next) {
                return true;
            }
            pending.extend(self.direct(next).iter().filter(|&&caller| seen.insert(caller)));
        }
        false
    }

    /// Adds to [`Self::known`] everything that leads to `function`.
    pub fn trace(&mut self, function: Option<FunctionId>) {
        let mut pending = Vec::from_iter(function);
        while let Some(next) = pending.pop() {
            if self.traced.insert(next) {
                pending.extend(self.direct(next));
            }
        }
    }

    fn direct(&mut self, callee: FunctionId) -> &[FunctionId] {
        if !self.known.contains_key(&callee) {
            let program = self.machine.program;
            let mut callers = program.possible_callers(callee);
            // Whoever makes the value is taken to hand it to the framework.
            if FRAMEWORK_METHODS.contains(&&*program.function(callee).name) {
                callers.extend(
                    program
                        .function(callee)
                        .owner
                        .iter()
                        .flat_map(|owner| program.mentioning(owner, callee)),
                );
            }
            callers.retain(|&caller| self.callees(caller).contains(&callee));
            self.known.insert(callee, callers);
        }
        &self.known[&callee]
    }

    fn callees(&mut self, caller: FunctionId) -> &[FunctionId] {
        self.callees.entry(caller).or_insert_with(|| {
            self.machine.start_afresh();
            let callees = self.machine.run_alone(caller, true).callees;
            callees.into_iter().map(|callee| self.machine.program.outermost(callee)).collect()
        })
    }
}
