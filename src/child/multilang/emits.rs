//! Turns a child's emits into batches.

use super::protocol::ChildMessage;
use super::supervisor::Supervisor;
use crate::topology::{Context, Out, Stream};
use crate::tuple::{Error, Hop, Result, RowsBuilder, Span, Unit, plural};

/// Gathers emits for as long as they go the same way.
#[derive(Default)]
pub struct EmitBuffer {
    rows: RowsBuilder,
    destination: Option<(Unit, usize, Hop)>,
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
        let hop = Hop { input: 0, from: Some(stage.tasks.start + task), to: emit.task };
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
            .emit(1, if emit.task.is_some() { 1 } else { stage.streams[stream].deliveries });
        if emit.awaits_tasks() {
            let tasks = self.flush(cx, out)?;
            if supervisor.is_up(task) {
                supervisor.send(task, &tasks);
            }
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
