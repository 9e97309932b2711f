//! What one emission amounts to: events, a question for the callers, or a reason why it is unknown.

use evcat_core::model::{EventType, Template};

use super::machine::Machine;
use super::resolve::{Fork, Query, Trace};
use super::sinks::{Carrier, Emission};
use super::text::{Piece, Reading, fixed};
use super::value::{Id, Record, Value};
use super::world::World;
use crate::Message;
use crate::ir::Op;
use crate::program::{FunctionId, Place, Qualified};

const MAX_WORLDS: usize = 4096;
/// Past this many ways to word one event, choices become placeholders.
const MAX_WORDINGS: usize = 16;
/// A helper may be handed a condition that its caller has just made. Further up, such a value is
/// the cluster's, and asking every caller about it would only take long.
const MAX_API_DEPTH: usize = 3;

pub enum Verdict {
    Event {
        place: Place,
        reason: String,
        event_type: EventType,
        message: Message,
        through: Vec<FunctionId>,
    },
    /// The callers of this function know.
    Open(FunctionId),
    /// With the struct whose literals may know.
    Unresolved {
        place: Place,
        why: String,
        reason: Template,
        event_type: Option<EventType>,
        carrier: Option<Box<Carrier>>,
    },
}

/// The reason and the type in one world.
struct Head {
    reason: Vec<Piece>,
    trace: Trace,
    event_type: Result<EventType, Vec<Piece>>,
}

/// The type that a constant such as `corev1.EventTypeNormal` stands for.
pub fn type_constant(constant: &Qualified) -> Option<EventType> {
    type_named(constant.name.strip_prefix("EventType")?)
}

fn type_named(name: &str) -> Option<EventType> {
    [EventType::Normal, EventType::Warning].into_iter().find(|each| each.as_str() == name)
}

fn is_impossible(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Never))
}

