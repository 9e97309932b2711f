//! Builds a static docs site from evcat catalogs, on mdBook.
//!
//! This is the library behind `evcat site`. evcat pins its exact version, and nothing in it is
//! public API.

#![doc(hidden)]
#![allow(missing_docs)]

mod book;
mod controller;
mod folder;
mod frame;
mod handwritten;
mod html;
mod links;
mod overview;
mod reason;
mod routes;

use std::path::Path;
use std::sync::Arc;

use evcat_core::Error;
use evcat_core::diagnostic::Diagnostics;
use evcat_core::project::Project;

use book::{Entry, Page};
use controller::Controller;
use handwritten::Handwritten;
use links::Links;

pub struct Built {
    pub pages: usize,
    pub warnings: Diagnostics,
}

/// Writes the site into `out`.
pub fn build(project: &Project, out: &Path) -> Result<Built, Error> {
    let catalogs = &project.catalogs;
    let folder = folder::Folder::open(out)?;
    let mut links = Links::new(project)?;
    let mut handwritten = Handwritten::read(project, out, &mut links)?;
    let links = Arc::new(links);
    let controllers: Vec<_> =
        catalogs.iter().map(|catalog| Controller::new(catalog, project, &links)).collect();

    let title = project.settings.site.title.as_deref().unwrap_or("Kubernetes events");
    let mut entries = overview::pages(catalogs, title, handwritten.has_home(), &links)?;
    entries.push(Entry::Part("Controllers".to_owned()));
    for controller in &controllers {
        entries.push(Entry::Page(controller.chapter()?));
    }
    let entries = handwritten.around(entries)?;

    let mut files = book::render(title, project, entries)?;
    for controller in &controllers {
        controller.finish(&mut files)?;
    }
    frame::point_search_at_reasons(&mut files);
    files.insert("lookup-data.js".to_owned(), overview::lookup_data(catalogs).into());
    handwritten.add_assets(&mut files)?;
    folder.replace_with(&files)?;
    let pages = files.keys().filter(|path| Page::is_page(path)).count();
    Ok(Built { pages, warnings: project.excuses().applied_to(handwritten.warnings) })
}
