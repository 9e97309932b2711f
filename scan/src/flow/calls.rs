//! What a call does: run a wrapper or a closure in place, or put the callee off until its result is needed.

use std::cmp::Ordering;

use super::machine::{Context, Frame, Machine, Run, State};
use super::value::{Call, FALSE, Id, NEVER, Note, TRUE, Target, Value};
use crate::ir::{self, Expr, Op};
use crate::program::{FunctionId, Place};

/// How many wrappers deep a call is followed.
const MAX_NESTING: usize = 64;
/// The ways to one call can double with each wrapper. The last that is taken stands for the rest.
const MAX_REPEATS: usize = 6;

/// A call with its parts evaluated.
pub struct Invocation {
    pub callee: Id,
    pub arguments: Vec<Id>,
    pub is_spread: bool,
    pub place: Place,
}

impl<'p> Machine<'p> {
    /// Runs a function on its own, for whatever arguments it may get.
    pub fn run_alone(&mut self, function: FunctionId, is_muted: bool) -> Run {
        self.run = Run { root: Some(function), ..Run::default() };
        let mut frame = self.enter(
            Target { function, receiver: None, captured: None },
            Context::outermost(is_muted),
        );
        self.bind_to_itself(&mut frame);
        self.finish(&mut frame);
        std::mem::take(&mut self.run)
    }

    pub fn call(&mut self, call: &'p ir::Call, frame: &mut Frame<'p>) -> Id {
        let callee = match &call.callee {
            Expr::Field(receiver, name) => {
                let receiver = self.execute(receiver, frame);
                self.values.field(receiver, name)
            }
            callee => self.execute(callee, frame),
        };
        let arguments = self.execute_all(&call.arguments, frame);
        let invocation = Invocation {
            callee,
            arguments,
            is_spread: call.is_spread,
            place: frame.place(call.position),
        };
        let targets = self.targets(callee, invocation.arguments.len(), frame.function);
        for target in &targets {
            self.note_callee(target.function, frame);
        }
        if let Some(value) = self.built_in(&invocation, &targets) {
            return value;
        }
        if !frame.context.is_muted && self.emit(&invocation, &targets, frame) {
            return self.values.unknown();
        }
        if let [closure] = targets[..]
            && self.shares_variables(closure, frame)
        {
            return self.inline(closure, &invocation, frame);
        }
        let callbacks: Vec<_> =
            invocation.arguments.iter().filter_map(|&argument| self.as_target(argument)).collect();
        let passes_wrapper =
            callbacks.iter().any(|callback| self.wrappers.contains(&callback.function))
                || invocation.arguments.iter().any(|&argument| self.is_recorder_method(argument));
        let is_wanted =
            |target: &&Target| passes_wrapper || self.wrappers.contains(&target.function);
        let wanted: Vec<_> =
            targets.iter().filter(is_wanted).filter(|_| !frame.context.is_muted).copied().collect();
        for &target in &wanted {
            self.inline(target, &invocation, frame);
        }
        let is_followed =
            matches!(targets[..], [only] if self.apply_changes(call, &invocation, only, frame));
        if wanted.is_empty() && !is_followed {
            self.forget_what_may_change(call, frame);
        }
        for callback in callbacks {
            self.run_if_nobody_has(callback, frame);
        }
        // Within a condition, the same call is taken to give the same answer.
        let serial = if frame.is_in_condition { 0 } else { self.values.serial() };
        self.put_off(&invocation, targets, serial, frame)
    }

    pub fn put_off(
        &mut self,
        invocation: &Invocation,
        targets: Vec<Target>,
        serial: usize,
        frame: &Frame<'p>,
    ) -> Id {
        let Invocation { callee, ref arguments, is_spread, .. } = *invocation;
        let (arguments, within) = (arguments.clone(), frame.context.within.clone());
        self.values.add(Value::Call(Call { callee, targets, arguments, is_spread, within, serial }))
    }

    pub fn constant(&mut self, callee: Id, function: FunctionId, frame: &Frame<'p>) -> Id {
        let invocation = Invocation {
            callee,
            arguments: Vec::new(),
            is_spread: false,
            place: frame.place(ir::Position::default()),
        };
        self.put_off(
            &invocation,
            vec![Target { function, receiver: None, captured: None }],
            0,
            frame,
        )
    }

    /// Runs a call that was put off.
    pub fn result(&mut self, id: Id, call: &Call, target: Target) -> Id {
        if let Some(&known) = self.results.get(&(id, target.function)) {
            return known;
        }
        if call.within.contains(&target.function)
            || call.within.len() > MAX_NESTING
            || self.fuel == 0
        {
            return self.values.unknown();
        }
        let within = [&call.within[..], &[target.function]].concat();
        let mut frame =
            self.enter(target, Context { is_outermost: false, within, ..Context::outermost(true) });
        self.bind(target, &call.arguments, call.is_spread, None, &mut frame);
        let result = self.finish(&mut frame);
        self.results.insert((id, target.function), result);
        result
    }

