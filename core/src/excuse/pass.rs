use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::accepted::{Accepted, Values};
use super::baseline::Baseline;
use super::comments::{self, Comment, EMITS, IGNORE};
use crate::diagnostic::{Allowance, Code, Diagnostic, Diagnostics, Level, Severity, Stage};
use crate::source::{SourceFile, Span};

/// An entry of a project's `lints`.
pub struct LintLevel {
    pub code: Code,
    pub level: Level,
    pub span: Span,
}

#[derive(Default)]
pub struct Excuses<'a> {
    levels: &'a [LintLevel],
    denies_warnings: bool,
    baseline: Option<&'a Baseline>,
    /// Where the excuses stand that have excused something, and which lints that was.
    used: HashMap<(String, usize), BTreeSet<Code>>,
}

impl<'a> Excuses<'a> {
    pub fn new(levels: &'a [LintLevel], denies_warnings: bool) -> Self {
        Self { levels, denies_warnings, ..Self::default() }
    }

    pub fn with_baseline(self, baseline: Option<&'a Baseline>) -> Self {
        Self { baseline, ..self }
    }

    /// Drops what is excused, and gives the rest the severity that was asked for.
    pub fn apply(&mut self, found: &mut Diagnostics) {
        found.retain_mut(|diagnostic| {
            let excuses = self.excuses_for(diagnostic);
            for excuse in &excuses {
                self.used.entry(key_of(excuse)).or_default().insert(diagnostic.code);
            }
            diagnostic.severity = match (self.level_of(diagnostic.code), diagnostic.severity) {
                (Some(Level::Deny), _) => Severity::Error,
                (Some(Level::Warn), _) | (_, Severity::Warning) if self.denies_warnings => {
                    Severity::Error
                }
                (Some(Level::Warn), _) => Severity::Warning,
                (_, own) => own,
            };
            excuses.is_empty()
        });
    }

    /// The same, with the rest sorted and each problem once.
    pub fn applied_to(&mut self, mut found: Diagnostics) -> Diagnostics {
        self.apply(&mut found);
        found.sort();
        found
    }

    /// The entry that accepts a change: the narrowest, if several do.
    pub fn accept<'e>(
        &mut self,
        entries: &[&'e Accepted],
        id: &str,
        values: Option<&Values>,
    ) -> Option<&'e Accepted> {
        let covering = entries.iter().filter(|entry| entry.covers(id, values));
        let entry = covering.max_by_key(|entry| (entry.to.is_some(), entry.from.is_some()))?;
        self.mark_used(&entry.change.span);
        Some(entry)
    }

    pub fn mark_used(&mut self, excuse: &Span) {
        self.used.entry(key_of(excuse)).or_default();
    }

    /// The narrowest excuse wins, so that a wider one that is not needed shows as idle.
    fn excuses_for(&self, found: &Diagnostic) -> Vec<Span> {
        if !found.allowances.is_empty() {
            return found.allowances.clone();
        }
        let place = found.place.span().filter(|_| found.code.stage() == Stage::Source);
        let mut nearby = place.into_iter().flat_map(|place| comments::about(place, IGNORE));
        let comment = nearby.find_map(|comment| match &comment.lint_names()[..] {
            [] => Some(comment.mark),
            names => {
                Some(names.iter().find(|name| name.as_str() == found.code.name())?.span.clone())
            }
        });
        let listed = || self.baseline?.listing(found).cloned();
        let levelled =
            || Some(self.allowed_lints().find(|lint| lint.code == found.code)?.span.clone());
        Vec::from_iter(comment.or_else(listed).or_else(levelled))
    }

    fn level_of(&self, code: Code) -> Option<Level> {
        Some(self.levels.iter().find(|lint| lint.code == code)?.level)
    }

    fn allowed_lints(&self) -> impl Iterator<Item = &LintLevel> {
        self.levels.iter().filter(|lint| lint.level == Level::Allow)
    }

    fn is_idle(&self, excuse: &Span) -> bool {
        !self.used.contains_key(&key_of(excuse))
    }
}

