//! Changes for people, for release notes and for CI.

use evcat_codegen::emit::markdown::escape;
use evcat_core::diagnostic::{Code, Diagnostics, Severity};
use evcat_core::project::Class;
use evcat_core::text::{counted, one_line, sentence, visible};
use evcat_core::yaml::Yaml;

use super::change::Change;

fn heading(class: Class) -> &'static str {
    match class {
        Class::Breaking => "Breaking",
        Class::Attention => "Needs attention",
        Class::Code => "Generated code",
        Class::Message => "Message text",
        Class::Compatible => "Compatible",
    }
}

impl Change {
    fn cure(&self) -> String {
        let values = self.values.iter().flat_map(|[from, to]| [("from", &**from), ("to", to)]);
        let keys = [("change", &*self.id)].into_iter().chain(values).chain([("reason", "WHY")]);
        let entry = Yaml::text_map(keys).on_one_line().to_document();
        let first = self.help.as_ref().map(|help| format!("{help}; or ")).unwrap_or_default();
        format!(
            "{first}if it is deliberate, add to `diff.accepted` in evcat.yaml: {}",
            entry.trim_end()
        )
    }
}

/// Each catalog's changes, class by class. `changes` is in that order.
fn sections(changes: &[Change]) -> impl Iterator<Item = (&str, impl Iterator<Item = &[Change]>)> {
    let catalogs = changes.chunk_by(|a, b| a.catalog == b.catalog);
    catalogs.map(|own| (&*own[0].catalog, own.chunk_by(|a, b| a.class == b.class)))
}

pub fn text(changes: &[Change]) -> String {
    let mut lines = Vec::new();
    for (catalog, classes) in sections(changes) {
        lines.push(one_line(catalog));
        for class in classes {
            lines.push(format!("  {}", heading(class[0].class)));
            for change in class {
                lines.push(format!(
                    "    {} {}",
                    if change.breaking { '!' } else { '-' },
                    one_line(&change.message)
                ));
                lines.extend(
                    change.accepted.iter().map(|why| format!("      accepted: {}", one_line(why))),
                );
                lines.extend(
                    change.breaking.then(|| format!("      help: {}", visible(&change.cure()))),
                );
            }
        }
        lines.push(String::new());
    }
    let breaking = changes.iter().filter(|change| change.breaking).count();
    let accepted = changes.iter().filter(|change| change.accepted.is_some()).count();
    lines.push(match changes.len() {
        0 => "no changes\n".to_owned(),
        all if accepted == 0 => format!("{}, {breaking} breaking\n", counted(all, "change")),
        all => format!("{}, {breaking} breaking, {accepted} accepted\n", counted(all, "change")),
    });
    lines.join("\n")
}

pub fn markdown(changes: &[Change]) -> String {
    let item = |change: &Change| {
        let why = change.accepted.iter().map(|why| sentence(why));
        let text =
            [sentence(&change.message)].into_iter().chain(why).map(|text| escape::inline(&text));
        format!("- {}\n", text.collect::<Vec<_>>().join(" "))
    };
    let mut parts = Vec::new();
    for (catalog, classes) in sections(changes) {
        parts.push(format!("## Events of {}\n", escape::text(catalog)));
        parts.extend(classes.map(|class| {
            format!(
                "### {}\n\n{}",
                heading(class[0].class),
                class.iter().map(item).collect::<String>()
            )
        }));
    }
    if parts.is_empty() { "No event changed.\n".to_owned() } else { parts.join("\n") }
}

/// The changes that a reviewer must see: errors for those that fail, and else warnings or notes.
pub fn diagnostics(changes: &[Change]) -> Diagnostics {
    let mut found = Diagnostics::default();
    for change in changes.iter().filter(|change| change.class != Class::Compatible) {
        let code = if change.breaking { Code::BreakingChange } else { Code::NotableChange };
        let reported = found.report(
            code,
            change.place.clone(),
            format!("{}: {}", change.catalog, change.message),
        );
        if let Some(why) = &change.accepted {
            reported.note(format!("accepted: {why}")).severity = Severity::Note;
        } else if change.breaking {
            reported.help(change.cure());
        }
    }
    found
}
