//! EPUB books: the pages of the spine, in order.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use super::markup::{LARGEST_PAGE, strip_xhtml};

use super::failures::{damaged, too_large};
use super::format::FileFormat;
use super::package::{Package, resolve};
use super::paragraphs::Paragraphs;
use crate::base::{Cause, Fault, excerpt};
use crate::read::extraction::Extraction;
use crate::read::read_failure;

pub struct Epub;

const ENCRYPTION: &str = "META-INF/encryption.xml";

impl FileFormat<Package> for Epub {
    fn recognises(&self, package: &Package) -> bool {
        package.media_type() == "application/epub+zip"
    }

    fn read(&self, mut package: Package, out: &mut Extraction) -> Result<(), Fault> {
        let pages = spine(&mut package)?;
        // Books that anyone may read have encrypted fonts, so only the pages matter.
        let mut encrypted = HashSet::new();
        if package.has(ENCRYPTION) {
            package.list(ENCRYPTION, |_, tag| {
                encrypted.extend(tag.get("URI").map(|url| resolve("", &url)));
            })?;
        }
        if pages.iter().any(|page| encrypted.contains(page)) {
            return Err(
                Cause::bad("it is locked against copying; ask for a copy that is not").into()
            );
        }
        Paragraphs::send(out, |text| {
            pages.iter().try_for_each(|page| strip_xhtml(&read_page(&mut package, page)?, text))
        })
    }
}

fn spine(package: &mut Package) -> Result<Vec<String>, Fault> {
    let mut root = None;
    package.list("META-INF/container.xml", |_, tag| {
        root = root.take().or(tag.get("full-path").map(|url| resolve("", &url)));
    })?;
    let root = root.ok_or_else(|| damaged("it names no list of pages"))?;
    let (mut items, mut order) = (HashMap::new(), Vec::new());
    package.list(&root, |name, tag| match (name, tag.get("id"), tag.get("href")) {
        ("item", Some(id), Some(url)) => {
            let is_text = tag.get("media-type").is_none_or(|kind| kind.ends_with("ml"));
            items.insert(id.into_owned(), is_text.then(|| resolve(&root, &url)));
        }
        ("itemref", ..) => order.extend(tag.get("idref").map(String::from)),
        _ => {}
    })?;
    // A page that the spine names twice is read once.
    let mut seen = HashSet::new();
    let pages = order
        .iter()
        .filter(|id| seen.insert(*id))
        .filter_map(|id| items.remove(id).ok_or_else(|| damaged("a page is missing")).transpose());
    pages.collect()
}

fn read_page(package: &mut Package, page: &str) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    let read = package.part(page)?.take(LARGEST_PAGE as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| read_failure(&error))? > LARGEST_PAGE {
        return Err(too_large(LARGEST_PAGE));
    }
    String::from_utf8(bytes)
        .map_err(|_| damaged(format_args!("its page {} is not UTF-8", excerpt(page.as_bytes()))))
}
