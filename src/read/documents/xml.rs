//! Walks XML in bounded memory. No entity that a document declares is expanded, and nothing is
//! fetched.
//!
//! Names are compared without their prefixes, which writers are free to choose.

use std::borrow::Cow;
use std::io::{BufReader, Read};

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::name::QName;
use quick_xml::{Error, Reader, XmlVersion};

use super::failures::{damaged, too_long};
use crate::base::{Cause, Fault, excerpt};
use crate::read::read_failure;

const DEEPEST: usize = 1000;
const BUFFER: usize = 32 << 10;

pub enum XmlNode<'a> {
    /// An element's name, and its start tag.
    Start(&'a str, Tag<'a>),
    End(&'a str),
    Text(&'a str),
}

/// What a visitor wants after a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    Next,
    /// Nothing more of the element that has just started, not even its end.
    Skip,
}

pub struct Tag<'a>(&'a BytesStart<'a>);

impl<'a> Tag<'a> {
    pub fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        self.find(|key| key.local_name().into_inner() == name)
    }

    /// The `r:id` by which it names another part. It may have an `id` of its own too.
    pub fn relationship(&self) -> Option<Cow<'a, str>> {
        self.find(|key| key.prefix().is_some() && key.local_name().into_inner() == "id")
    }

    pub fn full_name(&self) -> &'a str {
        self.0.name().0
    }

    fn find(&self, is_wanted: impl Fn(QName) -> bool) -> Option<Cow<'a, str>> {
        let mut attributes = self.0.attributes();
        let found = attributes.with_checks(false).flatten().find(|found| is_wanted(found.key))?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value))
    }
}

/// Shows `visit` each node of UTF-8 `source`. No tag or text may be longer than `limit`.
pub fn walk(
    source: impl Read,
    limit: usize,
    mut visit: impl FnMut(XmlNode) -> Result<Visit, Fault>,
) -> Result<(), Fault> {
    let mut reader = Reader::from_reader(BufReader::with_capacity(BUFFER, source.take(0)));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut character) = (Vec::new(), [0; 4]);
    // The length of each open element's name, all of which the library keeps.
    let (mut open, mut kept) = (Vec::new(), 0);
    let mut skipped_from = None;
    loop {
        buffer.clear();
        reader.get_mut().get_mut().set_limit((limit.saturating_sub(kept) + 2 * BUFFER) as u64);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().get_ref().limit() == 0 || kept > limit.max(BUFFER) {
            return Err(too_long(limit));
        }
        let event = event.map_err(xml_failure)?;
        let node = match &event {
            Event::Start(_) if open.len() == DEEPEST => {
                return Err(damaged(format_args!("its XML nests more than {DEEPEST} deep")));
            }
            Event::Start(tag) => {
                open.push(tag.name().0.len());
                kept += tag.name().0.len();
                XmlNode::Start(tag.local_name().into_inner(), Tag(tag))
            }
            Event::End(tag) => {
                kept -= open.pop().unwrap_or_default();
                if skipped_from.take_if(|depth| *depth > open.len()).is_some() {
                    continue;
                }
                XmlNode::End(tag.local_name().into_inner())
            }
            Event::Text(text) => XmlNode::Text(text),
            Event::CData(text) => XmlNode::Text(text),
            Event::GeneralRef(entity) => XmlNode::Text(resolve(entity, &mut character)?),
            Event::Eof if open.is_empty() => return Ok(()),
            Event::Eof => return Err(damaged("its XML is cut short")),
            _ => continue,
        };
        if skipped_from.is_none() && visit(node)? == Visit::Skip {
            skipped_from = Some(open.len());
        }
    }
}

fn resolve<'a>(entity: &BytesRef, buffer: &'a mut [u8; 4]) -> Result<&'a str, Fault> {
    if let Some(character) = entity.resolve_char_ref().map_err(xml_failure)? {
        return Ok(character.encode_utf8(buffer));
    }
    resolve_xml_entity(entity).ok_or_else(|| {
        Cause::bad(format!(
            "its XML uses the entity {}, and entities are not expanded; open it and save it again",
            excerpt(entity.as_bytes())
        ))
        .into()
    })
}

fn xml_failure(error: Error) -> Fault {
    match error {
        Error::Io(error) => read_failure(&error).into(),
        other => damaged(format_args!("{:.200}", other.to_string())),
    }
}
