//! The task that turns each file's figures into bytes, on the thread that has just added them up.

use super::encoding::FilePart;
use super::entries::FileEntry;
use super::mirror::FailedFiles;
use super::store::WHOLE;
use crate::aggregate::subtotal::{Scope, Subtotal};
use crate::base::Fault;
use crate::sys::lock;
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, Identity, Unit, Verdict};

#[derive(Clone)]
pub struct KeepParts {
    pub(super) has_windows: bool,
    /// Where to report the files that fail, if they may have been counted before.
    pub(super) failed: Option<FailedFiles>,
}

impl KeepParts {
    fn report_failure(&self, unit: &Unit) {
        let (Some(failed), Some(record)) = (self.failed.clone(), &unit.label().record) else {
            return;
        };
        let (name, folder) = (unit.label().name.clone(), record.folder.clone().unwrap_or_default());
        let entry =
            FileEntry { name, folder: folder.into(), taken: record.taken, ..FileEntry::default() };
        unit.on_verdict(move |verdict| {
            lock(&failed).extend((verdict == Verdict::Rejected).then_some(entry));
        });
    }
}

impl Task for KeepParts {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        if matches!(unit.label().identity, Some(Identity::Range { .. })) {
            return Ok(emit(batch)?);
        }
        let (mut input, mut part): (Subtotal, _) = (batch.into_private()?, FilePart::default());
        if self.has_windows {
            // Panes may be too many to hold, so the store adds them up from these bytes.
            let (parts, overflow) = (std::mem::take(&mut input.parts), input.overflow.take());
            for figures in (Subtotal { parts, overflow, ..Subtotal::default() }).into_parts()? {
                if let (Scope::Pane(pane), figures) = figures? {
                    part.add(pane, figures)?;
                }
            }
        } else if let Some((_, figures)) = input.parts.get_mut(&Scope::Whole) {
            part.add_copy(WHOLE, figures)?;
        }
        input.file_part = part;
        Ok(emit(Batch::private(input, 16 << 10))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.report_failure(unit);
        Ok(())
    }

    fn abort(&mut self, unit: &Unit) {
        self.report_failure(unit);
    }
}
