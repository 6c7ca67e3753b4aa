//! A zip file whose members are the parts of one document, and how those parts name each other.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};

use zip::ZipArchive;

use super::failures::{damaged, zip_failure};
use super::xml::{self, Tag, Visit, XmlNode};

use crate::base::{Fault, excerpt};
use crate::read::allowance::Allowance;
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;
use crate::read::{Decoding, read_failure};

const CONTENT_TYPES: &str = "[Content_Types].xml";
/// The parts that an Office file, an OpenDocument and an epub have, and no ordinary archive.
const PART_LISTS: [&str; 3] = ["_rels/.rels", "META-INF/manifest.xml", "META-INF/container.xml"];
/// The most bytes that may be kept from a part that lists other parts or styles.
const LONGEST_LIST: usize = 32 << 20;

pub type ZipFile = ZipArchive<BufReader<File>>;

pub struct Package {
    zip: ZipFile,
    allowance: Allowance,
    limit: usize,
    /// Empty for a zip file that is no document.
    media_type: String,
    /// In Microsoft's formats, the part that leads to all the others.
    main_part: String,
}

/// A link from one part of an Office file to another.
pub struct Relationship {
    /// The last word of its type, such as `footnotes`.
    pub kind: String,
    pub part: String,
}

impl Package {
    pub fn open(zip: ZipFile, out: &Extraction) -> Result<Self, Fault> {
        let (allowance, limit) = (out.allowance.clone(), out.run.limits.record);
        let (media_type, main_part) = Default::default();
        let mut package = Self { zip, allowance, limit, media_type, main_part };
        if package.zip.index_for_name("mimetype").is_some() {
            let mut stated = Vec::new();
            let read = package.part("mimetype")?.take(200).read_to_end(&mut stated);
            read.map_err(|error| read_failure(&error))?;
            package.media_type = String::from_utf8_lossy(stated.trim_ascii()).into_owned();
        } else if package.has(CONTENT_TYPES) {
            package.find_main_part()?;
        } else if PART_LISTS.iter().any(|part| package.has(part)) {
            // Read as an archive, it would give the words of its XML.
            return Err(damaged("the part that names its format is missing"));
        }
        Ok(package)
    }

    fn find_main_part(&mut self) -> Result<(), Fault> {
        let mut links = self.relationships("")?.into_values();
        let main = links.find(|link| link.kind == "officeDocument").map(|link| link.part);
        let main = main.unwrap_or_default();
        let (mut by_name, mut by_extension) = (None, None);
        self.list(CONTENT_TYPES, |name, tag| match name {
            "Override" if tag.get("PartName").is_some_and(|part| is_same(&part, &main)) => {
                by_name = tag.get("ContentType").map(String::from);
            }
            "Default" if tag.get("Extension").is_some_and(|end| main.ends_with(&*end)) => {
                by_extension = tag.get("ContentType").map(String::from);
            }
            _ => {}
        })?;
        let stated = by_name.or(by_extension).filter(|found| found.starts_with("application/vnd."));
        self.media_type = stated.unwrap_or("application/vnd.openxmlformats-package".to_owned());
        self.main_part = main;
        Ok(())
    }

    pub fn into_zip(self) -> ZipFile {
        self.zip
    }

    pub fn media_type(&self) -> &str {
        &self.media_type
    }

    /// Whether it is an Office file in XML whose type has one of these names.
    pub fn is_office(&self, names: [&str; 2]) -> bool {
        self.media_type.ends_with("+xml") && names.iter().any(|name| self.media_type.contains(name))
    }

    pub fn main_part(&self) -> String {
        self.main_part.clone()
    }

    pub fn has(&self, part: &str) -> bool {
        self.index_of(part).is_some()
    }

    fn index_of(&self, part: &str) -> Option<usize> {
        self.zip.index_for_name(part).or_else(|| {
            self.zip.file_names().position(|other| other.is_ok_and(|other| is_same(&other, part)))
        })
    }

    /// A part's text as UTF-8.
    pub fn part(&mut self, name: &str) -> Result<Box<dyn Read + '_>, Fault> {
        let index = self.index_of(name);
        let missing = || damaged(format_args!("its part {} is missing", excerpt(name.as_bytes())));
        let entry = self.zip.by_index(index.ok_or_else(missing)?).map_err(zip_failure)?;
        // So that a list which names one small part over and over comes to an end too.
        self.allowance.spend(4096)?;
        let size = entry.size();
        let stream = ByteStream::new(self.allowance.meter(entry), Some(size))?;
        Ok(Decoding::default().utf8(stream).0)
    }

    pub fn walk(
        &mut self,
        part: &str,
        visit: impl FnMut(XmlNode) -> Result<Visit, Fault>,
    ) -> Result<(), Fault> {
        let limit = self.limit;
        xml::walk(self.part(part)?, limit, visit)
    }

    /// Shows `visit` each start tag of a part that is a list. The part's size is limited, so
    /// `visit` may keep what it likes.
    pub fn list(&mut self, part: &str, mut visit: impl FnMut(&str, Tag)) -> Result<(), Fault> {
        let limit = self.limit;
        xml::walk(self.part(part)?.take(LONGEST_LIST as u64), limit, |node| {
            if let XmlNode::Start(name, tag) = node {
                visit(name, tag);
            }
            Ok(Visit::Next)
        })
    }

    /// The links from `part`, by their ids.
    pub fn relationships(&mut self, part: &str) -> Result<HashMap<String, Relationship>, Fault> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let (list, mut links) = (format!("{folder}_rels/{name}.rels"), HashMap::new());
        if !self.has(&list) {
            return Ok(links);
        }
        self.list(&list, |_, tag| {
            if let [Some(id), Some(kind), Some(target)] =
                ["Id", "Type", "Target"].map(|name| tag.get(name))
            {
                let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
                links.insert(id.into_owned(), Relationship { kind, part: resolve(part, &target) });
            }
        })?;
        Ok(links)
    }
}

/// Part names ignore case, and some writers use Windows' separator.
fn is_same(one: &str, other: &str) -> bool {
    let folded = |byte: u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    let [one, other] = [one, other].map(|name| name.trim_start_matches('/').bytes().map(folded));
    one.eq(other)
}

/// The part that a relative URL in the part `from` leads to.
pub fn resolve(from: &str, url: &str) -> String {
    let mut path: Vec<&str> = from.split('/').filter(|_| !url.starts_with('/')).collect();
    path.pop();
    let url = percent_decoded(url);
    for step in url.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

fn percent_decoded(url: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), url);
    while let Some((before, after)) = rest.split_once('%') {
        let byte = after.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.extend(before.bytes().chain([byte.unwrap_or(b'%')]));
        rest = if byte.is_some() { &after[2..] } else { after };
    }
    String::from_utf8_lossy(&bytes).into_owned() + rest
}
