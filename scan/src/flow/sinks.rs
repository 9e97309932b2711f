//! The calls that emit an event: client-go's two recorders, kube-rs's, evcat's and declared wrappers.

use super::calls::Invocation;
use super::machine::{Frame, Machine};
use super::value::{Id, Record, Target, Value, ZERO};
use crate::ir::{Language, Name, Position};
use crate::program::{Place, Qualified};
use evcat_core::project::Role;

pub const GO_METHODS: [&str; 3] = ["Event", "Eventf", "AnnotatedEventf"];
pub const RUST_METHODS: [&str; 3] = ["publish", "emit", "emit_if_changed"];
/// Methods that controller-runtime and kube-rs call on a value that was handed to them.
pub const FRAMEWORK_METHODS: [&str; 4] = ["Reconcile", "Start", "Handle", "Default"];

const RECORD_PACKAGE: &str = "k8s.io/client-go/tools/record";
const EVENTS_PACKAGE: &str = "k8s.io/client-go/tools/events";

/// Each recorder method: its package, its name, and the indexes of the type and of the message.
const GO_SIGNATURES: [(&str, &str, usize, usize); 4] = [
    (RECORD_PACKAGE, "Event", 1, 3),
    (RECORD_PACKAGE, "Eventf", 1, 3),
    (RECORD_PACKAGE, "AnnotatedEventf", 2, 4),
    (EVENTS_PACKAGE, "Eventf", 2, 5),
];

#[derive(Clone)]
pub struct Emission {
    pub reason: Id,
    pub event_type: Id,
    pub message: Id,
    /// Whether the receiver is known to be a recorder. If not, a valid type has to show that it is.
    pub is_certain: bool,
    /// Why it cannot be followed at all.
    pub problem: Option<&'static str>,
    pub guards: [Id; 2],
    /// The calls from the outermost function down to the recorder.
    pub chain: Vec<Place>,
    pub bound: Vec<(Id, Id)>,
    pub carrier: Option<usize>,
}

/// A struct whose field is read as a reason where nothing shows which value of it that is.
/// Every place that sets the field then counts as emitting.
#[derive(Clone)]
pub struct Carrier {
    pub of_type: Qualified,
    pub field: Name,
    pub holder: Id,
    pub emission: Emission,
}

impl<'p> Machine<'p> {
    /// Records what a call emits, and says whether that is all there is to it.
    pub fn emit(&mut self, call: &Invocation, targets: &[Target], frame: &Frame<'p>) -> bool {
        if self.emit_declared(call, frame) {
            return true;
        }
        let Value::Field(receiver, method) = &*self.values.get(self.values.bare(call.callee))
        else {
            return false;
        };
        match self.program.language(frame.function) {
            Language::Go if GO_METHODS.contains(&&**method) => {
                self.emit_go(*receiver, method, call, targets, frame)
            }
            Language::Go if targets.is_empty() && self.recorder_fields.contains_key(method) => {
                let (recorder, method) =
                    (self.values.unknown(), self.recorder_fields[method].clone());
                self.emit_go(recorder, &method, call, targets, frame)
            }
            Language::Rust if RUST_METHODS.contains(&&**method) => {
                self.emit_rust(*receiver, method, call, targets, frame)
            }
            _ => false,
        }
    }

    /// Whether a value is a recorder's method that has not been called, as in `run(recorder.Event)`.
    pub fn is_recorder_method(&mut self, id: Id) -> bool {
        let Value::Field(receiver, method) = &*self.values.get(self.values.bare(id)) else {
            return false;
        };
        GO_METHODS.contains(&&**method) && self.type_of(*receiver).as_ref().is_some_and(is_recorder)
    }

    fn push(
        &mut self,
        [reason, event_type, message]: [Id; 3],
        is_certain: bool,
        place: Place,
        frame: &Frame<'p>,
    ) -> &mut Emission {
        let (guards, chain) = (self.guards(frame), [&frame.context.chain[..], &[place]].concat());
        let emission = Emission {
            reason,
            event_type,
            message,
            is_certain,
            problem: None,
            guards,
            chain,
            bound: Vec::new(),
            carrier: None,
        };
        let index = self.run.emissions.len();
        self.run.emissions.push(emission);
        &mut self.run.emissions[index]
    }

