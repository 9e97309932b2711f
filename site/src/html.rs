//! The templates, and the filters through which a catalog's text reaches them.

use std::sync::Arc;

use evcat_codegen::emit::address;
use evcat_codegen::emit::markdown::CONVENTIONS;
use evcat_codegen::emit::markdown::escape::without_html_blocks;
use evcat_codegen::emit::prose::{self, Piece};
use evcat_core::Error;
use evcat_core::text::{sentence, visible, xml_escaped};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Serialize;

use crate::links::Links;
use crate::routes;

macro_rules! embedded {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../templates/", $name)))),*]
    };
}

/// Their names end in `.html`, so every value is escaped unless a filter made it.
const TEMPLATES: [(&str, &str); 8] = embedded![
    "parts.html",
    "overview.html",
    "all-reasons.html",
    "shared.html",
    "controller.html",
    "reason-list.html",
    "reason.html",
    "runbook.html"
];

/// Renders the pages of one folder of the site.
pub struct Renderer(Environment<'static>);

impl Renderer {
    /// `page` is any page in that folder, and `catalog` the one whose links its prose has.
    pub fn new(links: &Arc<Links>, catalog: &str, page: &str) -> Self {
        let prose =
            Prose { links: Arc::clone(links), catalog: catalog.to_owned(), page: page.to_owned() };
        let mut templates = Environment::new();
        templates.set_loader(|name| {
            Ok(TEMPLATES.iter().find(|(own, _)| *own == name).map(|(_, text)| (*text).to_owned()))
        });
        let own = prose.clone();
        templates.add_filter("inline", move |text: &str| {
            Value::from_safe_string(own.inline(&prose::pieces(text)))
        });
        let own = prose.clone();
        templates.add_filter("block", move |text: &str| Value::from_safe_string(own.block(text)));
        let own = prose.clone();
        templates.add_filter("address", move |url: &str| own.address(url));
        templates.add_filter("source_address", move |file: &str| {
            prose.links.source(file, &prose.catalog)
        });
        templates.add_filter("plain", prose::plain);
        templates.add_filter("sentence", sentence);
        templates.add_filter("visible", |text: &str| visible(text).into_owned());
        templates.add_filter("slug", address::slug);
        templates.add_filter("reason_name", routes::reason_name);
        templates.add_global("standard_sentences", CONVENTIONS.to_vec());
        templates.add_global("root", routes::root_from(page));
        templates.add_function("controller_page", routes::controller);
        templates.add_function("reason_page", routes::reason);
        templates.add_function("runbook_page", address::runbook_path);
        Self(templates)
    }

    /// The result is one line, which Markdown passes through whole.
    pub fn render(&self, template: &str, page: impl Serialize) -> Result<String, Error> {
        let html = self
            .0
            .get_template(template)
            .and_then(|found| found.render(context! { page => Value::from(Serde(page)) }));
        let html =
            html.map_err(|error| Error::usage(format!("cannot render the site: {error:#}")))?;
        let mut parts = html.split("<pre");
        let first = parts.next().map(tightened).unwrap_or_default();
        Ok(parts.fold(first, |done, part| {
            let (code, rest) = part.split_once("</pre>").unwrap_or((part, ""));
            format!("{done}<pre{}</pre>{}", code.replace('\n', "&#10;"), tightened(rest))
        }))
    }
}

fn tightened(html: &str) -> String {
    html.lines().map(str::trim_start).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

#[derive(Clone)]
struct Prose {
    links: Arc<Links>,
    catalog: String,
    page: String,
}

impl Prose {
    fn address(&self, url: &str) -> Option<String> {
        self.links.in_catalog(url, &self.catalog, &self.page)
    }

    fn inline(&self, pieces: &[Piece]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => xml_escaped(text),
            Piece::Code(code) => format!("<code>{}</code>", xml_escaped(code)),
            Piece::Link { label, url } => match self.address(url) {
                Some(address) => {
                    format!("<a href=\"{}\">{}</a>", xml_escaped(&address), self.inline(label))
                }
                None => self.inline(label),
            },
        };
        pieces.iter().map(piece).collect()
    }

    /// Markdown, with HTML as text. An image is a link, so that viewing asks no other host.
    fn block(&self, markdown: &str) -> String {
        let markdown = without_html_blocks(visible(markdown).into_owned());
        let mut is_linked = Vec::new();
        let events =
            Parser::new_ext(&markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
                Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
                Event::Start(
                    Tag::Link { link_type, dest_url, title, id }
                    | Tag::Image { link_type, dest_url, title, id },
                ) => {
                    let is_mail = link_type == pulldown_cmark::LinkType::Email;
                    let address = if is_mail {
                        Some(dest_url)
                    } else {
                        self.address(&dest_url).map(Into::into)
                    };
                    is_linked.push(address.is_some());
                    Some(Event::Start(Tag::Link { link_type, dest_url: address?, title, id }))
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    is_linked.pop()?.then_some(Event::End(TagEnd::Link))
                }
                event => Some(event),
            });
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events);
        html
    }
}
