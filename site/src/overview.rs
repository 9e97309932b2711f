//! The pages about all controllers: the paste box, the index of reasons, and shared groups.

use std::collections::BTreeMap;
use std::sync::Arc;

use evcat_codegen::emit::prose;
use evcat_core::Error;
use evcat_core::model::{Catalog, Event, EventType, Group, Segment, Variant, distinct};
use evcat_core::source::Text;
use serde::Serialize;
use serde_json::json;

use crate::book::{Entry, Page};
use crate::html::Renderer;
use crate::links::Links;
use crate::reason::Summary;
use crate::routes;

/// One shared group: a column for each controller that uses it, and a row for each reason.
#[derive(Serialize)]
struct Shared<'a> {
    name: &'a str,
    titles: Vec<&'a str>,
    rows: Vec<(&'a str, Vec<Use<'a>>)>,
}

#[derive(Serialize)]
struct Use<'a> {
    catalog: &'a str,
    is_emitted: bool,
    why_not: Option<String>,
}

pub fn pages(
    catalogs: &[Catalog],
    title: &str,
    has_home: bool,
    links: &Arc<Links>,
) -> Result<Vec<Entry>, Error> {
    let renderer = Renderer::new(links, "", "index.html");
    let (address, title) =
        if has_home { ("lookup.html", "Look up an event") } else { ("index.html", title) };
    let controllers: Vec<_> = catalogs.iter().map(card).collect();
    let html =
        renderer.render("overview.html", json!({"title": title, "controllers": controllers}))?;
    let mut pages = vec![Page::generated("Look up an event", address.to_owned(), &html)];

    let all = catalogs
        .iter()
        .flat_map(|catalog| catalog.events().map(|event| Summary::new(catalog, event)));
    let mut all: Vec<_> = all.collect();
    all.sort_by_cached_key(|each| each.reason.to_lowercase());
    pages.push(Page::generated(
        "All reasons",
        "all-reasons.html".to_owned(),
        &renderer.render("all-reasons.html", all)?,
    ));

    let shared = shared_groups(catalogs);
    if !shared.is_empty() {
        let html = renderer.render("shared.html", shared)?;
        pages.push(Page::generated("Shared groups", "shared-groups.html".to_owned(), &html));
    }
    // They repeat other pages, which are the better results.
    Ok(pages.into_iter().map(|page| Entry::Page(Page { is_searched: false, ..page })).collect())
}

fn card(catalog: &Catalog) -> serde_json::Value {
    let can_warn = |event: &&Event| {
        event.variants.iter().any(|variant| variant.event_type == EventType::Warning)
    };
    json!({
        "name": catalog.name, "title": catalog.title, "controllers": catalog.controllers,
        "reasons": catalog.events().count(), "warnings": catalog.events().filter(can_warn).count(), "alerts": catalog.alerts.len(),
    })
}

fn shared_groups(catalogs: &[Catalog]) -> Vec<Shared<'_>> {
    let mut users = BTreeMap::<_, Vec<(&Catalog, &Group)>>::new();
    for catalog in catalogs {
        for (group, name) in
            catalog.groups.iter().filter_map(|group| Some((group, group.shared.as_ref()?)))
        {
            users.entry((name.as_str(), &name.span.file.path)).or_default().push((catalog, group));
        }
    }
    users.into_iter().map(|((name, _), users)| shared_group(name, &users)).collect()
}

fn shared_group<'a>(name: &'a str, users: &[(&'a Catalog, &'a Group)]) -> Shared<'a> {
    let reasons_of = |(catalog, group): &(&'a Catalog, &'a Group)| {
        let excepted =
            catalog.never.iter().filter(|never| never.group.as_ref() == Some(&group.name));
        group.events.iter().map(|event| &event.reason).chain(excepted.map(|never| &never.reason))
    };
    let mut catalogs: Vec<_> = users.iter().map(|(catalog, _)| *catalog).collect();
    catalogs.dedup_by_key(|catalog| &catalog.name);
    let row = |reason: &'a Text| {
        let cell = |catalog: &&'a Catalog| Use {
            catalog: &catalog.name,
            is_emitted: catalog.events().any(|event| event.reason == *reason),
            why_not: catalog
                .never
                .iter()
                .find(|never| never.reason == *reason)
                .map(|never| prose::plain(&never.why)),
        };
        (reason.as_str(), catalogs.iter().map(cell).collect())
    };
    let rows = distinct(users.iter().flat_map(reasons_of)).into_iter().map(row).collect();
    Shared { name, titles: catalogs.iter().map(|catalog| catalog.title.as_str()).collect(), rows }
}

/// What the paste box searches: a script, so that it also loads from a folder on disk.
pub fn lookup_data(catalogs: &[Catalog]) -> String {
    let fixed_parts = |variant: &Variant| {
        let parts = variant.template.segments().iter();
        json!(
            parts
                .filter_map(|part| if let Segment::Text(text) = part { Some(text) } else { None })
                .collect::<Vec<_>>()
        )
    };
    let mut entries = Vec::new();
    for catalog in catalogs {
        for event in catalog.events() {
            let hints = event
                .variants
                .iter()
                .flat_map(|variant| variant.kinds.iter().chain(&variant.controllers));
            entries.push(json!({
                "reason": event.reason, "title": catalog.title, "page": routes::reason(&catalog.name, &event.reason),
                "hints": distinct(hints), "messages": event.variants.iter().map(fixed_parts).collect::<Vec<_>>(),
            }));
        }
        entries.extend(catalog.never.iter().map(|never| {
            let page = routes::controller(&catalog.name) + "#reasons-that-never-fire";
            json!({"reason": never.reason, "title": catalog.title, "page": page, "hints": catalog.kinds, "messages": []})
        }));
    }
    format!("window.evcatReasons = {};\n", json!(entries))
}
