//! Runs mdBook, which gives the pages their sidebar, outline, search, themes and copy buttons.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use evcat_codegen::emit::prose::is_safe_url;
use evcat_core::project::Project;
use evcat_core::text::one_line;
use evcat_core::{Error, paths};
use mdbook_driver::MDBook;
use mdbook_driver::book::{Book, BookItem, Chapter, SectionNumber};
use mdbook_driver::config::Config;
use serde_json::json;

use crate::frame::{File, Files};

const ASSETS: [(&str, &str); 4] = [
    ("evcat.css", include_str!("../assets/evcat.css")),
    ("evcat.js", include_str!("../assets/evcat.js")),
    ("lookup.js", include_str!("../assets/lookup.js")),
    ("theme/favicon.svg", include_str!("../assets/favicon.svg")),
];

/// Addresses that mdBook uses itself.
pub const RESERVED: [&str; 2] = ["404.html", "toc.html"];

/// A line of the sidebar.
pub enum Entry {
    Part(String),
    Page(Page),
}

pub struct Page {
    pub title: String,
    /// From the root, ending in `.html`.
    pub address: String,
    pub markdown: String,
    pub is_searched: bool,
    pub children: Vec<Page>,
}

impl Page {
    pub fn generated(title: &str, address: String, html: &str) -> Self {
        let markdown = format!("<div class=\"evcat\">{html}</div>\n");
        Self { title: one_line(title), address, markdown, is_searched: true, children: Vec::new() }
    }

    pub fn is_page(address: &str) -> bool {
        Path::new(address).extension().is_some_and(|end| end == "html")
            && !RESERVED.contains(&address)
    }

    fn source_path(&self) -> String {
        format!("{}.md", self.address.strip_suffix(".html").unwrap_or(&self.address))
    }

    fn into_chapter(
        self,
        number: &[u32],
        parents: &[String],
        unsearched: &mut Vec<String>,
    ) -> BookItem {
        let path = self.source_path();
        unsearched.extend((!self.is_searched).then(|| path.clone()));
        let mut chapter = Chapter::new(&self.title, self.markdown, path, parents.to_vec());
        let lineage = [parents, &[self.title]].concat();
        let nested = |(index, child): (u32, Self)| {
            child.into_chapter(&[number, &[index]].concat(), &lineage, unsearched)
        };
        chapter.sub_items = (1..).zip(self.children).map(nested).collect();
        chapter.number = Some(SectionNumber::new(number));
        chapter.into()
    }
}

pub fn render(title: &str, project: &Project, entries: Vec<Entry>) -> Result<Files, Error> {
    let mut unsearched = Vec::new();
    let item = |(number, entry)| match entry {
        Entry::Part(title) => BookItem::PartTitle(title),
        Entry::Page(page) => page.into_chapter(&[number], &[], &mut unsearched),
    };
    let items = (1..).zip(entries).map(item).collect();
    let failure =
        |error: &dyn std::fmt::Display| Error::usage(format!("cannot build the site: {error:#}"));
    let stage = tempfile::tempdir().map_err(|error| failure(&error))?;
    let config = config(title, project, &unsearched);
    run(stage.path(), config, Book::new_with_items(items)).map_err(|error| failure(&error))
}

fn run(
    stage: &Path,
    config: serde_json::Value,
    book: Book,
) -> mdbook_driver::errors::Result<Files> {
    for (path, text) in ASSETS.into_iter().chain([("src/SUMMARY.md", "")]) {
        fs::create_dir_all(paths::folder_of(&stage.join(path)))?;
        fs::write(stage.join(path), text)?;
    }
    let mut driver = MDBook::load_with_config(stage, serde_json::from_value::<Config>(config)?)?;
    driver.book = book;
    driver.build()?;
    let (built, mut files) = (driver.build_dir_for("html"), Files::new());
    for entry in walkdir::WalkDir::new(&built) {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(
                paths::with_slashes(path.strip_prefix(&built)?),
                File::Bytes(fs::read(&path)?),
            );
        }
    }
    Ok(files)
}

fn config(title: &str, project: &Project, unsearched: &[String]) -> serde_json::Value {
    let unsearched: BTreeMap<_, _> =
        unsearched.iter().map(|path| (path, json!({"enable": false}))).collect();
    let mut html = json!({
        "additional-css": ["evcat.css"],
        "additional-js": ["evcat.js", "lookup.js"],
        "smart-punctuation": false,
        "no-section-label": true,
        "hash-files": false,
        "fold": {"enable": true, "level": 0},
        "print": {"enable": false},
        // Running code would send it to another host.
        "playground": {"runnable": false},
        "search": {"use-boolean-and": true, "chapter": unsearched},
    });
    match project.settings.site.url.as_deref().filter(|url| is_safe_url(url)) {
        Some(url) => html["site-url"] = json!(path_of(url)),
        // The page for a wrong address finds its styles only if it knows where the site is.
        None => html["input-404"] = json!(""),
    }
    if let Some(repository) =
        project.settings.site.repository.as_deref().filter(|url| is_safe_url(url))
    {
        html["git-repository-url"] = json!(repository);
        html["git-repository-icon"] = json!("fas-code-branch");
    }
    // A preprocessor would read `{{#include}}` in a catalog's text as an order.
    json!({"book": {"title": one_line(title)}, "build": {"use-default-preprocessors": false}, "output": {"html": html}})
}

fn path_of(url: &str) -> String {
    let after_host =
        url.split_once("://").map_or(url, |(_, rest)| rest.find('/').map_or("", |at| &rest[at..]));
    format!("{}/", after_host.trim_end_matches('/'))
}
