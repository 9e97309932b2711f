//! Turns the rows of a table into events.

use evcat_core::diagnostic::Code;
use evcat_core::model::EventType;

use super::columns::{Columns, Role, Subject, names_in, types_in};
use super::grid::Row;
use super::inline::Inline;
use super::{Reader, TYPE_HEADING, remarks};
use crate::import::draft::{Event, Never, Variant};

pattern!(
    NEVER_ROW,
    r"(?i)^\W*(?:never (?:emitted|fires|fired|recorded)|not (?:currently )?emitted)\W*(?:$|[.:;,(—-])"
);

impl Reader<'_> {
    pub(super) fn table(&mut self, table: &[Row]) {
        let Some((header, rows)) = table.split_first() else { return };
        let (columns, rows) = match self.columns.take().filter(|last| last.is_continued_by(header))
        {
            Some(last) => (last, table),
            None => (Columns::new(header, rows), rows),
        };
        self.columns = Some(columns.clone());
        let (heading, lead_in) = (self.heading().to_owned(), self.lead_in());
        let subject = columns.subject(rows, &heading, &lead_in);
        let said = [&lead_in].into_iter().chain(self.headings.iter().rev().map(|(_, text)| text));
        let implied = said.map(|text| types_in(text)).find(|types| !types.is_empty());
        let mut implied = implied.filter(|types| types.len() == 1).map(|types| types[0]);
        if subject == Subject::Events {
            self.open_group();
        }
        for row in rows {
            let filled: Vec<_> =
                row.cells.iter().map(Inline::plain).filter(|text| !text.is_empty()).collect();
            if let [label] = &filled[..]
                && TYPE_HEADING.is_match(label)
            {
                implied = types_in(label).pop();
                continue;
            }
            let outcome = match subject {
                Subject::Conditions => {
                    Err("it is in a table of conditions, and those are not events")
                }
                Subject::Other => Err("its table has no column of reasons"),
                _ => self.row(row, &columns, &subject, implied),
            };
            if let Err(why) = outcome {
                let first = row.cells.iter().map(Inline::plain).find(|text| !text.is_empty());
                let name = columns.cells(Role::Reason, row).map(Inline::plain).next().or(first);
                self.skip(
                    row.line,
                    format!("skipped the row `{}`: {why}", name.unwrap_or_default()),
                );
            }
        }
    }

    fn row(
        &mut self,
        row: &Row,
        columns: &Columns,
        subject: &Subject,
        implied: Option<EventType>,
    ) -> Result<(), &'static str> {
        let span = self.file.line_span(row.line + 1);
        let cell = |role| columns.cells(role, row).next();
        let named = cell(Role::Reason).ok_or("it names no reason")?;
        let reasons = names_in(named).ok_or("that is not a reason, or a list of reasons")?;
        let trigger = self.trigger(row, columns);
        if *subject == Subject::Never
            || trigger.as_ref().is_some_and(|text| NEVER_ROW.is_match(text))
        {
            let why = trigger.unwrap_or_else(|| evcat_core::model::TODO.to_owned());
            for reason in reasons {
                self.draft.never.insert(reason, Never { why: why.clone(), span: span.clone() });
            }
            return Ok(());
        }
        let is_deprecated = named.is_struck_out()
            || named.plain().to_lowercase().contains("(deprecated")
            || self.is_under("deprecated");
        let mut types: Vec<_> =
            cell(Role::Type).iter().flat_map(|cell| types_in(&cell.plain())).map(Some).collect();
        if types.is_empty() {
            types.push(implied.filter(|_| cell(Role::Type).is_none()));
        }
        let examples = cell(Role::Example).map(examples_in).unwrap_or_default();
        let is_paired = |count: usize| count > 1 && count == reasons.len();
        for (index, reason) in reasons.iter().enumerate() {
            let types = if is_paired(types.len()) { &types[index..=index] } else { &types[..] };
            let examples =
                if is_paired(examples.len()) { &examples[index..=index] } else { &examples[..] };
            let is_notice = self.is_under("deprecated")
                && cell(Role::Type).is_none()
                && self.draft.event(reason).is_some();
            let event = self.event(reason, row.line);
            if is_notice {
                event.deprecated = trigger.clone().or(Some(String::new()));
                continue;
            }
            event.deprecated = event.deprecated.take().or(is_deprecated.then(String::new));
            event.since = event.since.take().or(cell(Role::Since).map(Inline::prose));
            event.condition = event.condition.take().or(cell(Role::Condition).map(Inline::plain));
            let shared = Variant {
                trigger: trigger.clone(),
                kinds: cell(Role::Kind).and_then(kinds_in).unwrap_or_default(),
                sources: cell(Role::Source).map(remarks::sources_in).unwrap_or_default(),
                ..Variant::new(None, &span)
            };
            add_variants(event, &shared, types, examples);
        }
        Ok(())
    }

    /// Columns that a catalog has no key for go into the trigger, so that nothing is lost.
    fn trigger(&mut self, row: &Row, columns: &Columns) -> Option<String> {
        let described = columns.cells(Role::Trigger, row).map(Inline::prose);
        let others =
            columns.roles.iter().zip(&columns.names).zip(&row.cells).filter(|((role, _), cell)| {
                match role {
                    Role::Other | Role::Status => !cell.plain().is_empty(),
                    Role::Kind => kinds_in(cell).is_none() && cell.plain().len() > 3,
                    _ => false,
                }
            });
        let others = others.map(|((_, name), cell)| format!("{name}: {}", cell.prose()));
        let excess: Vec<_> = row
            .cells
            .iter()
            .skip(columns.roles.len())
            .map(Inline::prose)
            .filter(|text| !text.is_empty())
            .collect();
        if !excess.is_empty() {
            let problem =
                format!("this row has more cells than its table; skipped `{}`", excess.join(" | "));
            let span = self.file.line_span(row.line + 1);
            self.diagnostics
                .report(Code::SkippedRow, &span, problem)
                .help("write a `|` inside a cell as `\\|`");
        }
        let sentences = described
            .chain(others)
            .reduce(|text, more| format!("{}. {more}", text.trim_end_matches('.')));
        sentences.filter(|text| !text.is_empty())
    }

    /// A reason that repeats stays in the group that first had it.
    fn event(&mut self, reason: &str, line: usize) -> &mut Event {
        let holds = |group: &crate::import::draft::Group| {
            group.events.iter().position(|event| event.reason == reason)
        };
        let found = self
            .draft
            .groups
            .iter()
            .enumerate()
            .find_map(|(group, each)| Some((group, holds(each)?)));
        self.listed.push(reason.to_owned());
        if let Some((group, index)) = found {
            return &mut self.draft.groups[group].events[index];
        }
        let events = &mut self.draft.group(self.group.as_deref().unwrap_or_default()).events;
        let index = events.len();
        events.push(Event::new(reason, &self.file.line_span(line + 1)));
        &mut events[index]
    }
}

