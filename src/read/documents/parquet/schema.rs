//! A file's tree of fields as the columns of a table.
//!
//! As in JSON, the fields of a struct are columns whose names are joined by dots, and a list is one
//! column. So is a map, whose keys only the data tells.

use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::{SchemaDescriptor, Type};

use crate::base::{Cause, Fault};

const DEEPEST: usize = 64;

#[derive(Clone)]
pub struct TableColumn {
    pub name: String,
    pub source: ColumnSource,
}

#[derive(Clone)]
pub enum ColumnSource {
    /// The file's column of this number.
    Leaf(usize),
    List(SchemaNode),
    /// The same value in every row.
    Folder(String),
}

/// A part of a value that repeats.
#[derive(Clone)]
pub struct SchemaNode {
    /// The definition level below which it is null.
    pub defined: i16,
    /// The file's columns that it is made of.
    pub leaves: Range<usize>,
    pub form: NodeForm,
}

#[derive(Clone)]
pub enum NodeForm {
    Value,
    Struct(Vec<(String, SchemaNode)>),
    /// `repeated` is the repetition level of each item but the first. A map's items have a `key`.
    Items {
        repeated: i16,
        key: Option<Box<SchemaNode>>,
        item: Box<SchemaNode>,
    },
}

/// Definition and repetition levels so far, and the depth in the tree.
#[derive(Clone, Copy, Default)]
struct Levels {
    defined: i16,
    repeated: i16,
    depth: usize,
}

pub fn columns(schema: &SchemaDescriptor) -> Result<Vec<TableColumn>, Fault> {
    let (mut columns, mut walk) = (Vec::new(), SchemaWalk { next_leaf: 0 });
    for field in schema.root_schema().get_fields() {
        flatten(field.name().to_owned(), walk.field(field, Levels::default())?, &mut columns);
    }
    Ok(columns)
}

fn flatten(name: String, node: SchemaNode, columns: &mut Vec<TableColumn>) {
    let source = match node.form {
        _ if node.leaves.is_empty() => return,
        NodeForm::Value => ColumnSource::Leaf(node.leaves.start),
        NodeForm::Items { .. } => ColumnSource::List(node),
        NodeForm::Struct(fields) => {
            return fields.into_iter().for_each(|(inner, node)| {
                flatten(format!("{name}.{inner}"), node, columns);
            });
        }
    };
    columns.push(TableColumn { name, source });
}

/// Numbers the leaves in the order of the file.
struct SchemaWalk {
    next_leaf: usize,
}

impl SchemaWalk {
    fn field(&mut self, field: &Type, outer: Levels) -> Result<SchemaNode, Fault> {
        if outer.depth == DEEPEST {
            return Err(Cause::bad(format!("its fields nest more than {DEEPEST} deep")).into());
        }
        let levels = Levels { depth: outer.depth + 1, ..outer };
        match field.get_basic_info().repetition() {
            Repetition::REQUIRED => self.content(field, levels),
            Repetition::OPTIONAL => {
                self.content(field, Levels { defined: levels.defined + 1, ..levels })
            }
            Repetition::REPEATED => {
                self.items(levels, |walk, inner| Ok((None, walk.content(field, inner)?)))
            }
        }
    }

    /// One value of the field, which is known to be there.
    fn content(&mut self, field: &Type, levels: Levels) -> Result<SchemaNode, Fault> {
        let first = self.next_leaf;
        let form = if field.is_primitive() {
            self.next_leaf += 1;
            NodeForm::Value
        } else if let Some(list) = self.list_or_map(field, levels)? {
            return Ok(list);
        } else {
            let inner = field.get_fields().iter();
            let inner =
                inner.map(|inner| Ok((inner.name().to_owned(), self.field(inner, levels)?)));
            let mut inner = inner.collect::<Result<Vec<_>, Fault>>()?;
            inner.retain(|(_, node)| !node.leaves.is_empty());
            NodeForm::Struct(inner)
        };
        Ok(SchemaNode { defined: levels.defined, leaves: first..self.next_leaf, form })
    }

    fn list_or_map(&mut self, group: &Type, levels: Levels) -> Result<Option<SchemaNode>, Fault> {
        use ConvertedType::{LIST, MAP, MAP_KEY_VALUE};
        let (kind, [entry]) = (group.get_basic_info().converted_type(), group.get_fields()) else {
            return Ok(None);
        };
        if !matches!(kind, LIST | MAP | MAP_KEY_VALUE)
            || entry.get_basic_info().repetition() != Repetition::REPEATED
        {
            return Ok(None);
        }
        // Early writers had no group around each item, and gave the item itself these names.
        let is_item = entry.name() == "array" || entry.name() == format!("{}_tuple", group.name());
        let parts = if entry.is_group() { entry.get_fields() } else { &[] };
        let list = self.items(levels, |walk, inner| match parts {
            [key, value] if kind != LIST && key.is_primitive() => {
                Ok((Some(walk.field(key, inner)?), walk.field(value, inner)?))
            }
            [item] if !is_item => Ok((None, walk.field(item, inner)?)),
            _ => Ok((None, walk.content(entry, inner)?)),
        });
        list.map(Some)
    }

    /// A list, whose `entry` gives its key and its item.
    fn items(
        &mut self,
        levels: Levels,
        entry: impl FnOnce(&mut Self, Levels) -> Result<(Option<SchemaNode>, SchemaNode), Fault>,
    ) -> Result<SchemaNode, Fault> {
        let (first, Levels { defined, repeated, .. }) = (self.next_leaf, levels);
        let inner = Levels { defined: defined + 1, repeated: repeated + 1, ..levels };
        let (key, item) = entry(self, inner)?;
        let (key, item) = (key.map(Box::new), Box::new(item));
        let form = NodeForm::Items { repeated: inner.repeated, key, item };
        Ok(SchemaNode { defined, leaves: first..self.next_leaf, form })
    }
}
