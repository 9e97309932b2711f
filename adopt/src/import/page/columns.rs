//! What a table is about, what its columns hold, and what its cells say.

use evcat_core::model::{EventType, MAX_REASON_BYTES};
use evcat_core::text::is_printable;

use super::grid::Row;
use super::inline::Inline;

pattern!(
    NEVER,
    r"(?i)\b(?:never|not|no longer)[ -](?:be |currently )?(?:emit|fir|record|rais|report|produc|use|occur|appear|see|sent)|\bunused\b|\bno events?\b"
);
pattern!(SOMETIMES, r"(?i)\b(?:by default|unless|only|should|until|while)\b");
pattern!(TYPE, r"(?i)\b(?:(normal)|warn(?:ing)?s?)\b");
pattern!(
    HEADER_CELL,
    r"(?i)^(?:event )?(?:reasons?|events?|name|type|description|meaning|default|value)$"
);
pattern!(ASIDE, r"\([^)]*\)|\[\^?\w\]");
pattern!(SEPARATOR, r"[,;/|\n]| or | and ");
pattern!(REASON, r"^[A-Za-z][\w.-]*(?: [A-Z]\w*){0,2}$");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Reason,
    Type,
    Trigger,
    Example,
    Kind,
    Condition,
    Status,
    Since,
    Source,
    Other,
}

/// The first word of these that a column's name has decides.
const ROLES: &[(Role, &str)] = &[
    (Role::Trigger, "trigger triggers triggered when why description meaning means cause"),
    (Role::Example, "message messages example text"),
    (Role::Reason, "reason reasons"),
    (Role::Kind, "object objects resource resources crd regarding"),
    (Role::Condition, "condition conditions"),
    (Role::Type, "type severity level"),
    (Role::Kind, "kind"),
    (Role::Status, "status"),
    (Role::Since, "since version added"),
    (Role::Source, "source function file"),
    (Role::Trigger, "details explanation note notes notice summary what scenario situation"),
    (Role::Reason, "event events name code"),
];

#[derive(PartialEq, Eq)]
pub enum Subject {
    Events,
    Never,
    Conditions,
    Other,
}

#[derive(Clone)]
pub struct Columns {
    pub names: Vec<String>,
    pub roles: Vec<Role>,
}

impl Columns {
    pub fn new(header: &Row, rows: &[Row]) -> Self {
        let names: Vec<_> = header.cells.iter().map(Inline::plain).collect();
        let rank = |name: &String| {
            let name = name.to_lowercase();
            let has = |word| name.split(|c: char| !c.is_alphanumeric()).any(|own| own == word);
            ROLES.iter().position(|(_, words)| words.split(' ').any(has))
        };
        let ranks: Vec<_> = names.iter().map(rank).collect();
        let mut roles: Vec<_> =
            ranks.iter().map(|rank| rank.map_or(Role::Other, |rank| ROLES[rank].0)).collect();
        let reasons = (0..roles.len()).filter(|&column| roles[column] == Role::Reason);
        let holds_names = |column: usize| {
            rows.iter().filter_map(|row| names_in(row.cells.get(column)?)).count() * 2 > rows.len()
        };
        let best = reasons.min_by_key(|&column| (!holds_names(column), ranks[column]));
        let has_trigger = roles.contains(&Role::Trigger);
        for (column, role) in roles.iter_mut().enumerate() {
            let mut cells = rows.iter().filter_map(|row| row.cells.get(column)).map(Inline::plain);
            let is_type = |text: String| ["normal", "warning"].contains(&&*text.to_lowercase());
            *role = match *role {
                _ if !rows.is_empty() && cells.clone().all(is_type) => Role::Type,
                // Beside "Reason", a column "Event" describes it.
                Role::Reason if Some(column) != best => Role::Trigger,
                Role::Condition
                    if !has_trigger && cells.any(|text| text.split(' ').count() > 2) =>
                {
                    Role::Trigger
                }
                role => role,
            };
        }
        Self { names, roles }
    }

