//! The value-flow analysis, which is the same for both languages.
//!
//! It starts at the functions that call a recorder. Where an event depends on a parameter, the function
//! is a wrapper, and its callers are run with it in place. That repeats until no new wrapper turns up.

mod built_in;
mod callers;
mod calls;
mod effects;
mod judge;
mod machine;
mod naming;
mod printf;
mod resolve;
mod sinks;
mod targets;
mod text;
mod value;
mod world;

use std::collections::{BTreeMap, BTreeSet};

use evcat_core::model::Template;
use rustc_hash::FxHashSet;

use crate::program::{FunctionId, Place, Program};
use evcat_core::project::Wrapper;
use machine::Machine;
use sinks::{Carrier, Emission, GO_METHODS, RUST_METHODS};

pub use callers::Callers;
pub use judge::Verdict;

/// Steps for running one function, and again for judging each of its emissions.
const FUEL: usize = 5_000_000;

pub struct Analysis<'p> {
    machine: Machine<'p>,
    pending: BTreeSet<FunctionId>,
    outcomes: BTreeMap<FunctionId, Outcome>,
    /// Chains of calls that need nothing from further callers.
    settled: FxHashSet<Vec<Place>>,
    /// What callers were already asked about: a wrapper, a call in it, and the recorder call that this leads to.
    asked: FxHashSet<(FunctionId, Place, Place)>,
    /// Wrappers that nothing was found to call. They are judged on what is known without callers.
    uncalled: FxHashSet<FunctionId>,
    visits: usize,
}

#[derive(Default)]
struct Outcome {
    /// Which visit it is from, counted over all functions.
    visit: usize,
    verdicts: Vec<Verdict>,
    inlined: Vec<FunctionId>,
    /// The carriers that this function gave a value.
    carried: Vec<usize>,
}

impl<'p> Analysis<'p> {
    pub fn new(program: &'p Program, declared: &'p [Wrapper]) -> Self {
        let names =
            GO_METHODS.into_iter().chain(RUST_METHODS).chain(declared.iter().map(Wrapper::name));
        let machine = Machine::new(program, declared);
        let fields = machine.recorder_fields.keys().map(|field| &**field);
        let pending = program
            .mentioning_any(&names.map(|name| -> &str { name }).chain(fields).collect::<Vec<_>>())
            .collect();
        Self {
            machine,
            pending,
            outcomes: BTreeMap::new(),
            settled: FxHashSet::default(),
            asked: FxHashSet::default(),
            uncalled: FxHashSet::default(),
            visits: 0,
        }
    }

    /// Every event and every unresolved site, each with the function whose run found it.
    pub fn verdicts(&mut self) -> Vec<(FunctionId, Verdict)> {
        while !self.pending.is_empty() {
            // In rounds, so that a caller of many wrappers is not run again for each.
            while !self.pending.is_empty() {
                for function in std::mem::take(&mut self.pending) {
                    self.visit(function);
                }
            }
            let called: FxHashSet<_> =
                self.outcomes.values().flat_map(|outcome| &outcome.inlined).collect();
            for &wrapper in self.machine.wrappers.iter().filter(|wrapper| !called.contains(wrapper))
            {
                if self.uncalled.insert(wrapper) {
                    self.pending.insert(self.machine.program.outermost(wrapper));
                }
            }
        }
        // A caller may have been run before all of its wrapper's own events were known.
        let last_visit = |&wrapper| {
            self.outcomes.get(&self.machine.program.outermost(wrapper)).map_or(0, |own| own.visit)
        };
        let callers = self.outcomes.iter().filter(|(_, outcome)| {
            outcome.inlined.iter().any(|wrapper| last_visit(wrapper) >= outcome.visit)
        });
        for function in callers.map(|(function, _)| *function).collect::<Vec<_>>() {
            self.visit(function);
        }

        let outcomes = std::mem::take(&mut self.outcomes);
        let filled: FxHashSet<_> =
            outcomes.values().flat_map(|outcome| outcome.carried.clone()).collect();
        let mut all: Vec<_> = outcomes
            .into_iter()
            .flat_map(|(function, outcome)| {
                outcome.verdicts.into_iter().map(move |verdict| (function, verdict))
            })
            .collect();
        all.retain(|(_, verdict)| match verdict {
            Verdict::Unresolved { carrier: Some(carrier), .. } => {
                carrier.emission.is_certain
                    && self.index_of(carrier).is_none_or(|index| !filled.contains(&index))
            }
            _ => true,
        });
        all
    }

