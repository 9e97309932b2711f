//! Links that were written for files in a repository, as links that work on the site.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use evcat_codegen::emit::prose::is_safe_url;
use evcat_core::model::Target;
use evcat_core::project::Project;
use evcat_core::text::percent_encoded;
use evcat_core::{Error, paths};

use crate::routes;

pub struct Links {
    /// Files that the site has, with their addresses from its root.
    published: HashMap<PathBuf, String>,
    /// For each catalog, the folders that its links may start from.
    link_bases: HashMap<String, Vec<PathBuf>>,
    /// For each catalog, the folders that its `source` files may be in.
    source_bases: HashMap<String, Vec<PathBuf>>,
    checkout: PathBuf,
    /// What goes before a path in the repository.
    file_url: Option<String>,
}

impl Links {
    pub fn new(project: &Project) -> Result<Self, Error> {
        let root = paths::absolute(&project.settings.root);
        let checkout = paths::checkout_of(&root).unwrap_or(&root);
        let repository = project.settings.site.repository.as_deref().filter(|url| is_safe_url(url));
        let mut links = Self {
            published: HashMap::new(),
            link_bases: HashMap::new(),
            source_bases: HashMap::new(),
            checkout: checkout.to_owned(),
            file_url: repository.map(file_url),
        };
        let destinations = project.settings.outputs.destinations(&[])?;
        for catalog in &project.catalogs {
            let pages = destinations.iter().filter(|each| each.target == Target::Markdown);
            let pages: Vec<_> =
                pages.map(|each| paths::absolute(&each.path(&catalog.name))).collect();
            let own = paths::absolute(Path::new(catalog.file()));
            let bases = pages.iter().chain([&own]).map(|file| paths::folder_of(file).to_owned());
            links.link_bases.insert(catalog.name.to_string(), bases.collect());
            links
                .published
                .extend(pages.into_iter().map(|page| (page, routes::controller(&catalog.name))));

            let roots = project.settings.scan.roots_of(&catalog.name);
            let roots = roots.into_iter().flat_map(|roots| roots.folders.clone());
            links
                .source_bases
                .insert(catalog.name.to_string(), roots.chain([root.clone()]).collect());
        }
        Ok(links)
    }

    pub fn publish(&mut self, file: PathBuf, address: String) {
        self.published.insert(file, address);
    }

    /// Where a link in a catalog leads from `page`. `None` if it would be dead, or could run a script.
    pub fn in_catalog(&self, url: &str, catalog: &str, page: &str) -> Option<String> {
        if url.starts_with('#') {
            return Some(format!(
                "{}{}{url}",
                routes::root_from(page),
                routes::controller(catalog)
            ));
        }
        self.link_bases.get(catalog)?.iter().find_map(|base| self.follow(url, base, page))
    }

    /// Where a link in a file in the folder `base` leads from `page`.
    pub fn follow(&self, url: &str, base: &Path, page: &str) -> Option<String> {
        let (path, rest) = url.split_at(url.find(['#', '?']).unwrap_or(url.len()));
        if path.is_empty() || path.starts_with('/') || path.contains(':') {
            return is_safe_url(url).then(|| url.to_owned());
        }
        let file = paths::absolute(&paths::resolve(base, &decoded(path)));
        let forms = [
            file.clone(),
            file.with_extension("md"),
            file.join("index.md"),
            file.join("README.md"),
        ];
        match forms.iter().find_map(|form| self.published.get(form)) {
            Some(address) => Some(format!("{}{address}{rest}", routes::root_from(page))),
            None => Some(self.in_repository(&file).filter(|_| file.exists())? + rest),
        }
    }

    /// The address of a `source` file, if the project names its repository.
    pub fn source(&self, file: &str, catalog: &str) -> Option<String> {
        let bases = self.source_bases.get(catalog)?;
        let candidates = || bases.iter().map(|base| paths::absolute(&paths::resolve(base, file)));
        self.in_repository(
            &candidates().find(|path| path.exists()).or_else(|| candidates().next())?,
        )
    }

    fn in_repository(&self, file: &Path) -> Option<String> {
        Some(format!(
            "{}/{}",
            self.file_url.as_ref()?,
            encoded(file.strip_prefix(&self.checkout).ok()?)
        ))
    }
}

pub fn decoded(address: &str) -> String {
    percent_encoding::percent_decode_str(address).decode_utf8_lossy().into_owned()
}

pub fn encoded(path: &Path) -> String {
    let parts = path.iter().map(|part| percent_encoded(&part.to_string_lossy()));
    parts.collect::<Vec<_>>().join("/")
}

/// An address that names a branch already is taken as it is. The other form suits GitHub and GitLab.
fn file_url(repository: &str) -> String {
    let repository = repository.trim_end_matches('/').trim_end_matches(".git");
    let names_branch =
        ["/blob/", "/tree/", "/src/branch/"].iter().any(|part| repository.contains(part));
    if names_branch { repository.to_owned() } else { format!("{repository}/blob/HEAD") }
}