    pub fn cells<'a>(&'a self, role: Role, row: &'a Row) -> impl Iterator<Item = &'a Inline> {
        let cells = self.roles.iter().zip(&row.cells).filter(move |(own, _)| **own == role);
        cells.map(|(_, cell)| cell).filter(|cell| !is_blank(&cell.plain()))
    }

    /// Whether a row that stands first in a table is one more of this table's, and no header.
    pub fn is_continued_by(&self, row: &Row) -> bool {
        let is_like_header = row.cells.iter().any(|cell| HEADER_CELL.is_match(&cell.plain()));
        let has_reason = self.cells(Role::Reason, row).any(|cell| names_in(cell).is_some());
        let lacks_type = self.cells(Role::Type, row).any(|cell| types_in(&cell.plain()).is_empty());
        row.cells.len() == self.roles.len() && has_reason && !lacks_type && !is_like_header
    }

    /// `heading` is the nearest one, and `lead_in` the sentence that introduces the table.
    pub fn subject(&self, rows: &[Row], heading: &str, lead_in: &str) -> Subject {
        let types = || rows.iter().flat_map(|row| self.cells(Role::Type, row));
        let has_event_types = types().any(|cell| !types_in(&cell.plain()).is_empty());
        let context = format!("{heading} {lead_in}").to_lowercase();
        let is_about_conditions = self.roles.contains(&Role::Status)
            || (self.roles.first() == Some(&Role::Condition))
            || (context.contains("condition")
                && !context.contains("event")
                && types_in(&context).is_empty());
        let is_named_plainly = |name: &String| {
            name.to_lowercase().contains("reason") || name.to_lowercase().contains("event")
        };
        let is_about_events = has_event_types
            || self.names.iter().any(is_named_plainly)
            || (context.contains("event") && types().next().is_none());
        if is_about_conditions && !has_event_types {
            Subject::Conditions
        } else if !self.roles.contains(&Role::Reason) || !is_about_events {
            Subject::Other
        } else if [heading, lead_in, &self.names.join(" ")]
            .iter()
            .any(|text| NEVER.is_match(text) && !SOMETIMES.is_match(text))
        {
            Subject::Never
        } else {
            Subject::Events
        }
    }
}

fn is_blank(text: &str) -> bool {
    ["", "-", "–", "—", "n/a", "none", "(none)"].contains(&&*text.to_lowercase())
}

/// The types that a text names, in its order.
pub fn types_in(text: &str) -> Vec<EventType> {
    let types = TYPE
        .captures_iter(text)
        .map(|found| found.get(1).map_or(EventType::Warning, |_| EventType::Normal));
    evcat_core::model::distinct(types)
}

/// The names in a cell, or `None` if any part of it is not one.
pub fn names_in(cell: &Inline) -> Option<Vec<String>> {
    let codes = cell.codes();
    if codes.is_empty() {
        return listed_names(&ASIDE.replace_all(&cell.plain(), ""));
    }
    // Code is a name as it stands, however odd, unless it is a pattern such as `Rollout<Phase>`.
    let verbatim = |code: &str| {
        ((1..=MAX_REASON_BYTES).contains(&code.len())
            && code.chars().all(is_printable)
            && !code.contains(['<', '{', '*', '%', '$']))
        .then(|| vec![code.to_owned()])
    };
    let names = codes.iter().map(|code| {
        listed_names(code).filter(|_| code.contains([' ', ','])).or_else(|| verbatim(code))
    });
    Some(names.collect::<Option<Vec<_>>>()?.concat())
}

fn listed_names(text: &str) -> Option<Vec<String>> {
    let parts = SEPARATOR
        .split(text)
        .map(|part| part.trim_matches(|c: char| !c.is_ascii() || " \"'".contains(c)));
    let names: Vec<_> = parts.filter(|part| !part.is_empty()).map(str::to_owned).collect();
    Some(names).filter(|names| !names.is_empty() && names.iter().all(|name| REASON.is_match(name)))
}
