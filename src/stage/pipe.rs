//! `pipe`: any program as a stage.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use super::{Description, InputForm, Stage, Surroundings, Workers};
use crate::base::{Error, Fault, Result};
use crate::child::pipe::{OnError, PipeActor, PipeCommand};
use crate::child::process::{Runner, TimeLimit, require_program};
use crate::read::{Cutter, LineEnds};
use crate::topology::{Emit, Keep, Run, StageBuilder, Task, Work};
use crate::tuple::{Batch, Content, Fields, LINE, ResultFacts, Shape, Unit, Units};
use crate::value::quantity;
use crate::write::{Format, Style};

#[derive(clap::Args)]
#[command(
    about = "Run any program on each file, inside the acks",
    long_about = "Run a command once for each file, total or window, or for the messages of up to a \
        second. It reads the whole unit on its standard input, and what it prints is the unit's \
        text. If it fails, the unit fails, and its output counts nowhere. TUPLEKIT_FILE is the \
        file's name, and TUPLEKIT_UNIT an id of a dropped file that a replay keeps.",
    after_help = "Examples:
  tuplekit watch in then pipe -- awk -F, -f clean.awk then summarize --by sku --sum revenue
  tuplekit watch in then count then pipe --on-error stop -- psql -f load.sql
  tuplekit pipe -j 4 --ok-exit 1 logs/ -- grep -i error then count --total"
)]
pub struct Pipe {
    /// How the command gets rows [default: csv; lines for text, lines and words]
    #[arg(long = "as", value_name = "FORMAT", ignore_case = true)]
    format: Option<RowFormat>,

    /// Take these exit codes for success too, as grep needs
    #[arg(long, value_name = "CODE,...", value_delimiter = ',')]
    ok_exit: Vec<u8>,

    /// What a failure of the command does
    #[arg(long, value_name = "WHAT", default_value = "fail")]
    on_error: OnError,

    /// Kill a command that runs for longer, which is a failure
    #[arg(long, value_name = "DURATION", value_parser = quantity::period)]
    time_limit: Option<Duration>,

    /// The program and its arguments, which no shell sees
    #[arg(last = true, required = true, value_name = "COMMAND", help_heading = None)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum RowFormat {
    /// Comma-separated, with a header
    Csv,
    /// Tab-separated, with a header
    Tsv,
    /// One JSON object on each line
    Jsonl,
    /// The values alone: no file, header or quoting
    Lines,
}

impl From<RowFormat> for Format {
    fn from(format: RowFormat) -> Self {
        match format {
            RowFormat::Csv => Self::Csv,
            RowFormat::Tsv => Self::Tsv,
            RowFormat::Jsonl => Self::Jsonl,
            RowFormat::Lines => Self::Lines,
        }
    }
}

/// Whether the messages of several units may go to one command, whose output is then the first
/// unit's. That output would come twice if one of the others were replayed alone: after a failure
/// in another branch, or by a later stage's `--state`.
fn groups_messages(input: &Shape, around: &Surroundings) -> bool {
    input.units == Units::Messages && !input.branched && (around.last || !input.identified)
}

impl Stage for Pipe {
    fn load(&mut self, _: &Run) -> Result<()> {
        self.command.first().map_or(Ok(()), |program| require_program(program))
    }

    fn describe(&self) -> Description {
        let is_text = self.format.is_none_or(|format| format == RowFormat::Lines);
        let takes = if is_text { InputForm::Text } else { InputForm::Lines };
        Description { takes, workers: Workers::Commands, ..Description::default() }
    }

    fn output(&self, input: &Shape, around: &Surroundings) -> Result<Shape> {
        input.check_whole_windows()?;
        let is_pooling = groups_messages(input, around);
        let text = Shape {
            content: Content::Text,
            fields: None,
            whole_records: false,
            results: ResultFacts::default(),
            identified: input.identified && !is_pooling,
            branched: input.branched || is_pooling,
            ..input.clone()
        };
        Ok(if input.units == Units::Messages { text.with_rows(Fields::single(LINE)) } else { text })
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        if builder.is_grouped() {
            return Err(Error::usage("it takes whole units, so no grouping applies"));
        }
        let (input, mut words) = (builder.input.clone(), self.command.into_iter());
        let limit = self.time_limit.map(|duration| TimeLimit { duration, option: "--time-limit" });
        let mut runner = Runner::new(limit);
        runner.ok_exits = self.ok_exit;
        let format = self.format.map_or(Format::plain_for(input.fields.as_ref()), Format::from);
        let style =
            Style { per_file: input.units == Units::Files, guard: false, ..Style::new(format) };
        let groups_messages = groups_messages(&input, around);
        let command = PipeCommand {
            program: words.next().unwrap_or_default(),
            arguments: words.collect(),
            runner,
            on_error: self.on_error,
            input,
            style,
            groups_messages,
        };
        if builder.input.units != Units::Messages {
            // No command runs for an archive that turns out bad.
            builder.gate(Keep::Members);
        }
        builder.main(Work::actor(PipeActor(Arc::new(command))))?;
        if builder.input.units == Units::Messages {
            builder.prepare(Work::ordered(Cutter::new(LineEnds, builder.run.limits.record)));
            builder.prepare(Work::ordered(LinesAsMessages));
        }
        Ok(())
    }
}

/// Each line that is printed for messages is a message, which has no offset.
struct LinesAsMessages;

impl Task for LinesAsMessages {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let mut rows = batch.into_text()?.into_lines(&Fields::single(LINE));
        rows.places.clear();
        Ok(emit(Batch::Rows(rows))?)
    }
}
