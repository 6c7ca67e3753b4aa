//! `produce`: a topic as a sink.

use super::shared::rejects;
use super::{Description, InputForm, Stage, Surroundings};
use crate::base::Result;
use crate::kafka::ConnectionOptions;
use crate::kafka::sink::{KafkaSink, MessageEncoder, MessageFormat, TopicTarget};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Run, StageBuilder, Work};
use crate::tuple::{Shape, Units};

#[derive(clap::Args)]
#[command(
    about = "Write tuples to a Kafka topic",
    long_about = "Write each tuple to a Kafka topic as a message: a line as it is, and a row as \
        JSON. A unit is acked once all replicas have its messages, and one that fails sends none.",
    after_help = "Examples:
  tuplekit produce events -b localhost:9092 events.log
  tuplekit filter --where 'heart_rate > 185' readings.csv then produce alerts -b localhost:9092 --key id",
    mut_arg("paths", |paths| paths.index(2))
)]
pub struct Produce {
    /// The topic to write to
    #[arg(value_name = "TOPIC", index = 1)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    topic: String,

    #[command(flatten)]
    connection: ConnectionOptions,

    /// The field that is each message's key, and so chooses its partition
    #[arg(long, value_name = "FIELD")]
    key: Option<String>,

    /// How a tuple is written [default: a line as it is, and a row as jsonl]
    #[arg(long = "as", value_name = "FORMAT")]
    format: Option<MessageFormat>,

    #[command(flatten)]
    reading: TableOptions,
}

impl Produce {
    fn destination(&self) -> Result<TopicTarget> {
        TopicTarget::new(&self.topic, self.connection.settings())
    }
}

impl Stage for Produce {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.reading = self.reading.resolve(run)?;
        self.connection.load(run)
    }

    fn describe(&self) -> Description {
        Description {
            takes: InputForm::Fields,
            fields: Vec::from_iter(self.key.clone()),
            reading: self.reading.clone(),
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, _: &Surroundings) -> Result<Shape> {
        self.destination()?;
        Ok(input.without_output())
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, _: &Surroundings) -> Result<()> {
        let (destination, input) = (self.destination()?, builder.input.clone());
        let encoder = MessageEncoder {
            format: self.format,
            key: self.key,
            per_file: input.units == Units::Files,
            limit: destination.limit(),
            bad_rows: self.reading.bad_rows(builder),
        };
        builder.main(Work::parallel(encoder))?;
        builder.sink(Box::new(KafkaSink::new(destination)))
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading)
    }
}
