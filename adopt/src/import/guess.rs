//! What neither the page nor the scan states. Every guess is reported.

use std::path::Path;
use std::sync::Arc;

use evcat_core::diagnostic::{Code, Diagnostics, Place};
use evcat_core::model::{EventType, distinct};
use evcat_core::source::SourceFile;
use evcat_core::{ident, paths};
use evcat_scan::{Report, Site};
use heck::ToKebabCase;
use regex::Regex;

use super::draft::Draft;
use super::inputs::Inputs;

pattern!(
    CONTROLLER_IN_CODE,
    r#"(?:GetEventRecorder(?:For)?\(|NewRecorder\([\w.]+, *|\bComponent: *|\bcontroller: *|Reporter::from\(|Recorder::new\([^"\n]*|\breporter: *)"([\w./-]+)""#
);
pattern!(
    KIND_IN_CODE,
    r"\bFor\(&(?:\w+\.)?([A-Z]\w*)\{|\bfn reconcile\w*\(\s*\w+: *Arc<([A-Z]\w+)>"
);
pattern!(
    CONTROLLER_ON_PAGE,
    r#"(?i)(?:reporting[ _]?(?:controller|component)|source(?:[. ]component)?)[ *`]*(?:is|of|:|=)[ *`"]*([a-z][\w./-]*(?:controller|operator|manager)[\w-]*)|reporting controller is `([^`]+)`|`([\w./-]+-(?:controller|operator))`"#
);
pattern!(
    KIND_ON_PAGE,
    r#"(?:involvedObject\.kind=|involved_object_kind=")([A-Z]\w*)|(?:about|on) (?:the|a|an|each) `([A-Z]\w*)`|`([A-Z]\w*)` (?:object|resource|custom resource|CR)\b"#
);

/// Parts of a reason that sounds like a Warning.
const TROUBLE: &[&str] = &[
    "Cannot", "Conflict", "Denied", "Err", "Exceeded", "Fail", "Invalid", "Missing", "Not",
    "Reject", "Timeout", "Unable",
];

/// The kind that the controller in a site's file, or else the only one in its folder, is for.
pub fn kind_near(site: &Site, report: &Report) -> Option<String> {
    let own = &site.location.span.file;
    let folder = |file: &SourceFile| paths::folder_of(Path::new(&file.path)).to_owned();
    let only = |kinds: Vec<&str>| if let [kind] = kinds[..] { Some(kind.to_owned()) } else { None };
    only(distinct(matches(&KIND_IN_CODE, own).map(|(kind, _)| kind))).or_else(|| {
        let beside = report.texts.iter().filter(|file| folder(file) == folder(own));
        only(distinct(beside.flat_map(|file| matches(&KIND_IN_CODE, file)).map(|(kind, _)| kind)))
    })
}

pub fn fill_gaps(draft: &mut Draft, inputs: &Inputs<'_>, diagnostics: &mut Diagnostics) {
    let (texts, roots) =
        inputs.source.map_or((&[][..], &[][..]), |(report, roots)| (&report.texts[..], roots));
    let first_input = roots.first().map(|root| paths::display(root));
    let first_input =
        first_input.or_else(|| Some(inputs.pages.first()?.path.clone())).unwrap_or_default();
    let folder = roots.first().map(|root| paths::absolute(root));
    let folder = folder.and_then(|root| Some(root.file_stem()?.to_string_lossy().into_owned()));
    let subject = draft.title.clone().or(folder).unwrap_or_default().to_kebab_case();
    let subject = Some(stem(&subject)).filter(|name| is_short_name(name));
    let subject = subject.unwrap_or("my");

    let mut guess = |flag: &str, patterns: [&Regex; 2], fallback: String| {
        let in_code = texts.iter().flat_map(|file| matches(patterns[0], file));
        let on_page = inputs.pages.iter().flat_map(|file| matches(patterns[1], file));
        let seen = in_code.chain(on_page).next().map(|(value, place)| (value.to_owned(), place));
        let (value, place) = seen.unwrap_or((fallback, Place::File(first_input.clone())));
        diagnostics
            .report(Code::Guessed, place, format!("guessed that the {flag} is `{value}`"))
            .help(format!("if that is wrong, give `--{flag}`"));
        value
    };
    let stated = inputs.controller.map(str::to_owned).or(draft.controller.take());
    let stated = stated.or_else(|| scanned_controller(draft));
    let controller = stated.unwrap_or_else(|| {
        let scanned =
            draft.events().flat_map(|event| &event.variants).find_map(|v| v.controllers.first());
        let fallback = scanned.cloned().unwrap_or_else(|| format!("{subject}-controller"));
        guess("controller", [&CONTROLLER_IN_CODE, &CONTROLLER_ON_PAGE], fallback)
    });
    if let Some(kind) = inputs.kind {
        draft.kinds = vec![kind.to_owned()];
    } else if draft.kinds.is_empty() {
        let listed = draft.events().flat_map(|event| &event.variants).find_map(|v| v.kinds.first());
        let fallback = listed.cloned().unwrap_or_else(|| ident::pascal_case(subject));
        draft.kinds = vec![guess("kind", [&KIND_IN_CODE, &KIND_ON_PAGE], fallback)];
    }
    draft.name = Some(stem(&controller).to_kebab_case())
        .filter(|name| is_short_name(name))
        .unwrap_or(subject.to_owned());
    draft.controller = Some(controller);
    guess_types(draft, diagnostics);
}

/// It is no guess if the scan knows who emits each event.
fn scanned_controller(draft: &Draft) -> Option<String> {
    let firsts =
        draft.events().flat_map(|event| &event.variants).map(|variant| variant.controllers.first());
    firsts.collect::<Option<Vec<_>>>()?.into_iter().next().cloned()
}

fn guess_types(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    for event in draft.events_mut() {
        let is_trouble = TROUBLE.iter().any(|part| event.reason.contains(part));
        let by_sound = if is_trouble { EventType::Warning } else { EventType::Normal };
        let likely =
            event.variants.iter().find_map(|variant| variant.event_type).unwrap_or(by_sound);
        for variant in event.variants.iter_mut().filter(|variant| variant.event_type.is_none()) {
            variant.event_type = Some(likely);
            diagnostics
                .report(
                    Code::Guessed,
                    &variant.span,
                    format!("guessed that `{}` is {likely}", event.reason),
                )
                .help(
                    "the page does not say Normal or Warning; import the source with it to be sure",
                );
        }
    }
}

fn is_short_name(name: &str) -> bool {
    name.len() <= 40 && ident::is_identifier(&name.replace('-', ""))
}

/// `widget` of `example.org/widget-controller`.
fn stem(name: &str) -> &str {
    let name = name.rsplit('/').next().unwrap_or(name);
    ["-manager", "-controller", "-operator"]
        .iter()
        .fold(name, |name, end| name.strip_suffix(end).unwrap_or(name))
}

/// The text of whichever group matched, for each match.
fn matches<'a>(
    pattern: &'a Regex,
    file: &'a Arc<SourceFile>,
) -> impl Iterator<Item = (&'a str, Place)> {
    let found = pattern
        .captures_iter(&file.text)
        .filter_map(|groups| groups.iter().skip(1).flatten().next());
    found.map(|found| (found.as_str(), Place::Span(file.span(found.range()))))
}