impl Machine<'_> {
    /// `asks` says whose parameters are left to their callers.
    pub fn judge(
        &mut self,
        emission: &Emission,
        asks: &dyn Fn(FunctionId) -> bool,
    ) -> Vec<Verdict> {
        let sink = emission.chain[emission.chain.len() - 1];
        let unresolved = |why: &str| {
            vec![Verdict::Unresolved {
                place: emission.chain[0],
                why: why.to_owned(),
                reason: Template::free(),
                event_type: None,
                carrier: None,
            }]
        };
        if let Some(problem) = emission.problem {
            return unresolved(problem);
        }
        // The outermost function's conditions may only seem to contradict each other.
        let mut heads = self.heads(emission, &emission.guards);
        if heads.as_ref().is_some_and(Vec::is_empty)
            && (emission.chain.len() == 1 || self.is_impossible(emission.guards[0]))
        {
            heads = self.heads(emission, &emission.guards[1..]);
        }
        let Some(heads) = heads else {
            return unresolved("its reason depends on too many branches or calls to follow");
        };
        let (empty, named): (Vec<_>, Vec<_>) = heads
            .into_iter()
            .partition(|(_, head)| fixed(&head.reason).is_some_and(|text| text.is_empty()));
        let is_direct = emission.chain.len() == 1 && emission.carrier.is_none();
        if named.is_empty()
            && emission.is_certain
            && (is_direct || (!empty.is_empty() && emission.carrier.is_none()))
        {
            return unresolved("no way to it sets a reason");
        }
        let mut verdicts = Vec::new();
        for (world, head) in named {
            let is_generated = |place: &Place| self.program.file(place.function).is_generated;
            let place = emission.chain.iter().find(|place| head.trace.passed_at.contains(place));
            let place = *place
                .or(emission.chain.iter().rfind(|place| !is_generated(place)))
                .unwrap_or(&sink);
            verdicts.extend(self.verdicts(emission, &world, head, place, asks));
        }
        verdicts
    }

    fn is_impossible(&mut self, condition: Id) -> bool {
        let mut world = World::default();
        self.assume(condition, true, &mut world);
        self.explore(world, 1, |_, _| Ok(())).is_none_or(|worlds| worlds.is_empty())
    }

    fn heads(&mut self, emission: &Emission, guards: &[Id]) -> Option<Vec<(World, Head)>> {
        let mut start = World::default();
        start.bound.clone_from(&emission.bound);
        for &guard in guards {
            self.assume(guard, true, &mut start);
        }
        let mut heads = self.explore(start, MAX_WORLDS, |machine, world| {
            let mut query = Query::new(world);
            let is_other_call =
                !emission.is_certain && machine.cannot_be_a_type(emission.event_type, world);
            if is_other_call {
                return Ok(Head {
                    reason: vec![Piece::Never],
                    trace: query.trace,
                    event_type: Err(Vec::new()),
                });
            }
            let reason = machine.text(emission.reason, Reading::Exact, &mut query)?;
            Ok(Head {
                reason,
                trace: query.trace,
                event_type: machine.event_type(emission.event_type, world)?,
            })
        })?;
        heads.retain(|(_, head)| {
            !is_impossible(&head.reason)
                && !head.event_type.as_ref().is_err_and(|pieces| is_impossible(pieces))
        });
        Some(heads)
    }

    fn cannot_be_a_type(&mut self, id: Id, world: &World) -> bool {
        let Ok(resolved) = self.resolve(id, &mut Query::new(world)) else { return false };
        match &*self.values.get(resolved) {
            Value::Text(text) => type_named(text).is_none(),
            Value::Record(record) => record.variant.is_none(),
            _ => false,
        }
    }

    fn event_type(&mut self, id: Id, world: &World) -> Result<Result<EventType, Vec<Piece>>, Fork> {
        let resolved = self.resolve(id, &mut Query::new(world))?;
        let pieces = self.text(id, Reading::Exact, &mut Query::new(world))?;
        let known = match &*self.values.get(resolved) {
            Value::External(constant) => type_constant(constant),
            Value::Record(Record { variant: Some(variant), .. }) => type_named(variant),
            _ => None,
        };
        Ok(known.or_else(|| type_named(&fixed(&pieces)?)).ok_or(pieces))
    }

    fn verdicts(
        &mut self,
        emission: &Emission,
        world: &World,
        head: Head,
        place: Place,
        asks: &dyn Fn(FunctionId) -> bool,
    ) -> Vec<Verdict> {
        let Head { reason, trace, event_type } = head;
        let holes = reason.iter().chain(event_type.as_ref().err().into_iter().flatten());
        let unknowns = holes.filter_map(|piece| {
            if let Piece::Hole(hole) = piece { Some(hole.resolved) } else { None }
        });
        let is_near = emission.chain.len() <= MAX_API_DEPTH;
        let receivers = trace.unknown_receivers.iter().copied();
        let receivers =
            receivers.filter(|&id| is_near || matches!(*self.values.get(id), Value::Parameter(..)));
        let unknowns: Vec<_> = unknowns.chain(receivers).collect();
        let mut owners = unknowns.into_iter().filter_map(|id| self.parameter_behind(id, is_near));
        if let Some(function) = owners.find(|&function| asks(function)) {
            return vec![Verdict::Open(function)];
        }
        let (Some(reason), Ok(event_type)) = (fixed(&reason), event_type.clone()) else {
            let why = self.why(&reason, event_type.as_ref().err());
            let is_event = emission.is_certain || event_type.is_ok();
            let carrier = trace
                .holder
                .filter(|(_, of_type, _)| fixed(&reason).is_none() && !is_api_type(of_type));
            let carrier = carrier.map(|(holder, of_type, field)| {
                Box::new(Carrier { of_type, field, holder, emission: emission.clone() })
            });
            return (is_event || carrier.is_some())
                .then_some(Verdict::Unresolved {
                    place,
                    why,
                    reason: self.message(&reason).template,
                    event_type: event_type.ok(),
                    carrier,
                })
                .into_iter()
                .collect();
        };
        let through: Vec<_> =
            emission.chain.iter().map(|place| place.function).chain(trace.functions).collect();
        let event = |machine: &Self, pieces: Vec<Piece>| {
            let words: Vec<_> = pieces
                .iter()
                .filter(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()))
                .collect();
            match words[..] {
                [Piece::Hole(hole)] => match *machine.values.get(hole.resolved) {
                    Value::Parameter(function, _)
                        if asks(function) && machine.values.bare(hole.written) == hole.resolved =>
                    {
                        Some(Verdict::Open(function))
                    }
                    _ => None,
                },
                _ => None,
            }
            .unwrap_or_else(|| Verdict::Event {
                place,
                reason: reason.clone(),
                event_type,
                message: machine.message(&pieces),
                through: through.clone(),
            })
        };
        self.wordings(emission.message, world)
            .into_iter()
            .map(|pieces| event(self, pieces))
            .collect()
    }

    fn wordings(&mut self, message: Id, world: &World) -> Vec<Vec<Piece>> {
        // A message that takes too long must not cost the events that are still to come.
        let fuel = std::mem::replace(&mut self.fuel, 200_000);
        let found = self.explore(world.clone(), MAX_WORDINGS, |machine, world| {
            machine.text(message, Reading::Message, &mut Query::new(world))
        });
        self.fuel = fuel;
        let mut wordings: Vec<_> = found
            .into_iter()
            .flatten()
            .map(|(_, pieces)| pieces)
            .filter(|pieces| !is_impossible(pieces))
            .collect();
        if wordings.iter().any(|pieces| fixed(pieces).is_none_or(|text| !text.is_empty())) {
            wordings.retain(|pieces| fixed(pieces).is_none_or(|text| !text.is_empty()));
        }
        if wordings.is_empty() {
            wordings.extend(
                self.text(
                    message,
                    Reading::Rough,
                    &mut Query { runs_calls: false, ..Query::new(world) },
                )
                .ok(),
            );
        }
        wordings
    }

    /// The function that a value is a parameter of, or a part of one.
    fn parameter_behind(&mut self, mut id: Id, is_near: bool) -> Option<FunctionId> {
        loop {
            id = match &*self.values.get(id) {
                Value::Parameter(function, _) => return Some(*function),
                Value::Field(holder, name)
                    if !is_near && self.is_from_api_server(*holder, name) =>
                {
                    return None;
                }
                Value::Noted(inner, _) | Value::Field(inner, _) => *inner,
                Value::Op(Op::Element | Op::Index | Op::Key | Op::Debug, operands) => operands[0],
                _ => return None,
            };
        }
    }

    fn is_from_api_server(&mut self, holder: Id, field: &str) -> bool {
        ["Status", "Spec"].contains(&field)
            || self.type_of(holder).is_some_and(|of_type| is_api_type(&of_type))
    }

    fn why(&self, reason: &[Piece], event_type: Option<&Vec<Piece>>) -> String {
        let (part, pieces) = match (fixed(reason), event_type) {
            (Some(reason), Some(pieces)) => (format!("the type of `{reason}`"), &pieces[..]),
            _ => ("the reason".to_owned(), reason),
        };
        let hole = match (fixed(pieces), pieces) {
            (Some(text), _) => {
                return format!("{part} is `{text}`, which is neither Normal nor Warning");
            }
            (None, [Piece::Hole(hole)]) => hole,
            _ => {
                return format!(
                    "{part} is `{}`, and a part of that is only known at run time",
                    self.message(pieces).template
                );
            }
        };
        let name = self.words(hole.written, 0).join(".");
        match &*self.values.get(hole.resolved) {
            Value::External(Qualified { scope, name }) if scope.is_empty() => {
                format!("{part} is `{name}`, whose declaration was not found")
            }
            Value::External(Qualified { scope, name }) => {
                format!("{part} is `{name}` of {scope}, whose source is not here")
            }
            Value::Parameter(function, _) => {
                let function = &self.program.function(self.program.outermost(*function)).name;
                format!(
                    "{part} is the parameter `{name}` in `{function}`, and no call that sets it was found"
                )
            }
            _ if name.is_empty() => format!("{part} is only known at run time"),
            _ => format!("{part} is `{name}`, which is only known at run time"),
        }
    }
}

/// Such structs come from the API server, whatever literals of them the code has.
fn is_api_type(Qualified { scope, name }: &Qualified) -> bool {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_in_api_package =
        scope.contains("/api") && scope.rsplit('/').next().is_some_and(is_version);
    is_in_api_package
        || name.contains("Condition")
        || name.ends_with("Status")
        || name.ends_with("Spec")
}