/// Each of these is for a run that has applied the excuses to all that they could be meant for.
impl Excuses<'_> {
    pub fn report_idle_allowances<'c>(
        &self,
        allowances: impl IntoIterator<Item = &'c Allowance>,
        stage: Stage,
        found: &mut Diagnostics,
    ) {
        let mut seen = HashSet::new();
        for Allowance { code, span } in allowances {
            if code.stage() == stage && seen.insert(span.position_key()) && self.is_idle(span) {
                report_idle_lint(*code, span, found);
            }
        }
    }

    pub fn report_idle_levels(&self, stage: Stage, found: &mut Diagnostics) {
        for LintLevel { code, span, .. } in self.allowed_lints() {
            if code.stage() == stage && self.is_idle(span) {
                report_idle_lint(*code, span, found);
            }
        }
    }

    pub fn report_idle_comments(&self, file: &Arc<SourceFile>, found: &mut Diagnostics) {
        for comment in comments::all_in(file, IGNORE) {
            let names = comment.lint_names();
            if names.is_empty() && self.is_idle(&comment.mark) {
                found
                    .report(Code::IdleExcuse, &comment.mark, "this comment excuses nothing")
                    .help("remove it, or put it on the finding's line or alone on the line above");
            } else if names.is_empty() {
                self.report_broad_comment(&comment, found);
            }
            for name in names.iter().filter(|name| self.is_idle(&name.span)) {
                let lints = Code::lints().filter(|code| code.stage() == Stage::Source);
                if let Some(code) = lints.clone().find(|code| code.name() == name.as_str()) {
                    report_idle_lint(code, &name.span, found);
                } else {
                    let problem = format!("`{name}` is no lint that a comment can excuse");
                    let known = lints.map(|code| -> &str { code.name() });
                    found
                        .report_unknown(Code::IdleExcuse, name, problem, known)
                        .note("an explanation goes after the names, or after `--`");
                }
            }
        }
        for comment in comments::all_in(file, EMITS).filter(|comment| self.is_idle(&comment.mark)) {
            found
                .report(Code::IdleExcuse, &comment.mark, "this comment settles no unresolved site")
                .note("it counts only where the scan cannot tell, and only if it fits what the scan can")
                .help("remove it, or put `evcat:emits ReasonA, ReasonB` on the site's line or alone on the line above");
        }
    }

    /// What it has excused is the best guess at what it was meant to name.
    fn report_broad_comment(&self, comment: &Comment, found: &mut Diagnostics) {
        let (Some(words), Some(codes)) =
            (comment.attempt_at_name(), self.used.get(&key_of(&comment.mark)))
        else {
            return;
        };
        let names = codes.iter().copied().map(Code::name).collect::<Vec<_>>().join(", ");
        let problem =
            format!("`{words}` names no lint, so this comment excuses every lint on its line");
        found
            .report(Code::BroadExcuse, &comment.mark, problem)
            .help(format!("write `{IGNORE} {names}`, or put `--` before an explanation"));
    }

    pub fn report_stale_baseline(&self, catalogs: &[&str], found: &mut Diagnostics) {
        for ([catalog, code, reason, _], place) in self.baseline.iter().flat_map(|b| b.listed()) {
            if catalogs.contains(&&**catalog) && self.is_idle(place) {
                found
                    .report(
                        Code::StaleBaseline,
                        place,
                        format!("`{reason}` has no {code} any more"),
                    )
                    .help("remove the entry, or run `evcat scan --write-baseline`");
            }
        }
    }

    pub fn report_idle_acceptances<'e>(
        &self,
        entries: impl IntoIterator<Item = &'e Accepted>,
        found: &mut Diagnostics,
    ) {
        for Accepted { change, .. } in entries {
            if self.is_idle(&change.span) {
                found
                    .report(Code::IdleExcuse, change, "this entry accepts none of these changes")
                    .help(
                        "remove it once no commit that you compare with is older than its change",
                    );
            }
        }
    }
}

fn key_of(excuse: &Span) -> (String, usize) {
    (excuse.file.path.clone(), excuse.range().start)
}

fn report_idle_lint(code: Code, excuse: &Span, found: &mut Diagnostics) {
    let problem = format!("there is no `{}` finding for this to excuse", code.name());
    found
        .report(Code::IdleExcuse, excuse, problem)
        .help("remove it, so that it hides no later one");
}
