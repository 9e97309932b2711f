//! Prose from the page, facts from the code, and a warning wherever the two disagree.

use evcat_core::diagnostic::{Code, Diagnostic, Diagnostics, Severity, closest};
use evcat_core::model::{TODO, distinct};
use evcat_core::source::Span;
use evcat_scan::Report;
use indexmap::IndexMap;

use super::draft::{Draft, Event, Group, Never, Variant};

pub fn merge(draft: &mut Draft, code: Vec<Group>, report: &Report, diagnostics: &mut Diagnostics) {
    let with_group = |group: Group| {
        group
            .events
            .into_iter()
            .map(move |event| (event.reason.clone(), (group.name.clone(), event)))
    };
    let mut emitted: IndexMap<_, _> = code.into_iter().flat_map(with_group).collect();
    let mut unemitted = Vec::new();
    for group in &mut draft.groups {
        for mut event in std::mem::take(&mut group.events) {
            if let Some((_, found)) = emitted.shift_remove(&event.reason) {
                check_sources(&event, report, diagnostics);
                take_facts(&mut event, found, diagnostics);
            } else if let Some(site) =
                report.unresolved.iter().find(|site| site.may_be(&event.reason))
            {
                let problem =
                    format!("`{}` is on the page, but was not found in the code", event.reason);
                disagree(diagnostics, Code::UnemittedReason, &event.span, problem)
                    .note(format!("it is kept, because {} may emit it", site.location));
            } else if event.deprecated.is_none() {
                unemitted.push(event);
                continue;
            }
            group.events.push(event);
        }
    }
    for Event { reason, span, variants, .. } in unemitted {
        let problem = format!("`{reason}` is on the page, but nothing emits it");
        let found = disagree(diagnostics, Code::UnemittedReason, &span, problem);
        found.note("the catalog lists it under `never`");
        if let Some(likely) = closest(&reason, emitted.keys().map(String::as_str)) {
            found.help(format!("the code has `{likely}`, which the page lacks"));
        }
        let said = variants.into_iter().find_map(|variant| variant.trigger);
        let said = said.map(|trigger| format!(" The page said: {trigger}")).unwrap_or_default();
        draft
            .never
            .insert(reason, Never { why: format!("{TODO}: no code emits this.{said}"), span });
    }
    for (reason, (group, event)) in emitted {
        let problem = format!("`{reason}` is emitted here, but is not on the page");
        let found = disagree(diagnostics, Code::UncataloguedReason, &event.span, problem);
        if let Some(never) = draft.never.shift_remove(&reason) {
            found.related(&never.span, "the page says that it never fires");
        }
        draft.group(&group).events.push(event);
    }
}

fn take_facts(event: &mut Event, code: Event, diagnostics: &mut Diagnostics) {
    let reason = &event.reason;
    let rows = std::mem::replace(&mut event.variants, code.variants);
    let types = |variants: &[Variant]| {
        let mut types = distinct(variants.iter().filter_map(|v| Some(v.event_type?.as_str())));
        types.sort_unstable();
        types.join(" and ")
    };
    let (said, actual) = (types(&rows), types(&event.variants));
    if !said.is_empty() && said != actual {
        let problem = format!("`{reason}` is {said} on the page, but {actual} in the code");
        disagree(diagnostics, Code::WrongType, &event.span, problem)
            .related(&code.span, "the code");
    }
    for row in &rows {
        let Some(example) = &row.example else { continue };
        let fits = |variant: &&mut Variant| {
            variant
                .message
                .as_ref()
                .is_none_or(|m| m.template.match_message(example, &|_| false).is_some())
        };
        let closeness = |variant: &&mut Variant| {
            let fixed = variant.message.as_ref().map(|message| message.template.fixed_len());
            (variant.event_type == row.event_type, variant.example.is_none(), fixed)
        };
        if let Some(variant) = event.variants.iter_mut().filter(fits).max_by_key(closeness) {
            variant.example.get_or_insert_with(|| example.clone());
            variant.trigger = variant.trigger.take().or_else(|| row.trigger.clone());
        } else {
            let problem = format!("the code has no such message of `{reason}`: {example}");
            disagree(diagnostics, Code::WrongMessage, &row.span, problem)
                .related(&code.span, "the code");
        }
    }
    let placed: Vec<_> = event.variants.iter().filter_map(|v| v.trigger.clone()).collect();
    for variant in &mut event.variants {
        let has_own_rows = rows.iter().any(|row| row.event_type == variant.event_type);
        let own = rows.iter().filter(|row| !has_own_rows || row.event_type == variant.event_type);
        let own: Vec<_> = own.collect();
        let said = own.iter().filter_map(|row| row.trigger.as_ref());
        // No sentence of the author's is lost, even when nothing shows which message it is about.
        let unplaced = said.clone().filter(|trigger| !placed.contains(trigger));
        let mut triggers = distinct(variant.trigger.iter().chain(unplaced).map(String::as_str));
        if triggers.is_empty() {
            triggers = distinct(said.map(String::as_str));
        }
        variant.trigger = Some(triggers.join("; ")).filter(|text| !text.is_empty());
        if let Some(row) = own.iter().find(|row| !row.kinds.is_empty()) {
            variant.kinds.clone_from(&row.kinds);
        }
    }
}

fn check_sources(event: &Event, report: &Report, diagnostics: &mut Diagnostics) {
    let leading = report.leading_to(report.sites.iter().filter(|site| site.reason == event.reason));
    let named = event.variants.iter().flat_map(|variant| &variant.sources);
    let named = distinct(named.filter_map(|source| source.function.as_deref()));
    let leads = |name: &&str| leading.iter().any(|&index| report.functions[index].is_named(name));
    if !named.is_empty() && !named.iter().any(leads) {
        let problem = format!("`{}` does not lead to `{}`", named.join("` or `"), event.reason);
        disagree(diagnostics, Code::StaleSource, &event.span, problem)
            .note("the page names it as the source");
    }
}

/// The catalog is still right, so these are warnings.
fn disagree<'a>(
    diagnostics: &'a mut Diagnostics,
    code: Code,
    span: &Span,
    problem: String,
) -> &'a mut Diagnostic {
    let found = diagnostics.report(code, span, problem);
    found.severity = Severity::Warning;
    found
}