    fn visit(&mut self, function: FunctionId) {
        self.machine.start_afresh();
        let run = self.machine.run_alone(function, false);
        self.visits += 1;
        let mut outcome =
            Outcome { visit: self.visits, inlined: run.inlined, ..Outcome::default() };
        if let Some(emission) = run.emissions.last().filter(|_| self.machine.fuel == 0) {
            let why =
                "this function reaches too many calls of wrappers to follow them all".to_owned();
            outcome.verdicts.push(Verdict::Unresolved {
                place: emission.chain[0],
                why,
                reason: Template::free(),
                event_type: None,
                carrier: None,
            });
        }
        let mut seen = FxHashSet::default();
        for emission in &run.emissions {
            let is_known = emission.carrier.is_none()
                && (1..emission.chain.len())
                    .any(|start| self.settled.contains(&emission.chain[start..]));
            let key = [emission.reason, emission.event_type, emission.message]
                .map(|id| self.machine.values.bare(id));
            if !is_known
                && seen.insert((key, emission.guards, emission.chain[0], emission.bound.clone()))
            {
                outcome.carried.extend(emission.carrier);
                outcome.verdicts.extend(self.judge(function, emission));
            }
        }
        self.outcomes.insert(function, outcome);
    }

    fn judge(&mut self, root: FunctionId, emission: &Emission) -> Vec<Verdict> {
        let program = self.machine.program;
        if program.file(root).is_generated {
            self.add_wrapper(root, emission);
            return Vec::new();
        }
        self.machine.fuel = FUEL;
        let asks =
            |function| program.outermost(function) == root && !self.uncalled.contains(&function);
        let mut verdicts = self.machine.judge(emission, &asks);
        let open = verdicts.iter().filter_map(|verdict| {
            if let Verdict::Open(function) = verdict { Some(*function) } else { None }
        });
        let open: Vec<_> = open.collect();
        if !open.is_empty() {
            self.settled.remove(&emission.chain);
            for function in open {
                self.add_wrapper(function, emission);
            }
            return Vec::new();
        }
        if !self.uncalled.contains(&root) && !verdicts.is_empty() {
            self.settled.insert(emission.chain.clone());
        }
        if self.is_recorder_itself(root) {
            verdicts.retain(|verdict| !matches!(verdict, Verdict::Unresolved { .. }));
        }
        for verdict in &verdicts {
            if let Verdict::Unresolved { carrier: Some(carrier), .. } = verdict
                && self.index_of(carrier).is_none()
            {
                self.pending.extend([&carrier.of_type.name, &carrier.field].into_iter().flat_map(
                    |name| {
                        program.mentioning(name, emission.chain[emission.chain.len() - 1].function)
                    },
                ));
                self.machine.carriers.push((**carrier).clone());
            }
        }
        verdicts
    }

    /// Whether calls to a function count as events already, so that what it passes on is no news.
    fn is_recorder_itself(&self, function: FunctionId) -> bool {
        let function = self.machine.program.function(function);
        let is_adapter = function.has_receiver
            && GO_METHODS.contains(&&*function.name)
            && function.parameters.len() > 4;
        is_adapter || self.machine.declared.iter().any(|wrapper| wrapper.name() == function.name)
    }

    fn add_wrapper(&mut self, function: FunctionId, emission: &Emission) {
        self.machine.wrappers.insert(function);
        if self.asked.insert((
            function,
            emission.chain[0],
            emission.chain[emission.chain.len() - 1],
        )) {
            self.pending.extend(self.machine.program.possible_callers(function));
        }
    }

    fn index_of(&self, carrier: &Carrier) -> Option<usize> {
        let key = |each: &Carrier| {
            (each.of_type.clone(), each.field.clone(), each.emission.chain.last().copied())
        };
        self.machine.carriers.iter().position(|known| key(known) == key(carrier))
    }
}
