//! One function that is being run.

use crate::evaluate::State;
use crate::evaluate::value::{Id, TRUE, Target};
use crate::ir::{self, Expr, Label};
use crate::program::{FunctionId, Place};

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

/// A call with its parts evaluated.
#[derive(Clone)]
pub struct Invocation {
    pub callee: Id,
    pub arguments: Vec<Id>,
    pub is_spread: bool,
    pub place: Place,
}
