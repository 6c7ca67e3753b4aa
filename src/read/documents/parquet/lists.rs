//! Lists and maps as JSON text, put together again from the levels of their columns.

use std::ops::Range;

use super::cell_run::CellRun;
use super::cursor::{ColumnCursor, RUN};
use super::schema::{NodeForm, SchemaNode};
use crate::base::Fault;
use crate::read::documents::failures::{damaged, too_long};
use crate::topology::Limits;
use crate::tuple::{Kind, Span};
use crate::write::write_json_value;

pub struct ListCursor<'a> {
    pub run: CellRun,
    pub list: &'a SchemaNode,
    /// One for each of the list's leaves.
    pub leaves: Vec<ColumnCursor>,
    pub limits: Limits,
}

impl ListCursor<'_> {
    /// Makes sure that the run has an unused cell, and says whether the column had one.
    pub fn fill(&mut self) -> Result<bool, Fault> {
        if !self.run.rest().is_empty() {
            return Ok(true);
        }
        self.run = CellRun::default();
        while self.run.cells.len() < RUN && self.run.text.len() < self.limits.block {
            let Some((defined, _)) = self.levels(self.list)? else { break };
            let start = self.run.text.len();
            self.write(self.list)?;
            let end = if defined < self.list.defined { start } else { self.run.text.len() };
            self.run.cells.push(Span::new(start, end));
            self.run.longest = self.run.longest.max(end - start);
        }
        Ok(!self.run.cells.is_empty())
    }

    fn cursors(&self, node: &SchemaNode) -> Range<usize> {
        node.leaves.start - self.list.leaves.start..node.leaves.end - self.list.leaves.start
    }

    /// The definition and repetition levels of the node's next value.
    fn levels(&mut self, node: &SchemaNode) -> Result<Option<(i16, i16)>, Fault> {
        let first = self.cursors(node).start;
        let Some(leaf) = self.leaves.get_mut(first) else { return Ok(None) };
        let has_more = leaf.fill()?;
        let at = leaf.run.used;
        Ok(has_more.then(|| (leaf.levels.defined[at], leaf.levels.repeated[at])))
    }

    fn write(&mut self, node: &SchemaNode) -> Result<(), Fault> {
        let (defined, _) = self.levels(node)?.ok_or_else(uneven)?;
        if self.run.text.len() > self.limits.block + self.limits.record {
            return Err(too_long(self.limits.record));
        }
        match &node.form {
            _ if defined < node.defined => self.pass(node, b"null"),
            NodeForm::Value => self.value(node, false),
            NodeForm::Struct(fields) => {
                for (index, (name, field)) in fields.iter().enumerate() {
                    self.run.text.push(if index == 0 { b'{' } else { b',' });
                    write_string(name.as_bytes(), &mut self.run.text);
                    self.run.text.push(b':');
                    self.write(field)?;
                }
                self.run.text.push(b'}');
                Ok(())
            }
            NodeForm::Items { repeated, key, item } => {
                let brackets = if key.is_some() { b"{}" } else { b"[]" };
                if defined == node.defined {
                    return self.pass(node, brackets);
                }
                let mut before = brackets[0];
                while before != b',' || self.levels(node)?.is_some_and(|next| next.1 == *repeated) {
                    self.run.text.push(std::mem::replace(&mut before, b','));
                    if let Some(key) = key {
                        self.levels(key)?.ok_or_else(uneven)?;
                        self.value(key, true)?;
                        self.run.text.push(b':');
                    }
                    self.write(item)?;
                }
                self.run.text.push(brackets[1]);
                Ok(())
            }
        }
    }

    /// Writes the next cell of a leaf, which has been filled.
    fn value(&mut self, node: &SchemaNode, is_key: bool) -> Result<(), Fault> {
        let first = self.cursors(node).start;
        let ColumnCursor { run, is_bare, .. } = &self.leaves[first];
        let cell = run.rest()[0].json(*is_bare && !is_key);
        write_json_value(Kind::Text, cell, &run.text, &mut self.run.text);
        self.pass(node, b"")
    }

    /// Writes `text` for a value that takes one cell of each of the node's leaves.
    fn pass(&mut self, node: &SchemaNode, text: &[u8]) -> Result<(), Fault> {
        let cursors = self.cursors(node);
        for leaf in &mut self.leaves[cursors] {
            leaf.fill()?.then_some(()).ok_or_else(uneven)?;
            leaf.run.used += 1;
        }
        self.run.text.extend_from_slice(text);
        Ok(())
    }
}

fn write_string(text: &[u8], out: &mut Vec<u8>) {
    write_json_value(Kind::Text, Span::new(0, text.len()), text, out);
}

fn uneven() -> Fault {
    damaged("the parts of a list differ in length")
}
