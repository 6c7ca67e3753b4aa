//! Gathers each child's input until it is whole.
//!
//! That is one unit's, but messages are too small for a child each: those of one partition are
//! grouped for up to a second.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::blocks::Blocks;
use super::invoke::PipeCommand;
use super::text::InputWriter;
use crate::base::{Fault, Result};
use crate::topology::{Context, Msg};
use crate::tuple::{Batch, Identity, PerUnit, Receipt, Unit, Units};

/// The longest that a message waits for others.
const GROUP_TIME: Duration = Duration::from_secs(1);
/// After this long with no message, the source may be waiting for acks.
const QUIET: Duration = Duration::from_millis(100);

pub enum Gathered {
    /// It passes with no child.
    Message(Msg),
    /// One child's input, and the units that it is from.
    Input { first: Receipt, others: Vec<Receipt>, blocks: Blocks },
}

/// One child's input in the making.
struct PendingInput {
    writer: InputWriter,
    blocks: Blocks,
}

#[derive(Default)]
struct OpenUnit {
    draft: Option<PendingInput>,
    /// Of messages, which join their group only once they are sealed.
    batches: Vec<Batch>,
    /// Of an archive: whether it has been opened for the next stage, ahead of its members.
    is_announced: bool,
}

struct MessageGroup {
    draft: PendingInput,
    first: Receipt,
    others: Vec<Receipt>,
}

pub struct Gatherer<'a> {
    command: &'a PipeCommand,
    cx: &'a Context,
    open: PerUnit<OpenUnit>,
    /// By partition.
    groups: BTreeMap<String, MessageGroup>,
    /// When the first and the latest of the grouped messages came.
    grouped: Option<(Instant, Instant)>,
    /// In the order in which they are to go on.
    pub ready: Vec<Gathered>,
    pub has_ended: bool,
}

impl<'a> Gatherer<'a> {
    pub fn new(command: &'a PipeCommand, cx: &'a Context) -> Self {
        let (open, groups, ready) = Default::default();
        Self { command, cx, open, groups, grouped: None, ready, has_ended: false }
    }

    pub fn take(&mut self, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(unit) if unit.is_member() => self.open_archive(unit.whole()),
            Msg::Open(_) => {}
            Msg::Data(unit, _) if unit.is_failed() => {}
            Msg::Data(unit, batch) => {
                let mut open = self.open.take(&unit).unwrap_or_default();
                if self.command.groups_messages {
                    open.batches.push(batch);
                } else {
                    let draft =
                        open.draft.get_or_insert_with(|| PendingInput::new(self.command, &unit));
                    draft.add(self.cx, &unit, [batch])?;
                }
                self.open.set(&unit, open);
            }
            Msg::Seal(receipt) | Msg::Abort(receipt) => self.close(receipt)?,
            Msg::End => {
                self.has_ended = true;
                self.close_groups();
            }
        }
        Ok(())
    }

    fn open_archive(&mut self, archive: &Unit) {
        let announce = |open: &mut OpenUnit| std::mem::replace(&mut open.is_announced, true);
        if !self.open.with(archive, OpenUnit::default, announce) {
            self.ready.push(Gathered::Message(Msg::Open(archive.clone())));
        }
    }

    fn close(&mut self, receipt: Receipt) -> Result<()> {
        let unit = receipt.unit().clone();
        let open = self.open.take(&unit).unwrap_or_default();
        let has_tuples = open.draft.as_ref().is_some_and(|draft| draft.blocks.tuples > 0)
            || open.batches.iter().any(|batch| batch.tuples() > 0);
        if open.is_announced {
            self.ready.push(Gathered::Message(Msg::close(receipt)));
        } else if unit.is_failed() || (self.command.input.units == Units::Messages && !has_tuples) {
            self.ready.extend(passing(receipt));
        } else if self.command.groups_messages {
            return self.add_to_group(receipt, open.batches);
        } else {
            let mut draft = open.draft.unwrap_or_else(|| PendingInput::new(self.command, &unit));
            draft.blocks.push(&draft.writer.finish(self.command.input.fields.as_ref()))?;
            self.ready.push(Gathered::Input {
                first: receipt,
                others: Vec::new(),
                blocks: draft.blocks,
            });
        }
        Ok(())
    }

    fn add_to_group(&mut self, receipt: Receipt, batches: Vec<Batch>) -> Result<()> {
        let unit = receipt.unit().clone();
        let partition = match &unit.label().identity {
            Some(Identity::Range { partition, .. }) => partition.clone(),
            _ => String::new(),
        };
        let mut fresh = PendingInput::new(self.command, &unit);
        let group = self.groups.get_mut(&partition);
        if !group.map_or(&mut fresh, |group| &mut group.draft).add(self.cx, &unit, batches)? {
            self.ready.extend(passing(receipt));
        } else if let Some(group) = self.groups.get_mut(&partition) {
            group.others.push(receipt);
        } else {
            self.groups.insert(
                partition,
                MessageGroup { draft: fresh, first: receipt, others: Vec::new() },
            );
        }
        let since = self.grouped.map_or_else(Instant::now, |(since, _)| since);
        self.grouped = Some((since, Instant::now()));
        if since.elapsed() >= GROUP_TIME {
            self.close_groups();
        }
        Ok(())
    }

    /// How long the grouped messages may yet wait, if there are any.
    pub fn pause(&self) -> Option<Duration> {
        let (since, latest) = self.grouped?;
        Some((since + GROUP_TIME).min(latest + QUIET).saturating_duration_since(Instant::now()))
    }

    /// For when no input is waiting.
    pub fn close_groups_if_quiet(&mut self) {
        if self.pause() == Some(Duration::ZERO) {
            self.close_groups();
        }
    }

    fn close_groups(&mut self) {
        self.grouped = None;
        for MessageGroup { draft, first, others } in std::mem::take(&mut self.groups).into_values()
        {
            self.ready.push(Gathered::Input { first, others, blocks: draft.blocks });
        }
    }
}

/// A unit for which no child runs.
fn passing(receipt: Receipt) -> [Gathered; 2] {
    [Msg::Open(receipt.unit().clone()), Msg::close(receipt)].map(Gathered::Message)
}

impl PendingInput {
    fn new(command: &PipeCommand, unit: &Unit) -> Self {
        Self { writer: InputWriter::new(command.style), blocks: Blocks::for_unit(unit) }
    }

    /// Adds all of the batches, or fails the unit and adds none. It says which.
    fn add(
        &mut self,
        cx: &Context,
        unit: &Unit,
        batches: impl IntoIterator<Item = Batch>,
    ) -> Result<bool> {
        let mut tuples = 0;
        let written = batches.into_iter().map(|batch| {
            tuples += batch.tuples();
            self.writer.write(unit, batch)
        });
        match written.collect::<Result<Vec<_>, _>>() {
            Ok(blocks) => blocks.iter().try_for_each(|bytes| self.blocks.push(bytes))?,
            Err(Fault::Unit(cause)) => {
                unit.fail(cause.by(cx.stage_name()));
                return Ok(false);
            }
            Err(Fault::Run(error)) => return Err(error),
        }
        self.blocks.tuples += tuples;
        Ok(true)
    }
}
