use super::repeats::repeats;
use crate::diagnostic::{Code, Diagnostics};
use crate::ident;
use crate::model::{Catalog, Variant};
use crate::source::Text;

pub fn check(catalog: &Catalog, diagnostics: &mut Diagnostics) {
    // A repeated reason is reported as that, not again for its identifier.
    let by_reason = catalog.events_by_reason();
    let mut events: Vec<_> = catalog.events().collect();
    events.retain(|event| std::ptr::eq(*event, by_reason[event.reason.as_str()]));

    events.retain(|event| {
        let is_valid = ident::is_identifier(&event.ident);
        if !is_valid && !event.reason.is_empty() {
            let problem = format!("`{}` has no usable name in code", event.reason);
            diagnostics
                .report(Code::InvalidName, &event.ident, problem)
                .help("set `ident` to ASCII letters and digits that start with a letter");
        }
        is_valid
    });
    report_clashes(events.iter().map(|event| &event.ident), diagnostics);
    let variants = || events.iter().flat_map(|event| &event.variants);
    report_clashes(variants().map(|variant| &variant.ident), diagnostics);
    for variant in variants() {
        check_fields(variant, diagnostics);
    }
}

fn report_clashes<'a>(idents: impl Iterator<Item = &'a Text>, diagnostics: &mut Diagnostics) {
    for (first, again) in repeats(idents.map(|name| (ident::rust_variant(name), name))) {
        diagnostics
            .report(Code::DuplicateIdent, again, format!("two things are `{again}` in code"))
            .related(&first.span, "the other one")
            .help("set `ident` on one event, or rename the variant");
    }
}

fn check_fields(variant: &Variant, diagnostics: &mut Diagnostics) {
    let Some(message) = &variant.message else { return };
    let spellings: [fn(&str) -> String; 2] = [ident::rust_field, ident::go_field];
    let clash = spellings.iter().find_map(|spell| {
        let fields: Vec<_> = variant.params.iter().map(|param| spell(&param.name)).collect();
        fields.iter().enumerate().find_map(|(index, field)| {
            let first = fields[..index].iter().position(|earlier| earlier == field)?;
            let (first, again) = (&variant.params[first].name, &variant.params[index].name);
            Some(format!("`{{{first}}}` and `{{{again}}}` are both `{field}` in code"))
        })
    });
    if let Some(problem) = clash {
        diagnostics.report(Code::DuplicateIdent, message, problem).help("rename one of them");
    }
}
