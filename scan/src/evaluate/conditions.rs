//! Reads a status condition back from the log of those that the code has set.

use super::evaluator::Evaluator;
use super::value::{Id, Value};
use super::world::{Fork, Query};
use crate::ir::Op;
use crate::program::Qualified;

impl Evaluator<'_> {
    /// The operands are those of [`Op::Condition`]. `None` if the log does not go back far enough.
    pub(super) fn condition_in_log(
        &mut self,
        operands: &[Id],
        query: &mut Query<'_>,
    ) -> Result<Option<Id>, Fork> {
        let &[log, object, wanted, is_whole] = operands else { return Ok(None) };
        let log = self.resolve(log, query)?;
        let earlier = match &*self.values.get(log) {
            Value::Op(Op::ConditionSet, set) => {
                let wanted = self.resolve(wanted, &mut Query::new(query.world))?;
                let own = self.resolve(set[2], &mut Query::new(query.world))?;
                if !self.may_be_one_object(object, set[1]) {
                    set[0]
                } else if wanted == own {
                    return Ok(Some(set[3]));
                } else if self.is_constant(wanted) && self.is_constant(own) {
                    set[0]
                } else {
                    return Ok(None);
                }
            }
            Value::Op(Op::ConditionsAfter, after) => match &*self.values.get(after[0]) {
                Value::Call(call) if call.targets.len() == 1 => {
                    self.outcome(after[0], call, call.targets[0]).conditions
                }
                _ => return Ok(None),
            },
            _ => log,
        };
        Ok(Some(self.values.op(Op::Condition, [earlier, object, wanted, is_whole])))
    }

    pub fn may_be_one_object(&mut self, first: Id, second: Id) -> bool {
        let [first, second] = [first, second].map(|object| self.conditions_owner(object));
        first.is_none() || second.is_none() || first == second
    }

    /// The struct that has the conditions: the object, or what holds the list.
    fn conditions_owner(&mut self, object: Id) -> Option<Qualified> {
        let own = self.type_of(object).filter(|own| self.is_concrete(own));
        own.or_else(|| match *self.values.get(self.values.bare(object)) {
            Value::Field(holder, _) => {
                self.type_of(holder).filter(|holder| self.is_concrete(holder))
            }
            _ => None,
        })
    }
}
