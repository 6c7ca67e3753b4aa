//! The messages of Storm's multilang protocol. Each is one JSON value, then a line `end`.

use std::path::Path;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::topology::{Component, Context, Grouping, Stream, Subscription};

pub const END: &[u8] = b"\nend\n";
/// The streams of the tuples that come from no task. They are those tuples' ids too.
pub const HEARTBEAT: &str = "__heartbeat";
pub const TICK: &str = "__tick";

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MessageKind {
    Emit,
    Ack,
    Fail,
    Sync,
    Log,
    Error,
    Metrics,
}

/// Anything that a child says. Only the answer to the handshake has no command.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChildMessage {
    pub command: Option<MessageKind>,
    pub pid: Option<IgnoredAny>,
    pub id: Option<Box<RawValue>>,
    pub tuple: Vec<Box<RawValue>>,
    pub stream: Option<String>,
    task: Option<usize>,
    #[serde(deserialize_with = "one_or_many")]
    pub anchors: Option<Vec<Box<RawValue>>>,
    pub need_task_ids: Option<bool>,
    pub msg: Box<Value>,
}

impl ChildMessage {
    pub fn parse(text: &[u8]) -> Option<Self> {
        let message: Self = serde_json::from_slice(text).ok()?;
        (message.command.is_some() || message.pid.is_some()).then_some(message)
    }

    /// The task that an emit is for, if it is direct. Tasks are numbered from 1, and 0 means none.
    pub fn direct_task(&self) -> Option<usize> {
        self.task.filter(|&task| task != 0)
    }

    pub fn anchors(&self) -> &[Box<RawValue>] {
        self.anchors.as_deref().unwrap_or_default()
    }

    /// Whether the child now waits for the list of the tasks that got the tuple.
    pub fn awaits_tasks(&self) -> bool {
        self.command == Some(MessageKind::Emit)
            && self.direct_task().is_none()
            && self.need_task_ids != Some(false)
    }

    pub fn text(&self) -> String {
        self.msg.as_str().map_or_else(|| self.msg.to_string(), |text| text.trim().to_owned())
    }
}

/// Storm takes a lone id for a list of one.
fn one_or_many<'de, D: Deserializer<'de>>(ids: D) -> Result<Option<Vec<Box<RawValue>>>, D::Error> {
    match Option::<&RawValue>::deserialize(ids)? {
        Some(id) if id.get().starts_with('"') => Ok(Some(vec![id.to_owned()])),
        list => {
            list.map(|list| serde_json::from_str(list.get()).map_err(D::Error::custom)).transpose()
        }
    }
}

/// A tuple that comes from no task: a heartbeat or a tick.
pub fn system_tuple(stream: &str, tuple: Value) -> Value {
    json!({"id": stream, "comp": "__system", "stream": stream, "task": -1, "tuple": tuple})
}

pub fn handshake(
    cx: &Context,
    task: usize,
    settings: &[(String, String)],
    pid_dir: &Path,
) -> Value {
    let (own, all) = (cx.component(), &cx.topology.components);
    let stages = || all.iter().filter(|stage| stage.is_listed());
    let mut conf = json!({"topology.name": "tuplekit"});
    for (key, value) in settings {
        conf[key] = serde_json::from_str(value).unwrap_or_else(|_| json!(value));
    }
    let names = |stream: &Stream| {
        json!(
            stream
                .fields
                .iter()
                .flat_map(|fields| fields.iter())
                .map(|field| &field.name)
                .collect::<Vec<_>>()
        )
    };
    let (mut targets, mut groupings, mut fields) = (json!({}), json!({}), json!({}));
    for stage in stages() {
        for input in stage.inputs.iter().filter(|input| all[input.component].tasks == own.tasks) {
            targets[&own.streams[input.stream].name][&stage.name] = grouping(input);
        }
    }
    for input in &own.inputs {
        let Component { name, streams, .. } = &all[input.component];
        groupings[name][&streams[input.stream].name] = grouping(input);
        if streams[input.stream].fields.is_some() {
            fields[name][&streams[input.stream].name] = names(&streams[input.stream]);
        }
    }
    let components: Map<_, _> = stages()
        .flat_map(|stage| stage.tasks.clone().map(|task| (task.to_string(), json!(stage.name))))
        .collect();
    json!({
        "conf": conf,
        "pidDir": pid_dir.to_string_lossy(),
        "context": {
            "taskid": own.tasks.start + task,
            "componentid": own.name,
            "task->component": components,
            "streams": own.streams.iter().map(|stream| &stream.name).collect::<Vec<_>>(),
            "stream->outputfields": Map::from_iter(
                own.streams.iter().map(|stream| (stream.name.clone(), names(stream)))
            ),
            "stream->target->grouping": targets,
            "source->stream->grouping": groupings,
            "source->stream->fields": fields,
        },
    })
}

/// A grouping as Storm describes it, for which `global` is `fields` with none.
fn grouping(input: &Subscription) -> Value {
    let kind = match input.grouping.as_ref().unwrap_or(&Grouping::None) {
        grouping @ (Grouping::Fields(_) | Grouping::Global) => {
            return json!({"type": "FIELDS", "fields": grouping.fields()});
        }
        Grouping::PartialKey(_) => "CUSTOM_SERIALIZED",
        Grouping::Shuffle => "SHUFFLE",
        Grouping::All => "ALL",
        Grouping::Direct => "DIRECT",
        Grouping::LocalOrShuffle => "LOCAL_OR_SHUFFLE",
        Grouping::None => "NONE",
    };
    json!({"type": kind})
}