    fn inline(&mut self, target: Target, invocation: &Invocation, caller: &mut Frame<'p>) -> Id {
        let chain = [&caller.context.chain[..], &[invocation.place]].concat();
        if chain.iter().any(|place| place.function == target.function)
            || chain.len() > MAX_NESTING
            || self.fuel == 0
        {
            return self.values.unknown();
        }
        let mut guards = self.guards(caller);
        if chain.len() > 1 && target.captured.is_none() && !caller.context.is_muted {
            let arguments =
                target.receiver.iter().chain(&invocation.arguments).map(|&id| self.values.bare(id));
            let repeats = self
                .run
                .repeats
                .entry((chain[0], target.function, arguments.collect()))
                .or_default();
            *repeats += 1;
            match (*repeats).cmp(&MAX_REPEATS) {
                Ordering::Less => {}
                Ordering::Equal => guards[1] = TRUE,
                Ordering::Greater => return self.values.unknown(),
            }
        }
        self.run.inlined.extend((!caller.context.is_muted).then_some(target.function));
        // With nothing passed in, a closure's conditions are as good as those around it.
        let is_outermost = caller.context.is_outermost
            && self.shares_variables(target, caller)
            && invocation.arguments.is_empty();
        let context = Context { is_outermost, guards, chain, ..caller.context.clone() };
        self.run_nested(target, context, TRUE, caller, |machine, frame| {
            machine.bind(
                target,
                &invocation.arguments,
                invocation.is_spread,
                Some(invocation.place),
                frame,
            );
        })
    }

    /// Runs a closure that was handed to code that is not followed, or not called at all.
    fn run_if_nobody_has(&mut self, closure: Target, around: &mut Frame<'p>) {
        let is_due = closure.captured.is_some_and(|captured| !self.captures[captured].was_run);
        if is_due && self.shares_variables(closure, around) {
            let context = Context { guards: self.guards(around), ..around.context.clone() };
            let is_called = self.values.unknown();
            self.run_nested(closure, context, is_called, around, Self::bind_to_itself);
        }
    }

    /// A closure sees the variables around it as they are now, and changes them if `is_called`.
    fn run_nested(
        &mut self,
        target: Target,
        context: Context,
        is_called: Id,
        around: &mut Frame<'p>,
        bind: impl FnOnce(&mut Self, &mut Frame<'p>),
    ) -> Id {
        if let Some(captured) = target.captured {
            self.captures[captured].was_run |= !context.is_muted;
        }
        let mut frame = self.enter(target, context);
        let is_shared = self.shares_variables(target, around);
        if is_shared {
            frame.state.locals.clone_from(&around.state.locals);
        }
        frame.state.locals[self.program.function(target.function).result] = NEVER;
        bind(self, &mut frame);
        let result = self.finish(&mut frame);
        if is_shared {
            self.merge(is_called, &frame.state, &mut around.state);
        }
        result
    }

    fn shares_variables(&self, target: Target, frame: &Frame<'p>) -> bool {
        target.captured.is_some_and(|captured| self.captures[captured].instance == frame.instance)
    }

    /// The conditions that lead here: those of the outermost function, and all the others.
    pub fn guards(&mut self, frame: &Frame<'p>) -> [Id; 2] {
        let (mut guards, level) = (frame.context.guards, usize::from(!frame.context.is_outermost));
        guards[level] = self.values.and(guards[level], frame.state.path);
        guards
    }

    pub fn enter(&mut self, target: Target, context: Context) -> Frame<'p> {
        let (function, outermost) = (target.function, self.program.outermost(target.function));
        let slots = 0..self.program.function(outermost).variables.len();
        let (instance, locals) =
            if let Some(capture) = target.captured.map(|captured| &self.captures[captured]) {
                (capture.instance, capture.state.locals.clone())
            } else {
                self.values.unknown();
                let instance = self.values.serial();
                let unset = |slot| {
                    if function == outermost { NEVER } else { self.unknown_in(function, slot) }
                };
                (instance, slots.map(unset).collect())
            };
        let (exits, deferred, closures) = (Vec::new(), Vec::new(), Vec::new());
        Frame {
            function,
            instance,
            context,
            state: State { path: TRUE, locals },
            exits,
            deferred,
            closures,
            is_in_condition: false,
        }
    }

    pub fn unknown_in(&mut self, function: FunctionId, slot: ir::Slot) -> Id {
        let unknown = self.values.unknown();
        self.held_in(unknown, function, slot)
    }

    fn bind_to_itself(&mut self, frame: &mut Frame<'p>) {
        for &slot in &self.program.function(frame.function).parameters {
            frame.state.locals[slot] = self.values.add(Value::Parameter(frame.function, slot));
        }
    }

    pub fn bind(
        &mut self,
        target: Target,
        arguments: &[Id],
        is_spread: bool,
        passed_at: Option<Place>,
        frame: &mut Frame<'p>,
    ) {
        let function = self.program.function(target.function);
        let mut arguments: Vec<_> =
            target.receiver.into_iter().chain(arguments.iter().copied()).collect();
        if function.is_variadic && !is_spread {
            let rest = arguments.split_off(arguments.len().min(function.parameters.len() - 1));
            arguments.push(self.values.op(Op::List, rest));
        }
        for (index, &slot) in function.parameters.iter().enumerate() {
            let value = arguments.get(index).copied().unwrap_or_else(|| self.values.unknown());
            let of_type = self
                .type_in(target.function, &self.program.variable(target.function, slot).type_path);
            frame.state.locals[slot] =
                self.values.add(Value::Noted(value, Note { name: None, of_type, passed_at }));
        }
    }

    /// Runs the body, what it deferred and the closures that it did not call, and gives its result.
    pub fn finish(&mut self, frame: &mut Frame<'p>) -> Id {
        let function = self.program.function(frame.function);
        let Some(body) = &function.body else { return self.values.unknown() };
        self.execute(body, frame);
        let result = frame.state.locals[function.result];
        while let Some((path, call)) = frame.deferred.pop() {
            frame.state.path = path;
            self.execute(call, frame);
        }
        // A muted run of the root is after its callees, and those in closures count.
        while let Some(closure) = frame.closures.pop().filter(|_| frame.context.within.is_empty()) {
            frame.state.path =
                closure.captured.map_or(FALSE, |captured| self.captures[captured].state.path);
            self.run_if_nobody_has(closure, frame);
        }
        result
    }
}