    fn emit_go(
        &mut self,
        receiver: Id,
        method: &str,
        call: &Invocation,
        targets: &[Target],
        frame: &Frame<'p>,
    ) -> bool {
        // What is declared as a recorder is one, whichever implementation a caller passes.
        let declared = self.declared_type(receiver).filter(is_recorder);
        let of_type = declared.or_else(|| self.type_of(receiver)).unwrap_or_default();
        let lineage = self.program.lineage(&of_type);
        let package =
            lineage.iter().find(|each| is_recorder(each)).map(|recorder| recorder.scope.clone());
        let is_own_struct =
            self.program.declaration(&of_type).is_some_and(|(_, declared)| !declared.is_interface);
        let embeds_external = lineage.iter().any(|each| self.program.declaration(each).is_none());
        if is_own_struct && !(targets.is_empty() && embeds_external) {
            return false;
        }
        let is_named_so = of_type.name.is_empty()
            && self
                .words(receiver, 0)
                .last()
                .is_some_and(|name| name.to_lowercase().contains("recorder"));
        let (arguments, before) = (&call.arguments, self.run.emissions.len());
        for (own_package, _, type_at, message_at) in
            GO_SIGNATURES.into_iter().filter(|(_, name, ..)| *name == method)
        {
            let is_format = method.ends_with('f');
            let fits = if is_format {
                arguments.len() > message_at
            } else {
                arguments.len() == message_at + 1
            };
            if fits && package.as_ref().is_none_or(|package| package == own_package) {
                let message = if is_format {
                    self.printf(&arguments[message_at..], call.is_spread)
                } else {
                    arguments[message_at]
                };
                let is_certain = package.is_some()
                    || (is_named_so && (method != "Eventf" || arguments.len() < 6));
                self.push(
                    [arguments[type_at + 1], arguments[type_at], message],
                    is_certain,
                    call.place,
                    frame,
                );
            }
        }
        let is_foreign = of_type.name == "Recorder"
            && of_type.scope.contains("/event")
            && self.program.declaration(&of_type).is_none();
        if is_foreign && self.run.emissions.len() == before {
            let problem = "this is another module's recorder; declare what names the reason under `scan.wrappers`";
            self.push([ZERO; 3], true, call.place, frame).problem = Some(problem);
        }
        false
    }

    fn emit_rust(
        &mut self,
        receiver: Id,
        method: &str,
        call: &Invocation,
        targets: &[Target],
        frame: &Frame<'p>,
    ) -> bool {
        let (Some(&first), Some(&last)) = (call.arguments.first(), call.arguments.last()) else {
            return false;
        };
        let of_type = self.type_of(receiver);
        if of_type.is_some() && !targets.is_empty() {
            return false;
        }
        let of_type = of_type.unwrap_or_default();
        let event_type = self.type_of(last).filter(|event| event.name == "Event");
        let reason_method =
            event_type.and_then(|event| self.program.declared_methods(&event, "reason").pop());
        if call.arguments.len() > 1
            && reason_method.is_some_and(|function| self.program.file(function).is_generated)
        {
            let [reason, event_type, message] = ["reason", "event_type", "to_string"]
                .map(|name| self.method_result(last, name, call, frame));
            let reason = self.method_result(reason, "as_str", call, frame);
            self.push([reason, event_type, message], true, call.place, frame);
            return true;
        }
        if of_type.scope.starts_with("evcat_runtime") {
            let problem = "the catalog that this event is generated from was not found; name it with `--catalog`";
            self.push([ZERO; 3], true, call.place, frame).problem = Some(problem);
            return true;
        }
        if method == "publish" && call.arguments.len() <= 2 {
            let is_kube =
                |each: &Qualified| each.scope.starts_with("kube") && each.scope.ends_with("events");
            let is_certain =
                is_kube(&of_type) || self.type_of(first).is_some_and(|event| is_kube(&event));
            let parts = ["reason", "type_", "note"].map(|field| self.values.field(first, field));
            self.push(parts, is_certain, call.place, frame);
        }
        false
    }

