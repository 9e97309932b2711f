//! A value as text: fixed pieces, and holes for what only the running program knows.

use super::machine::Machine;
use super::printf::{self, Directive};
use super::resolve::{Fork, Query};
use super::value::{Id, Record, Value};
use super::world::World;
use crate::ir::Op;

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Hole(Hole),
    /// This way cannot be taken.
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct Hole {
    /// As the code has it, which is what names it.
    pub written: Id,
    /// Where following it ended.
    pub resolved: Id,
    pub is_number: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// For a reason or a type: every part is followed to its end.
    Exact,
    /// Each branch that picks the wording is a message of its own, but arguments are placeholders.
    Message,
    /// As `Message`, with a placeholder wherever there is a choice.
    Rough,
}

pub fn fixed(pieces: &[Piece]) -> Option<String> {
    pieces
        .iter()
        .map(|piece| if let Piece::Text(text) = piece { Some(&**text) } else { None })
        .collect()
}

impl Machine<'_> {
    pub fn plain_text(&mut self, id: Id, world: &World) -> Option<String> {
        fixed(
            &self
                .text(id, Reading::Rough, &mut Query { runs_calls: false, ..Query::new(world) })
                .ok()?,
        )
    }

    pub fn text(
        &mut self,
        written: Id,
        reading: Reading,
        query: &mut Query<'_>,
    ) -> Result<Vec<Piece>, Fork> {
        let resolved = match self.resolve(written, query) {
            Err(_) if reading == Reading::Rough => written,
            outcome => outcome?,
        };
        let hole = vec![Piece::Hole(Hole { written, resolved, is_number: false })];
        let pieces =
            self.deeper(|machine| machine.pieces(resolved, reading, query)).transpose()?.flatten();
        Ok(pieces.unwrap_or(hole))
    }

    fn pieces(
        &mut self,
        id: Id,
        reading: Reading,
        query: &mut Query<'_>,
    ) -> Result<Option<Vec<Piece>>, Fork> {
        let text = |text: &str| vec![Piece::Text(text.to_owned())];
        Ok(Some(match &*self.values.get(id) {
            Value::Text(value) => text(value),
            Value::Zero => Vec::new(),
            Value::Never => vec![Piece::Never],
            Value::External(constant) => match self.program.vendored_text(constant) {
                Some(value) => text(&value),
                None => return Ok(None),
            },
            Value::Record(Record { variant: Some(variant), fields, .. }) => {
                match (&**variant, &fields[..]) {
                    ("None", []) => Vec::new(),
                    ("Some" | "Ok" | "Borrowed" | "Owned", [(_, inner)]) => {
                        self.text(*inner, reading, query)?
                    }
                    _ => return Ok(None),
                }
            }
            Value::Op(Op::Concat, parts) => {
                let parts = parts.iter().map(|&part| self.text(part, reading, query));
                parts.collect::<Result<Vec<_>, _>>()?.concat()
            }
            Value::Op(Op::Printf, operands) => {
                self.formatted(operands[0], operands[1], reading, query)?
            }
            Value::Op(Op::Shown, operands) => self.argument(operands[0], reading, query)?,
            // A branch that shortens a long message does not word another one.
            Value::Op(Op::Slice, _) if reading == Reading::Message => vec![Piece::Never],
            Value::Op(Op::Debug, operands) => {
                let value = self.resolve(operands[0], query);
                match value.map(|value| self.values.get(value)).as_deref() {
                    Ok(Value::Record(Record { variant: Some(variant), fields, .. }))
                        if fields.is_empty() =>
                    {
                        text(variant)
                    }
                    Err(Fork(condition)) if reading == Reading::Exact => {
                        return Err(Fork(*condition));
                    }
                    _ => return Ok(None),
                }
            }
            Value::Op(case @ (Op::Lowercase | Op::Uppercase), operands) => {
                let change =
                    if *case == Op::Lowercase { str::to_lowercase } else { str::to_uppercase };
                let inner = self.text(operands[0], reading, query)?;
                fixed(&inner).map_or(inner, |value| text(&change(&value)))
            }
            _ => return Ok(None),
        }))
    }

    /// A value in a message is spelled out only if it is the same text on every way here.
    fn argument(
        &mut self,
        written: Id,
        reading: Reading,
        query: &mut Query<'_>,
    ) -> Result<Vec<Piece>, Fork> {
        if reading == Reading::Exact {
            return self.text(written, reading, query);
        }
        let pieces = self.text(
            written,
            Reading::Rough,
            &mut Query { runs_calls: false, ..Query::new(query.world) },
        )?;
        let has_words =
            pieces.iter().any(|piece| matches!(piece, Piece::Text(text) if !text.is_empty()));
        let is_computed = matches!(&*self.values.get(self.values.bare(written)), Value::Call(call) if !call.arguments.is_empty());
        Ok(match pieces[..] {
            _ if has_words && !is_computed => pieces,
            [Piece::Hole(hole)] => vec![Piece::Hole(Hole { written, ..hole })],
            _ => vec![Piece::Hole(Hole { written, resolved: written, is_number: false })],
        })
    }

    fn formatted(
        &mut self,
        format: Id,
        values: Id,
        reading: Reading,
        query: &mut Query<'_>,
    ) -> Result<Vec<Piece>, Fork> {
        let format = self.text(format, reading, query)?;
        let passed = query.trace.passed_at.len();
        let values: Vec<_> =
            self.entries(values, query.world).into_iter().map(|(_, value)| value).collect();
        query.trace.passed_at.truncate(passed);
        if let (Some("%s" | "%v"), &[only]) = (fixed(&format).as_deref(), &values[..]) {
            return self.text(only, reading, query);
        }
        let (mut pieces, mut next) = (Vec::new(), 0);
        for piece in format {
            let Piece::Text(format) = piece else {
                pieces.push(piece);
                continue;
            };
            for directive in printf::parse(&format, &mut next) {
                let (index, verb) = match directive {
                    Directive::Text(text) => {
                        pieces.push(Piece::Text(text.to_owned()));
                        continue;
                    }
                    Directive::Value { index, verb } => (index, verb),
                };
                let written = values.get(index).copied().unwrap_or_else(|| self.values.unknown());
                let value = match verb {
                    's' | 'v' | 'q' | 'w' => self.argument(written, reading, query)?,
                    _ => vec![Piece::Hole(Hole {
                        written,
                        resolved: written,
                        is_number: verb == 'd',
                    })],
                };
                let quote = || (verb == 'q').then(|| Piece::Text("\"".to_owned()));
                pieces.extend(quote().into_iter().chain(value).chain(quote()));
            }
        }
        Ok(pieces)
    }
}