fn add_variants(
    event: &mut Event,
    shared: &Variant,
    types: &[Option<EventType>],
    examples: &[String],
) {
    let examples: Vec<_> =
        if examples.is_empty() { vec![None] } else { examples.iter().cloned().map(Some).collect() };
    for &event_type in types {
        for example in &examples {
            let is_same = |v: &Variant| {
                v.event_type == event_type
                    && v.trigger == shared.trigger
                    && v.example == *example
                    && v.kinds == shared.kinds
            };
            if !event.variants.iter().any(is_same) {
                event.variants.push(Variant {
                    event_type,
                    example: example.clone(),
                    ..shared.clone()
                });
            }
        }
    }
}

fn kinds_in(cell: &Inline) -> Option<Vec<String>> {
    names_in(cell).filter(|kinds| kinds.iter().all(|kind| evcat_core::ident::is_pascal_case(kind)))
}

fn examples_in(cell: &Inline) -> Vec<String> {
    let (codes, plain) = (cell.codes(), cell.plain());
    let between = codes.iter().fold(plain.clone(), |rest, code| rest.replacen(code, "", 1));
    let is_only_code =
        between.split(|c: char| !c.is_alphanumeric()).all(|word| ["", "or", "and"].contains(&word));
    let parts = if is_only_code && !codes.is_empty() {
        codes
    } else {
        plain.lines().map(|line| unquoted(line.trim())).collect()
    };
    parts.into_iter().filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

fn unquoted(text: &str) -> &str {
    let inner = text.strip_prefix(['"', '“']).and_then(|rest| rest.strip_suffix(['"', '”']));
    inner.unwrap_or(text)
}
