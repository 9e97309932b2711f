//! Runs a function once, down every branch, on values that stand for whatever it is given.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sinks::{Carrier, Emission, GO_METHODS};
use super::value::{FALSE, Id, NEVER, Note, Record, TRUE, Target, Value, Values, ZERO};
use super::world::World;
use crate::ir::{self, Expr, FunctionKind, Label, Name, Op};
use crate::program::{FunctionId, Item, Place, Program, Qualified};
use evcat_core::project::Wrapper;

pub struct Machine<'p> {
    pub program: &'p Program,
    pub declared: &'p [Wrapper],
    pub values: Values,
    /// Functions whose events depend on their arguments. A call runs them in place.
    pub wrappers: FxHashSet<FunctionId>,
    /// Fields that hold a recorder's method, each with the method's name.
    pub recorder_fields: FxHashMap<Name, Name>,
    pub carriers: Vec<Carrier>,
    pub captures: Vec<Capture>,
    /// The result of each call that was needed, for each of its targets.
    pub results: FxHashMap<(Id, FunctionId), Id>,
    pub types: FxHashMap<Id, Option<Qualified>>,
    pub run: Run,
    /// The steps that are left. No input can make the scan hang.
    pub fuel: usize,
    pub depth: usize,
}

/// What running one function turned up.
#[derive(Default)]
pub struct Run {
    pub root: Option<FunctionId>,
    pub emissions: Vec<Emission>,
    pub inlined: Vec<FunctionId>,
    /// How often one call of the root has led to a function with the same arguments.
    pub repeats: FxHashMap<(Place, FunctionId, Vec<Id>), usize>,
    /// What it calls or takes as a value.
    pub callees: Vec<FunctionId>,
}

/// The variables around a closure when it was made.
pub struct Capture {
    pub instance: usize,
    pub state: State,
    pub was_run: bool,
}

#[derive(Clone)]
pub struct State {
    /// What must hold to get here. `FALSE` after an exit.
    pub path: Id,
    pub locals: Vec<Id>,
}

/// How a function came to be run.
#[derive(Clone)]
pub struct Context {
    /// Whether only its result is wanted.
    pub is_muted: bool,
    /// Whether its conditions are those of the function that the run is about.
    pub is_outermost: bool,
    /// The conditions so far in that function, and those in what it calls.
    pub guards: [Id; 2],
    pub chain: Vec<Place>,
    pub within: Vec<FunctionId>,
}

pub struct Frame<'p> {
    pub function: FunctionId,
    /// Shared with the closures that see its variables.
    pub instance: usize,
    pub context: Context,
    pub state: State,
    pub exits: Vec<(Label, State)>,
    pub deferred: Vec<(Id, &'p Expr)>,
    pub closures: Vec<Target>,
    pub is_in_condition: bool,
}

