//! Turns a child's emits into batches.

use std::collections::HashSet;

use super::protocol::ChildMessage;
use super::supervisor::Supervisor;
use crate::base::{Error, Result, plural};
use crate::topology::{Context, Grouping, Out, Stream};
use crate::tuple::{Hop, RowsBuilder, Span, Unit};

/// Gathers emits for as long as they go the same way.
#[derive(Default)]
pub struct EmitBuffer {
    rows: RowsBuilder,
    destination: Option<(Unit, usize, Hop)>,
    /// The streams and tasks of the direct emits that have been checked.
    checked: HashSet<(usize, usize)>,
}

impl EmitBuffer {
    /// Adds what `task` has emitted to `unit`, and answers the child if it waits for task ids.
    pub fn add(
        &mut self,
        cx: &Context,
        supervisor: &mut Supervisor,
        task: usize,
        unit: &Unit,
        emit: &ChildMessage,
        out: &mut Out,
    ) -> Result<()> {
        let (stage, name) = (cx.component(), emit.stream.as_deref().unwrap_or(Stream::DEFAULT));
        let undeclared = || {
            Error::stopped(format!(
                "the child emitted on the stream `{name}`; declare it with --stream \
                 {name}=FIELD,..."
            ))
        };
        let stream =
            stage.streams.iter().position(|stream| stream.name == name).ok_or_else(undeclared)?;
        let declared = stage.streams[stream].fields.as_ref().map_or(0, |fields| fields.len());
        if emit.tuple.len() != declared || declared == 0 {
            let (values, fields) =
                (plural(emit.tuple.len() as u64, "value"), plural(declared as u64, "field"));
            let option = if stream == 0 { "--fields" } else { "--stream" };
            return Err(Error::stopped(format!(
                "the child emitted {values} on the stream `{name}`, and {option} declares {fields}"
            )));
        }
        let hop = Hop { input: 0, from: Some(stage.tasks.start + task), to: emit.direct_task() };
        if let Some(target) = hop.to
            && self.checked.insert((stream, target))
        {
            check_direct(cx, stream, target)?;
        }
        let has_same_destination = self
            .destination
            .as_ref()
            .is_some_and(|bound| (bound.0.id(), bound.1, bound.2) == (unit.id(), stream, hop));
        if !has_same_destination || emit.awaits_tasks() || self.rows.is_full() {
            self.flush(cx, out)?;
            self.destination = Some((unit.clone(), stream, hop));
        }
        for value in &emit.tuple {
            let cell = match serde_json::from_str::<String>(value.get()) {
                Ok(text) => Span::append(&mut self.rows.data, text.as_bytes()),
                Err(_) if value.get() == "null" => Span::default().json(true),
                Err(_) => Span::append(
                    &mut self.rows.data,
                    value.get().replace(['\n', '\r'], " ").as_bytes(),
                )
                .json(true),
            };
            self.rows.cells.push(cell);
        }
        stage.meters[task]
            .emit(1, if hop.to.is_some() { 1 } else { stage.streams[stream].deliveries });
        if emit.awaits_tasks() {
            let tasks = self.flush(cx, out)?;
            supervisor.answer_emit(task, emit, &tasks);
        }
        Ok(())
    }

    /// Sends what has been gathered, and gives the tasks that it went to.
    pub fn flush(&mut self, cx: &Context, out: &mut Out) -> Result<Vec<usize>> {
        let Some((unit, stream, hop)) = self.destination.take() else { return Ok(Vec::new()) };
        let mut rows =
            self.rows.finish(&cx.component().streams[stream].fields.clone().unwrap_or_default());
        rows.hop = hop;
        out.emit(stream, &unit, rows)
    }
}

/// A direct emit reaches only a task that subscribes to its stream with the `direct` grouping.
fn check_direct(cx: &Context, stream: usize, task: usize) -> Result<()> {
    let (own, all) = (cx.component(), &cx.topology.components);
    let mut has_other_grouping = false;
    for stage in all {
        for input in &stage.inputs {
            if all[input.component].tasks != own.tasks || input.stream != stream {
                continue;
            }
            let is_direct = input.grouping == Some(Grouping::Direct);
            if is_direct && stage.tasks.contains(&task) {
                return Ok(());
            }
            has_other_grouping |= !is_direct;
        }
    }
    let stream = &own.streams[stream].name;
    let emitted = format!("the child emitted directly to task {task} on the stream `{stream}`");
    if has_other_grouping {
        return Err(Error::stopped(format!(
            "{emitted}, which has another grouping; subscribe with --grouping direct in the same \
             process, or emit with no task"
        )));
    }
    let stage = cx.stage_name();
    cx.run.warn(format_args!("{stage}: {emitted}, to which that task does not subscribe; as in Storm, such tuples are dropped"));
    Ok(())
}