    fn method_result(
        &mut self,
        receiver: Id,
        name: &str,
        call: &Invocation,
        frame: &Frame<'p>,
    ) -> Id {
        let callee = self.values.field(receiver, name);
        let targets = self.targets(callee, 0, frame.function);
        self.put_off(
            &Invocation { callee, arguments: Vec::new(), is_spread: false, place: call.place },
            targets,
            0,
            frame,
        )
    }

    fn emit_declared(&mut self, call: &Invocation, frame: &Frame<'p>) -> bool {
        if self.declared.is_empty() {
            return false;
        }
        let mut names = self.words(call.callee, 0);
        if let Value::External(function) = &*self.values.get(call.callee) {
            names
                .insert(0, function.scope.rsplit(['/', ':']).next().unwrap_or_default().to_owned());
        }
        let Some(wrapper) =
            self.declared.iter().find(|wrapper| wrapper.fits(&names, call.arguments.len()))
        else {
            return false;
        };
        let argument = |role| wrapper.index_of(role).map(|index| call.arguments[index]);
        let event_type =
            argument(Role::Type).unwrap_or_else(|| self.values.text(wrapper.event_type.as_str()));
        let message = match wrapper.index_of(Role::Format) {
            Some(index) => self.printf(&call.arguments[index..], call.is_spread),
            None => argument(Role::Message).unwrap_or_else(|| self.values.unknown()),
        };
        self.push(
            [argument(Role::Reason).unwrap_or(ZERO), event_type, message],
            true,
            call.place,
            frame,
        );
        true
    }

    /// Makes a struct, which emits if it is a carrier.
    pub fn built(&mut self, record: Record, position: Position, frame: &Frame<'p>) -> Id {
        let id = self.values.add(Value::Record(record.clone()));
        let Some(of_type) =
            record.of_type.filter(|_| self.is_root(frame) || !frame.context.is_muted)
        else {
            return id;
        };
        if self.is_root(frame) {
            self.run.callees.extend(
                FRAMEWORK_METHODS
                    .iter()
                    .flat_map(|name| self.program.declared_methods(&of_type, name)),
            );
        }
        for index in (0..self.carriers.len()).filter(|_| !frame.context.is_muted) {
            let Carrier { of_type: carried, field, holder, emission } = &self.carriers[index];
            if *carried != of_type {
                continue;
            }
            let (emission, holder, sets_reason) =
                (emission.clone(), *holder, record.fields.iter().any(|(name, _)| name == field));
            // Fields that are set one after another make one value, not one each.
            let (guards, base) =
                (self.guards(frame), record.base.map(|base| self.values.bare(base)));
            let is_replaced = |earlier: &mut Emission| {
                earlier.guards[0] == guards[0]
                    && earlier.bound.last().map(|(_, value)| *value) == base
                    && base.is_some()
            };
            let replaced = self
                .run
                .emissions
                .extract_if(.., |earlier| earlier.carrier == Some(index) && is_replaced(earlier))
                .count();
            if sets_reason || replaced > 0 {
                let inner = self.values.and(guards[1], emission.guards[1]);
                let pushed = self.push(
                    [emission.reason, emission.event_type, emission.message],
                    emission.is_certain,
                    frame.place(position),
                    frame,
                );
                (pushed.guards[1], pushed.carrier) = (inner, Some(index));
                pushed.bound = [&emission.bound[..], &[(holder, id)]].concat();
            }
        }
        id
    }
}

fn is_recorder(of_type: &Qualified) -> bool {
    [RECORD_PACKAGE, EVENTS_PACKAGE].contains(&&*of_type.scope)
        && of_type.name.starts_with("EventRecorder")
}
