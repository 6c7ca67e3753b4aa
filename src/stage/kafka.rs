//! `kafka`: topics as a source.

use std::path::PathBuf;

use super::shared::{Adapter, rejects};
use super::{Setting, Stage};
use crate::read::table::Reading;
use crate::read::{Decoding, OnBadRow};
use crate::source::OwnOutput;
use crate::source::kafka::{self, Extra, Settings};
use crate::topology::{Run, StageBuilder};
use crate::tuple::{
    Content, Error, Field, Fields, Flow, LINE, Result, Shape, Shown, Units, quantity,
};

#[derive(clap::Args)]
#[command(
    about = "Read Kafka topics",
    long_about = "Read Kafka topics as a member of a consumer group. Each message's value is a \
        `line`. Offsets are committed only as far as everything before them has been acked.",
    after_help = "Examples:
  tuplekit kafka events -b localhost:9092 then count --every 5s --state totals
  tuplekit kafka events -b localhost:9092 --once --with key then count --by key"
)]
pub struct Kafka {
    /// The topics to read
    #[arg(value_name = "TOPIC", required = true)]
    topics: Vec<String>,

    /// The brokers to start from
    #[arg(short, long, value_name = "HOST:PORT,...")]
    brokers: String,

    /// The consumer group
    #[arg(long, value_name = "NAME", default_value = "tuplekit")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    group: String,

    /// Where a group with no offsets begins
    #[arg(long, value_name = "WHERE", default_value = "earliest")]
    #[arg(value_parser = ["earliest", "latest"])]
    start: String,

    /// Read up to the end offsets seen at the start, then exit
    #[arg(long)]
    once: bool,

    /// Add these fields after `line`
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    with: Vec<Extra>,

    /// Set a property of librdkafka; may be repeated
    #[arg(short = 'X', value_name = "KEY=VALUE")]
    property: Vec<String>,

    /// Read such properties from a file, one on each line
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// What a message that is not text does [default: as the first stage that reads it says]
    #[arg(long, value_name = "WHAT")]
    bad_rows: Option<OnBadRow>,

    /// Append the messages that are left out to this CSV file
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    #[command(flatten)]
    decoding: Decoding,

    /// librdkafka's properties, from every option that gives any.
    #[arg(skip)]
    properties: Vec<(String, String)>,
}

impl Kafka {
    fn reading(&self) -> Reading {
        Reading { bad_rows: self.bad_rows, rejects: self.rejects.clone(), ..Reading::default() }
    }

    /// A malformed property may be a secret, so messages give its place and never its text.
    fn read_properties(&self, run: &Run) -> Result<Vec<(String, String)>> {
        let mut properties = vec![
            ("group.id".into(), self.group.clone()),
            ("auto.offset.reset".into(), self.start.clone()),
        ];
        let mut add = |text: &str, place: String| {
            let (key, value) = quantity::setting(text)
                .map_err(|_| Error::usage(format!("{place} is not KEY=VALUE")))?;
            properties.push((key, value.trim().to_owned()));
            Ok(())
        };
        if let Some(path) = &self.config {
            let text = Decoding::read_option_file(path, run)?;
            let mut lines = text
                .lines()
                .map(str::trim)
                .zip(1..)
                .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
            lines.try_for_each(|(line, number)| {
                add(line, format!("line {number} of {}", Shown::path(path)))
            })?;
        }
        self.property.iter().try_for_each(|text| add(text, "a value of -X".to_owned()))?;
        Ok(properties)
    }

    fn settings(&self) -> Settings {
        let topics = std::collections::BTreeSet::from_iter(self.topics.iter().cloned());
        let (brokers, properties) = (self.brokers.clone(), self.properties.clone());
        Settings { topics: Vec::from_iter(topics), brokers, properties }
    }

    fn fields(&self) -> Result<Fields> {
        let extras = self.with.iter().map(|extra| extra.field());
        Fields::declared(std::iter::once(Field::text(LINE)).chain(extras).collect())
            .map_err(Error::Usage)
    }

    /// Whether it checks its messages itself, rather than leaving that to their first reader.
    fn checks_messages(&self) -> bool {
        self.reading() != Reading::default()
    }
}

impl Stage for Kafka {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.properties = self.read_properties(run)?;
        Ok(())
    }

    fn output(&self, _: &Shape, setting: &Setting) -> Result<Shape> {
        self.settings().config()?;
        Ok(Shape {
            content: if self.checks_messages() { Content::Rows } else { Content::Raw },
            fields: Some(self.fields()?),
            consumes: !setting.preview,
            identified: true,
            acked: true,
            ..Shape::text(Units::Messages, if self.once { Flow::Finite } else { Flow::Endless })
        })
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, setting: &Setting) -> Result<()> {
        builder.source(kafka::KafkaSource {
            settings: self.settings(),
            fields: self.fields()?,
            extras: self.with.clone(),
            decoding: self.decoding,
            once: self.once,
            commits: !setting.preview,
        })?;
        if self.checks_messages() {
            Adapter::CheckMessages.build(builder, &self.reading());
        }
        Ok(())
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading())
    }
}
