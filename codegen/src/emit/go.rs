//! Typed events for a Go controller, laid out as gofmt would.

use std::collections::HashSet;

use evcat_core::model::{
    CUT_MARK, Catalog, Event, GoRecorder, MAX_MESSAGE_BYTES, ParamType, Segment, Variant,
};
use evcat_core::project::{Options, with_name};
use evcat_core::text::{double_quoted, one_line, sentence, wrap};
use evcat_core::{header, ident};

use super::prose;

const COMMENT_WIDTH: usize = 90;

pub fn constant_name(event: &Event) -> String {
    format!("Reason{}", event.ident)
}

pub fn function_name(variant: &Variant) -> String {
    format!("Emit{}", variant.ident)
}

/// The names of the parameter structs, in the order of [`Catalog::variants`].
pub fn struct_names(catalog: &Catalog) -> Vec<String> {
    let functions = catalog.variants().map(|(_, variant)| function_name(variant));
    let taken: HashSet<_> = catalog.events().map(constant_name).chain(functions).collect();
    let name = |(_, variant): (_, &Variant)| {
        let is_exported = variant.ident.starts_with(char::is_uppercase);
        let mut name = format!("{}{}Params", if is_exported { "" } else { "X_" }, variant.ident);
        while taken.contains(&name) {
            name.push('_');
        }
        name
    };
    catalog.variants().map(name).collect()
}

pub fn package_name(catalog: &Catalog, options: &Options) -> String {
    let own_name = catalog.name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    with_name(options.go_package.as_deref().unwrap_or("events"), &own_name)
}

pub fn render(catalog: &Catalog, options: &Options) -> String {
    let package = package_name(catalog, options);
    let mut parts = vec![header::for_go(catalog), format!("package {package}\n")];
    let has_events = catalog.events().next().is_some();
    parts.extend(has_events.then(|| imports(catalog, options.go_recorder)));
    parts.push(format!(
        "// ReportingController is the name to create the recorder with.\nconst ReportingController = {}\n",
        double_quoted(catalog.controller())
    ));
    parts.extend(catalog.controller_choices().map(|names| {
        let names: Vec<_> = names.into_iter().map(double_quoted).collect();
        format!(
            "// ReportingControllers are all the names that report these events.\n\
             var ReportingControllers = []string{{{}}}\n",
            names.join(", ")
        )
    }));
    parts.extend(catalog.events().map(|event| {
        let name = constant_name(event);
        let docs = comment(&format!("{name} is the reason for: {}", prose::plain(&event.trigger)));
        format!("{docs}{}const {name} = {}\n", deprecation(event), double_quoted(&event.reason))
    }));
    for ((event, variant), params) in catalog.variants().zip(struct_names(catalog)) {
        parts.extend((!variant.params.is_empty()).then(|| params_struct(variant, &params)));
        parts.push(function(event, variant, &params, options.go_recorder));
    }
    parts.extend(has_events.then(cut_function));
    parts.join("\n")
}

fn imports(catalog: &Catalog, recorder: GoRecorder) -> String {
    let mut params = catalog.variants().flat_map(|(_, variant)| &variant.params);
    let fmt = if params.any(|p| p.value_type != ParamType::String) { "\t\"fmt\"\n" } else { "" };
    format!(
        "import (\n{fmt}\t\"strings\"\n\t\"unicode/utf8\"\n\n\
         \t\"k8s.io/apimachinery/pkg/runtime\"\n\t\"k8s.io/client-go/tools/{}\"\n)\n",
        recorder.package()
    )
}

fn params_struct(variant: &Variant, name: &str) -> String {
    let fields = variant.params.iter().map(|param| {
        let field = ident::go_field(&param.name);
        let meaning = param.description.as_deref().map(|text| format!(": {}", prose::plain(text)));
        let docs =
            comment(&format!("{field} fills {{{}}}{}", param.name, meaning.unwrap_or_default()));
        let go_type = match param.value_type {
            ParamType::String => "string",
            ParamType::Int => "int64",
            ParamType::Error => "error",
        };
        format!("\t{}\n\t{field} {go_type}\n", docs.trim_end().replace('\n', "\n\t"))
    });
    format!(
        "// {name} holds the values of {}'s message.\ntype {name} struct {{\n{}\n\
         \t_ struct{{}} // Makes callers name each field.\n}}\n",
        function_name(variant),
        fields.collect::<Vec<_>>().join("\n"),
    )
}

fn function(event: &Event, variant: &Variant, params: &str, recorder: GoRecorder) -> String {
    let (name, event_type) = (function_name(variant), variant.event_type);
    let mut docs = comment(&format!(
        "{name} records a {event_type} event: {}",
        prose::plain(&variant.trigger)
    ));
    // Indented text is the one kind of comment that gofmt leaves alone.
    if let Some(message) = variant.message.as_deref().map(one_line).filter(|line| !line.is_empty())
    {
        docs = format!("{docs}//\n//\t{message}\n");
    }
    let params =
        if variant.params.is_empty() { String::new() } else { format!(", params {params}") };
    let head = format!("\"{event_type}\", {}", constant_name(event));
    let call = match recorder {
        GoRecorder::Record => format!("Event(object, {head}"),
        GoRecorder::Events => {
            format!("Eventf(object, nil, {head}, {}, \"%s\"", double_quoted(&variant.action))
        }
    };
    format!(
        "{docs}{}func {name}(recorder {}.EventRecorder, object runtime.Object{params}) {{\n\
         \tmessage := {}\n\trecorder.{call}, cutEventMessage(message))\n}}\n",
        deprecation(event),
        recorder.package(),
        message(variant),
    )
}

/// A concatenation, so that no text is ever read as a format.
fn message(variant: &Variant) -> String {
    let term = |segment: &Segment| match segment {
        Segment::Text(text) => double_quoted(text),
        Segment::Param(name) => {
            let field = format!("params.{}", ident::go_field(name));
            let is_string = variant.param(name).is_some_and(|p| p.value_type == ParamType::String);
            if is_string { field } else { format!("fmt.Sprint({field})") }
        }
    };
    let terms: Vec<_> = variant.template.segments().iter().map(term).collect();
    if terms.is_empty() { double_quoted("") } else { terms.join(" + ") }
}

fn deprecation(event: &Event) -> String {
    let notice =
        |notice| format!("//\n{}", comment(&prose::plain(&format!("Deprecated: {notice}"))));
    event.deprecated.as_ref().map(notice).unwrap_or_default()
}

/// One paragraph that gofmt keeps as it is.
fn comment(text: &str) -> String {
    // gofmt turns doubled quotes into curly ones, and moves lines that look like directives or links.
    let text = sentence(text).replace("``", "\u{201C}").replace("''", "\u{201D}");
    let lines = if text.contains(['+', '[']) { vec![text] } else { wrap(&text, COMMENT_WIDTH) };
    lines.iter().flat_map(|line| ["// ", line, "\n"]).collect()
}

fn cut_function() -> String {
    format!(
        r#"// cutEventMessage returns valid UTF-8 within the API server's limit, and marks a cut.
func cutEventMessage(message string) string {{
	const limit, mark = {MAX_MESSAGE_BYTES}, "{CUT_MARK}"
	message = strings.ToValidUTF8(message, "\uFFFD")
	if len(message) <= limit {{
		return message
	}}
	end := limit - len(mark)
	for !utf8.RuneStart(message[end]) {{
		end--
	}}
	return message[:end] + mark
}}
"#
    )
}
