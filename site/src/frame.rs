//! What is done to mdBook's files afterwards.
//!
//! mdBook's time grows with the square of its chapters, so a reason's page is not one. It is put
//! into the frame of its controller's list of reasons, and that list is what search has indexed.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::rc::Rc;

use evcat_core::Error;
use evcat_core::text::{one_line, xml_escaped};

/// By their paths from the root.
pub type Files = BTreeMap<String, File>;

pub enum File {
    Bytes(Vec<u8>),
    Framed { frame: Rc<Frame>, title: String, main: String },
}

/// A page without its title and its content.
pub struct Frame([String; 3]);

impl Frame {
    pub fn of(address: &str, files: &Files) -> Result<Rc<Self>, Error> {
        let cut = |page: &str| {
            let (start, rest) = page.split_once("<title>")?;
            let (middle, rest) = rest.split_once("</title>")?.1.split_once("<main>")?;
            Some(Self([start, middle, rest.rsplit_once("</main>")?.1].map(str::to_owned)))
        };
        let frame = files.get(address).and_then(File::text).and_then(cut);
        frame
            .map(Rc::new)
            .ok_or_else(|| Error::usage(format!("mdBook gave {address} no title or content")))
    }
}

impl File {
    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::Framed { frame, title, main } => {
                let ([start, middle, end], title) = (&frame.0, xml_escaped(&one_line(title)));
                let page = format!(
                    "{start}<title>{title}</title>{middle}<main><div class=\"evcat\">{main}</div></main>{end}"
                );
                out.write_all(page.as_bytes())
            }
        }
    }

    fn text(&self) -> Option<&str> {
        if let Self::Bytes(bytes) = self { str::from_utf8(bytes).ok() } else { None }
    }
}

impl From<String> for File {
    fn from(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }
}

pub fn edit(files: &mut Files, address: &str, change: impl FnOnce(&str) -> String) {
    let changed = files.get(address).and_then(File::text).map(change);
    files.extend(changed.map(|text| (address.to_owned(), text.into())));
}

pub fn point_search_at_reasons(files: &mut Files) {
    edit(files, "searchindex.js", |index| {
        // The addresses come first, and no text of a page is among them.
        let (addresses, rest) = index.split_at(index.find("\"index\":").unwrap_or(0));
        let pointed = addresses.split('"').map(|address| {
            match address.split_once("/reasons/index.html#of-") {
                Some((catalog, reason)) => format!("{catalog}/reasons/{reason}.html"),
                None => address.to_owned(),
            }
        });
        pointed.collect::<Vec<_>>().join("\"") + rest
    });
    // mdBook shows a result's headings as HTML.
    edit(files, "searcher.js", |script| {
        script.replace("+ result.doc.breadcrumbs", "+ escapeHTML(result.doc.breadcrumbs)")
    });
}
