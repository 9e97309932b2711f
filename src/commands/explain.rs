use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use evcat_analysis::explain::{Answer, explain};
use evcat_codegen::emit::{alerts, kubectl};
use evcat_core::Error;
use evcat_core::diagnostic::closest;
use evcat_core::model::{Catalog, Event, MessageMatch, Variant};
use evcat_core::text::{one_line, visible};
use serde_json::{Map, Value, json};

use crate::console;
use crate::flags::project_with;
use crate::report::{Format, Outcome};

#[derive(Args)]
pub struct Explain {
    /// A reason, a message, or a line of `kubectl get events`
    #[arg(required = true)]
    text: Vec<String>,
    /// Look only in this catalog; may be repeated [default: all of the project's]
    #[arg(long, value_name = "FILE")]
    catalog: Vec<PathBuf>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    pub format: AnswerFormat,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum AnswerFormat {
    #[default]
    Text,
    Json,
}

impl From<AnswerFormat> for Format {
    fn from(format: AnswerFormat) -> Self {
        match format {
            AnswerFormat::Text => Self::Text,
            AnswerFormat::Json => Self::Json,
        }
    }
}

impl Explain {
    pub fn run(&self, file: Option<&Path>) -> Result<Outcome, Error> {
        let catalogs = project_with(file, &self.catalog, false)?.catalogs;
        let text = self.text.join(" ");
        let answers = explain(&text, &catalogs);
        match self.format {
            AnswerFormat::Text => {
                console::print(&answers.iter().map(to_text).collect::<Vec<_>>().join("\n"))?;
            }
            AnswerFormat::Json => console::print_json(
                &json!({"matches": answers.iter().map(to_json).collect::<Value>()}),
            )?,
        }
        if !answers.is_empty() {
            return Ok(Outcome::Clean);
        }
        let reasons = catalogs.iter().flat_map(Catalog::events).map(|event| event.reason.as_str());
        let help = match closest(text.trim(), reasons) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None => "give a reason, or paste a whole message".to_owned(),
        };
        console::print_to_stderr(&format!("no event fits `{}`; {help}", one_line(&text)));
        Ok(Outcome::Findings)
    }
}

fn to_json(answer: &Answer<'_>) -> Value {
    match answer {
        Answer::Never { catalog, never } => {
            json!({"catalog": catalog.name, "reason": never.reason, "never": never.why})
        }
        Answer::Event { catalog, event, message } => {
            let values = message.iter().flat_map(|(_, found)| &found.values);
            json!({
                "catalog": catalog.name,
                "reason": event.reason,
                "event": event,
                "variant": message.as_ref().and_then(|(variant, _)| variant.name.as_ref()),
                "values": values.map(|&(name, value)| (name.into(), value.into())).collect::<Map<_, _>>(),
                "alerts": catalog.alerts_on(&event.reason).collect::<Vec<_>>(),
            })
        }
    }
}

/// Labelled lines under a heading.
#[derive(Default)]
struct Facts(Vec<String>);

impl Facts {
    fn add<T: ToString>(&mut self, label: &str, values: impl IntoIterator<Item = T>) {
        for value in values {
            let value = visible(&value.to_string()).replace('\n', "\n               ");
            self.0.push(format!("  {label:<12} {value}\n"));
        }
    }
}

fn to_text(answer: &Answer<'_>) -> String {
    let mut facts = Facts::default();
    let (reason, catalog) = match answer {
        Answer::Never { catalog, never } => {
            facts.add("never fires", [&never.why]);
            (&never.reason, catalog)
        }
        Answer::Event { catalog, event, message } => {
            match message {
                Some((variant, found)) => describe_variant(variant, Some(found), &mut facts),
                None => {
                    event.variants.iter().for_each(|each| describe_variant(each, None, &mut facts));
                }
            }
            describe_event(event, catalog, &mut facts);
            (&event.reason, catalog)
        }
    };
    format!("{} ({})\n{}", visible(reason), catalog.name, facts.0.concat())
}

fn describe_variant(variant: &Variant, found: Option<&MessageMatch<'_>>, facts: &mut Facts) {
    let kinds: Vec<_> = variant.kinds.iter().map(ToString::to_string).collect();
    let controllers: Vec<_> = variant.controllers.iter().map(ToString::to_string).collect();
    facts.add("variant", &variant.name);
    facts.add(
        "type",
        [format!(
            "{}, from {} about {}",
            variant.event_type,
            controllers.join(" or "),
            kinds.join(" or ")
        )],
    );
    facts.add("fires when", [&variant.trigger]);
    facts.add("gate", &variant.gate);
    facts.add("message", [variant.message.as_deref().unwrap_or("free text")]);
    for param in variant.params.iter().filter(|_| variant.message.is_some()) {
        let value =
            found.and_then(|found| found.values.iter().find(|(name, _)| *name == param.name));
        let value = value.map(|(_, value)| format!(" = {value}")).unwrap_or_default();
        let meaning =
            param.description.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
        facts.add(
            "parameter",
            [format!("{}{value} ({}{meaning})", param.name, param.value_type.as_str())],
        );
    }
    facts.add("source", &variant.sources);
}

fn describe_event(event: &Event, catalog: &Catalog, facts: &mut Facts) {
    facts.add("condition", &event.condition);
    facts.add("since", &event.since);
    facts.add("deprecated", &event.deprecated);
    for alert in catalog.alerts_on(&event.reason) {
        facts.add(
            "alert",
            [format!("{} ({}), on {}", alert.name, alert.severity, alerts::timing(alert))],
        );
        facts.add("", &alert.description);
    }
    facts.add("watch", [kubectl::watch_reason(&event.reason)]);
}
