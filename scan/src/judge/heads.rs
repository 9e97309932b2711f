//! An emission's reason and type, in each world where it happens.

use evcat_core::model::EventType;

use crate::evaluate::value::{Id, Record, Value};
use crate::evaluate::{Evaluator, Fork, Piece, Query, Reading, Trace, World, fixed};
use crate::run::Emission;

const MAX_WORLDS: usize = 8192;
const FUEL_WITH_THE_LOG: usize = 500_000;

pub struct Head {
    pub world: World,
    pub reason: Vec<Piece>,
    pub trace: Trace,
    pub event_type: Result<EventType, Vec<Piece>>,
    /// The unknown values whose variant was picked only to get a reason out of one of their methods.
    pub assumed: Vec<Id>,
}

/// `None` if there are too many. With `narrows`, an unknown that the guards compare with constants is tried as each.
pub fn heads(eval: &mut Evaluator<'_>, emission: &Emission, narrows: bool) -> Option<Vec<Head>> {
    let mut start = World::default();
    start.bound.clone_from(&emission.bound);
    start.carried.extend(
        emission.bound.iter().filter(|_| emission.carrier.is_some()).map(|(_, taken)| taken),
    );
    let first = eval.with_fuel(FUEL_WITH_THE_LOG, |eval| {
        under(eval, emission, &emission.guards, narrows, &start)
    });
    // Too many branches may set the condition that is read. Then it is any that the code sets.
    start.ignores_log = first.is_none();
    let found = first.or_else(|| under(eval, emission, &emission.guards, narrows, &start))?;
    // The outermost function's conditions may only seem to contradict each other.
    let is_doubtful = found.is_empty()
        && (emission.chain.len() == 1
            || !eval.is_possible(&emission.guards[..1], World::default()));
    if is_doubtful {
        under(eval, emission, &emission.guards[1..], narrows, &start)
    } else {
        Some(found)
    }
}

fn under(
    eval: &mut Evaluator<'_>,
    emission: &Emission,
    guards: &[Id],
    narrows: bool,
    start: &World,
) -> Option<Vec<Head>> {
    let mut start = start.clone();
    for &guard in guards {
        eval.assume(guard, true, &mut start);
        start.tested.extend(narrows.then(|| eval.equalities_in(guard)).into_iter().flatten());
    }
    let found = eval.explore(start.clone(), MAX_WORLDS, |eval, world| {
        if !emission.is_certain && cannot_be_a_type(eval, emission.event_type, world) {
            return Ok(None);
        }
        let mut query = Query::new(world);
        let reason = eval.text(emission.reason, Reading::Exact, &mut query)?;
        let event_type = event_type(eval, emission.event_type, world)?;
        let is_possible =
            !has_never(&reason) && !event_type.as_ref().is_err_and(|pieces| has_never(pieces));
        Ok(is_possible.then_some((reason, query.trace, event_type)))
    })?;
    let head = |(world, parts): (World, Option<(_, Trace, _)>)| {
        let (reason, trace, event_type) = parts?;
        let mut assumed = trace.unknown_receivers.clone();
        assumed.retain(|&receiver| world.facts_about(receiver) > start.facts_about(receiver));
        Some(Head { world, reason, trace, event_type, assumed })
    };
    Some(found.into_iter().filter_map(head).collect())
}

pub fn has_never(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Never))
}

fn type_named(eval: &Evaluator<'_>, written: &str) -> Option<EventType> {
    eval.libraries.stored_type(written, |package| eval.program.imports(package))
}

fn cannot_be_a_type(eval: &mut Evaluator<'_>, id: Id, world: &World) -> bool {
    let Ok(resolved) = eval.resolve(id, &mut Query::new(world)) else { return false };
    match &*eval.values.get(resolved) {
        Value::Text(text) => type_named(eval, text).is_none(),
        Value::Record(record) => record.variant.is_none(),
        Value::Zero => true,
        _ => false,
    }
}

fn event_type(
    eval: &mut Evaluator<'_>,
    id: Id,
    world: &World,
) -> Result<Result<EventType, Vec<Piece>>, Fork> {
    let resolved = eval.resolve(id, &mut Query::new(world))?;
    let pieces = eval.text(id, Reading::Exact, &mut Query::new(world))?;
    let variant = match &*eval.values.get(resolved) {
        Value::Record(Record { variant: Some(variant), .. }) => type_named(eval, variant),
        _ => None,
    };
    Ok(variant.or_else(|| type_named(eval, &fixed(&pieces)?)).ok_or(pieces))
}