impl Frame<'_> {
    pub fn place(&self, position: ir::Position) -> Place {
        Place { function: self.function, position }
    }
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, declared: &'p [Wrapper]) -> Self {
        Self {
            program,
            declared,
            values: Values::default(),
            wrappers: FxHashSet::default(),
            recorder_fields: program.fields_holding(&GO_METHODS),
            carriers: Vec::new(),
            captures: Vec::new(),
            results: FxHashMap::default(),
            types: FxHashMap::default(),
            run: Run::default(),
            fuel: 0,
            depth: 0,
        }
    }

    /// Refuels, and forgets the values of earlier runs unless a carrier refers to them.
    pub fn start_afresh(&mut self) {
        self.fuel = super::FUEL;
        if self.carriers.is_empty() {
            self.values.clear();
            self.captures.clear();
            self.results.clear();
            self.types.clear();
        }
    }

    pub fn execute(&mut self, expr: &'p Expr, frame: &mut Frame<'p>) -> Id {
        self.fuel = self.fuel.saturating_sub(1);
        match expr {
            Expr::Text(text) => self.values.text(text),
            Expr::Bool(flag) => self.values.add(Value::Bool(*flag)),
            Expr::Zero => ZERO,
            Expr::Never => NEVER,
            Expr::Symbol(name) => self.values.add(Value::Symbol(name.clone())),
            Expr::Opaque(parts) => {
                self.execute_all(parts, frame);
                self.values.unknown()
            }
            Expr::Local(slot) => frame.state.locals[*slot],
            Expr::Global(path) => self.global(path, frame),
            Expr::Closure(index) => {
                let (function, captured) =
                    (FunctionId { index: *index, ..frame.function }, self.captures.len());
                self.captures.push(Capture {
                    instance: frame.instance,
                    state: frame.state.clone(),
                    was_run: false,
                });
                frame.closures.push(Target { function, receiver: None, captured: Some(captured) });
                self.values.add(Value::Closure(function, captured))
            }
            Expr::Field(base, name) => {
                // Generated code's messages keep the catalog's names, whatever values they are given.
                let is_masked = self.program.file(frame.function).is_generated;
                let base =
                    if is_masked { self.values.unknown() } else { self.execute(base, frame) };
                self.note_method_value(base, name, frame);
                self.values.field(base, name)
            }
            Expr::Record(record) => self.record(record, frame),
            Expr::Op(op, operands) => {
                let mut operands = self.execute_all(operands, frame);
                if matches!(op, Op::Equal | Op::Less) {
                    for operand in &mut operands {
                        *operand = self.values.bare(*operand);
                    }
                }
                self.values.op(*op, operands)
            }
            Expr::Typed(value, path) => {
                let value = self.execute(value, frame);
                self.values.typed(value, self.type_in(frame.function, path))
            }
            Expr::Call(call) => self.call(call, frame),
            Expr::Assign(assign) => self.assign(assign, frame),
            Expr::Block(steps) => steps.iter().fold(ZERO, |_, step| {
                if frame.state.path == FALSE {
                    if !frame.context.is_outermost {
                        return NEVER;
                    }
                    // `goto` leads past an exit.
                    frame.state.path = self.values.unknown();
                }
                self.execute(step, frame)
            }),
            Expr::If(parts) => self.branch(parts, frame),
            Expr::Loop(body) => self.repeat(body, frame),
            Expr::Scope(label, body) => self.scope(*label, body, frame),
            Expr::Exit(label) => {
                frame.exits.push((*label, frame.state.clone()));
                frame.state.path = FALSE;
                NEVER
            }
            Expr::Defer(call) => {
                frame.deferred.push((frame.state.path, call));
                ZERO
            }
        }
    }

    pub fn execute_all(&mut self, exprs: &'p [Expr], frame: &mut Frame<'p>) -> Vec<Id> {
        exprs.iter().map(|expr| self.execute(expr, frame)).collect()
    }

    fn global(&mut self, path: &[Name], frame: &Frame<'p>) -> Id {
        let (item, fields) = self.program.lookup(self.program.module_of(frame.function), path);
        let value = match item {
            Item::Function(function) => {
                self.note_callee(function, frame);
                let value = self.values.add(Value::Function(function));
                match self.program.function(function).kind {
                    FunctionKind::Constant if self.program.is_changed(function) => {
                        let (first, later) =
                            (self.constant(value, function, frame), self.values.unknown());
                        let is_unchanged = self.values.unknown();
                        self.values.select(is_unchanged, first, later)
                    }
                    FunctionKind::Constant => self.constant(value, function, frame),
                    _ => value,
                }
            }
            Item::Type(found) => self.values.add(Value::Type(found)),
            Item::External(found) => self.values.add(Value::External(found)),
            Item::Scope(_) => self.values.unknown(),
        };
        fields.iter().fold(value, |base, name| self.values.field(base, name))
    }

    fn record(&mut self, record: &'p ir::Record, frame: &mut Frame<'p>) -> Id {
        let of_type = self.type_in(frame.function, &record.type_path);
        let declared = of_type.as_ref().and_then(|found| self.program.declaration(found));
        let mut fields = Vec::new();
        for (name, value) in &record.fields {
            let in_order = name.parse().ok().and_then(|index: usize| declared?.1.fields.get(index));
            fields.push((
                in_order.map_or(name, |field| &field.name).clone(),
                self.execute(value, frame),
            ));
        }
        let base = record.base.as_ref().map(|base| self.execute(base, frame));
        self.built(
            Record { of_type, variant: record.variant.clone(), fields, base },
            record.position,
            frame,
        )
    }

    fn assign(&mut self, assign: &'p ir::Assign, frame: &mut Frame<'p>) -> Id {
        let was_in_condition = std::mem::take(&mut frame.is_in_condition);
        let mut value = self.execute(&assign.value, frame);
        frame.is_in_condition = was_in_condition;
        let mut holders = vec![frame.state.locals[assign.slot]];
        for name in &assign.fields {
            holders.push(self.values.field(holders[holders.len() - 1], name));
        }
        for (name, &holder) in assign.fields.iter().zip(&holders).rev() {
            let (of_type, fields) = (self.type_of(holder), vec![(name.clone(), value)]);
            value = self.built(
                Record { of_type, variant: None, fields, base: Some(holder) },
                assign.position,
                frame,
            );
        }
        frame.state.locals[assign.slot] = self.held_in(value, frame.function, assign.slot);
        ZERO
    }

    /// `value` with the name and the declared type of a variable.
    pub fn held_in(&mut self, value: Id, function: FunctionId, slot: ir::Slot) -> Id {
        let variable = self.program.variable(function, slot);
        if variable.name.is_empty() || value == NEVER {
            return value;
        }
        let of_type = self.type_in(function, &variable.type_path);
        self.values.add(Value::Noted(
            value,
            Note { name: Some(variable.name.clone()), of_type, passed_at: None },
        ))
    }

    fn branch(&mut self, [condition, then, otherwise]: &'p [Expr; 3], frame: &mut Frame<'p>) -> Id {
        let was_in_condition = std::mem::replace(&mut frame.is_in_condition, true);
        let condition = self.execute(condition, frame);
        frame.is_in_condition = was_in_condition;
        // In the outermost function every branch is run, so that a wrong guess hides no event.
        if !frame.context.is_outermost
            && let Some(holds) = self.truth(condition, &World::default())
        {
            return self.execute(if holds { then } else { otherwise }, frame);
        }
        let (before, opposite) = (frame.state.clone(), self.values.not(condition));
        frame.state.path = self.values.and(before.path, condition);
        let then = self.execute(then, frame);
        let other = State { path: self.values.and(before.path, opposite), locals: before.locals };
        let after_then = std::mem::replace(&mut frame.state, other);
        let otherwise = self.execute(otherwise, frame);
        if after_then.path == FALSE {
            return otherwise;
        }
        if frame.state.path == FALSE {
            frame.state = after_then;
            return then;
        }
        self.merge(condition, &after_then, &mut frame.state);
        frame.state.path = before.path;
        self.values.select(condition, then, otherwise)
    }

    /// Makes `state` be `first` where `condition` holds.
    pub fn merge(&mut self, condition: Id, first: &State, state: &mut State) {
        for (&then, local) in first.locals.iter().zip(&mut state.locals) {
            *local = match (then, *local) {
                (NEVER, only) | (only, NEVER) => only,
                (then, otherwise) => self.values.select(condition, then, otherwise),
            };
        }
    }

    /// A quiet first turn shows the second one what earlier turns can leave behind.
    fn repeat(&mut self, body: &'p Expr, frame: &mut Frame<'p>) -> Id {
        if !frame.context.is_muted {
            let counts = (frame.exits.len(), frame.deferred.len(), frame.closures.len());
            frame.context.is_muted = true;
            self.turn(body, frame);
            frame.context.is_muted = false;
            frame.exits.truncate(counts.0);
            frame.deferred.truncate(counts.1);
            frame.closures.truncate(counts.2);
        }
        self.turn(body, frame);
        ZERO
    }

    fn turn(&mut self, body: &'p Expr, frame: &mut Frame<'p>) {
        let (before, is_taken) = (frame.state.clone(), self.values.unknown());
        frame.state.path = self.values.and(before.path, is_taken);
        self.execute(body, frame);
        let mut after = std::mem::replace(&mut frame.state, before);
        if after.path == FALSE {
            return;
        }
        for (slot, local) in after.locals.iter_mut().enumerate() {
            // Text that grows with each turn has no template.
            if self.extends(*local, frame.state.locals[slot], 0) {
                let grown = self.values.unknown();
                *local = self.held_in(grown, frame.function, slot);
                frame.state.locals[slot] = *local;
            }
        }
        self.merge(is_taken, &after, &mut frame.state);
    }

    fn extends(&self, text: Id, start: Id, depth: usize) -> bool {
        text != start
            && depth < 6
            && match &*self.values.get(self.values.bare(text)) {
                Value::Op(Op::Concat, parts) => parts
                    .first()
                    .is_some_and(|&first| first == start || self.extends(first, start, depth + 1)),
                Value::Select(_, then, otherwise) => {
                    [then, otherwise].iter().any(|&&arm| self.extends(arm, start, depth + 1))
                }
                _ => false,
            }
    }

    fn scope(&mut self, label: Label, body: &'p Expr, frame: &mut Frame<'p>) -> Id {
        let (entry, earlier) = (frame.state.path, frame.exits.len());
        let value = self.execute(body, frame);
        let exits: Vec<_> = frame.exits.extract_if(earlier.., |(exit, _)| *exit == label).collect();
        for (_, exit) in exits.into_iter().rev() {
            if frame.state.path == FALSE {
                frame.state = exit;
            } else {
                self.merge(exit.path, &exit, &mut frame.state);
                frame.state.path = entry;
            }
        }
        value
    }
}

impl Context {
    pub fn outermost(is_muted: bool) -> Self {
        Self {
            is_muted,
            is_outermost: true,
            guards: [TRUE; 2],
            chain: Vec::new(),
            within: Vec::new(),
        }
    }
}
