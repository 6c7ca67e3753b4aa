//! `kafka`: topics as a source.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::shared::{Adapter, rejects};
use super::{Stage, Surroundings};
use crate::base::{Error, Result};
use crate::check::OnBadRow;
use crate::kafka::ConnectionOptions;
use crate::kafka::source::{ConsumerSpec, FirstOffset, KafkaSource, MessageField};
use crate::read::Decoding;
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Run, StageBuilder};
use crate::tuple::{Content, Field, Fields, Flow, LINE, Shape, SourceFacts, Units};

#[derive(clap::Args)]
#[command(
    about = "Read Kafka topics",
    long_about = "Read Kafka topics as a member of a consumer group. Each message's value is a \
        `line`. Offsets are committed only as far as everything before them has been acked.",
    after_help = "Examples:
  tuplekit kafka events -b localhost:9092 --group words then count --every 5s --state totals
  tuplekit kafka events -b localhost:9092 --group keys --once --with key then count --by key"
)]
pub struct Kafka {
    /// The topics to read
    #[arg(value_name = "TOPIC", required = true)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    topics: Vec<String>,

    #[command(flatten)]
    connection: ConnectionOptions,

    /// This job's own consumer group, which keeps its place in the topics (required)
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    group: Option<String>,

    /// Where a partition with nothing committed begins
    #[arg(long, value_name = "WHERE", default_value = "earliest")]
    start: FirstOffset,

    /// Read up to the end offsets seen at the start, then exit
    #[arg(long)]
    once: bool,

    /// Add these fields after `line`
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    with: Vec<MessageField>,

    /// What a message that is not text does [default: as the first stage that reads it says]
    #[arg(long, value_name = "WHAT")]
    bad_rows: Option<OnBadRow>,

    /// Append the messages that are left out to this CSV file
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    #[command(flatten)]
    decoding: Decoding,
}

impl Kafka {
    fn reading(&self) -> TableOptions {
        TableOptions {
            bad_rows: self.bad_rows,
            rejects: self.rejects.clone(),
            ..TableOptions::default()
        }
    }

    fn source(&self, around: &Surroundings) -> Result<KafkaSource> {
        KafkaSource::new(ConsumerSpec {
            settings: self.connection.settings(),
            topics: Vec::from_iter(BTreeSet::from_iter(self.topics.iter().cloned())),
            group: self.group.clone(),
            start: self.start,
            once: self.once,
            commits: !around.preview,
            fields: self.fields()?,
            extras: self.with.clone(),
            decoding: self.decoding,
        })
    }

    fn fields(&self) -> Result<Fields> {
        let extras = self.with.iter().map(|extra| extra.field());
        Fields::declared(std::iter::once(Field::text(LINE)).chain(extras).collect())
            .map_err(Error::Usage)
    }

    /// Whether it checks its messages itself, rather than leaving that to their first reader.
    fn checks_messages(&self) -> bool {
        self.reading() != TableOptions::default()
    }
}

impl Stage for Kafka {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.connection.load(run)
    }

    fn output(&self, _: &Shape, around: &Surroundings) -> Result<Shape> {
        self.source(around)?;
        Ok(Shape {
            content: if self.checks_messages() { Content::Rows } else { Content::Raw },
            fields: Some(self.fields()?),
            source: SourceFacts {
                consumes: !around.preview,
                acked: true,
                ..SourceFacts::default()
            },
            identified: true,
            ..Shape::text(Units::Messages, if self.once { Flow::Finite } else { Flow::Endless })
        })
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        builder.source(self.source(around)?)?;
        if self.checks_messages() {
            Adapter::CheckMessages.build(builder, &self.reading());
        }
        Ok(())
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading())
    }
}
