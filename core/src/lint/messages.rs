use crate::diagnostic::{Code, Diagnostics};
use crate::model::{Catalog, MAX_MESSAGE_BYTES, ParamType, Variant};

pub fn check(catalog: &Catalog, diagnostics: &mut Diagnostics) {
    for (_, variant) in catalog.variants() {
        check_variant(variant, diagnostics);
    }
}

fn check_variant(variant: &Variant, diagnostics: &mut Diagnostics) {
    let applies = |code| !variant.allowed.contains(&code);
    for param in variant.params.iter().filter(|param| param.value_type == ParamType::Int) {
        if let Some(example) = param.example.as_ref().filter(|text| text.parse::<i64>().is_err())
            && applies(Code::ExampleType)
        {
            let problem = format!("`{}` is an `int`, but its example is `{example}`", param.name);
            diagnostics
                .report(Code::ExampleType, example, problem)
                .help("give a whole number, or make it a `string`");
        }
    }

    let Some(message) = &variant.message else { return };
    let fixed = variant.template.fixed_len();
    if fixed > MAX_MESSAGE_BYTES && applies(Code::MessageLength) {
        diagnostics
            .report(Code::MessageLength, message, format!("this message has {fixed} fixed bytes"))
            .help(format!("the API server takes {MAX_MESSAGE_BYTES} in all; shorten it"));
    }
    // Numbers are not checked: an example may show one as `<count>`.
    if variant.template.match_message(&variant.example, &|_| false).is_none()
        && applies(Code::ExampleMismatch)
    {
        diagnostics
            .report(
                Code::ExampleMismatch,
                &variant.example,
                "this example does not fit the message",
            )
            .related(&message.span, "the message")
            .help("remove `example` and give each parameter one, so that it cannot drift");
    }
}
