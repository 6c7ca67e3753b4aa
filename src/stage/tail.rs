//! `tail`: growing logs as a source.

use std::path::PathBuf;

use super::shared::{Adapter, rejects};
use super::{Stage, Surroundings};
use crate::base::{Error, Result, Shown};
use crate::check::OnBadRow;
use crate::read::Decoding;
use crate::source::tail::{Follower, LineField, LineFormat, PathGlob, StartAt};
use crate::source::{OutputKind, OwnOutput, RecordOptions};
use crate::table::TableOptions;
use crate::topology::StageBuilder;
use crate::tuple::{Content, Flow, Shape, SourceFacts, Units};

#[derive(clap::Args)]
#[command(
    about = "Follow logs across rotations and restarts",
    long_about = "Follow the files that match, and send each whole line once as a `line`: across \
        rotation by rename or by copytruncate, compression of rotated files, and with --offsets, \
        restarts. Quote the glob, and let it match the rotated names too. The files are never \
        changed.",
    after_help = "Examples:
  tuplekit tail 'app.log*' --start latest then count --by line --every 5s
  tuplekit tail '/var/log/app.log*' --once --offsets offsets then count --state totals",
    mut_arg("encoding", |encoding| encoding
        .help("The logs' encoding, such as gbk or windows-1252 [default: UTF-8]"))
)]
pub struct Tail {
    /// The files to follow, rotated ones included
    #[arg(value_name = "GLOB", required = true, value_hint = clap::ValueHint::FilePath)]
    globs: Vec<PathBuf>,

    /// Keep the acked positions in this folder, and go on from them
    #[arg(long, value_name = "DIR")]
    offsets: Option<PathBuf>,

    /// Read up to the present ends, then exit
    #[arg(long)]
    once: bool,

    /// Where to begin the files that are there when nothing is remembered
    #[arg(long, value_name = "WHERE", default_value = "earliest")]
    start: StartAt,

    /// Add these fields after `line`
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    with: Vec<LineField>,

    /// What a line that is not text does [default: as the first stage that reads it says]
    #[arg(long, value_name = "WHAT")]
    bad_rows: Option<OnBadRow>,

    /// Append the lines that are left out to this CSV file
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    #[command(flatten)]
    decoding: Decoding,

    #[command(flatten)]
    records: RecordOptions,
}

impl Tail {
    fn reading(&self) -> TableOptions {
        TableOptions {
            bad_rows: self.bad_rows,
            rejects: self.rejects.clone(),
            ..TableOptions::default()
        }
    }

    /// Whether it checks its lines itself, rather than leaving that to their first reader.
    fn checks_lines(&self) -> bool {
        self.reading() != TableOptions::default()
    }

    fn format(&self) -> Result<LineFormat> {
        if self.decoding.encoding.is_some_and(|encoding| !encoding.is_ascii_compatible()) {
            return Err(Error::usage(
                "--encoding must be one in which a line ends with one byte, so not UTF-16",
            ));
        }
        let mut format = LineFormat::new(&self.with, self.decoding).map_err(Error::Usage)?;
        format.record_start.clone_from(&self.records.start);
        format.waits = !self.once || self.offsets.is_some();
        Ok(format)
    }

    /// The globs, which must match nothing that the process writes.
    fn globs(&self, around: &Surroundings) -> Result<Vec<PathGlob>> {
        let globs =
            self.globs.iter().map(|text| PathGlob::new(text)).collect::<Result<Vec<_>>>()?;
        for glob in &globs {
            let text = Shown::path(&glob.text);
            if glob.text.is_dir() {
                return Err(Error::usage(format!(
                    "{text} is a folder; name its logs, as in '{text}/*.log*'"
                )));
            }
            let is_found = |output: &&OwnOutput| match output.kind {
                OutputKind::File => glob.finds(&output.path),
                OutputKind::Folder | OutputKind::Reports => glob.looks_in(&output.path),
            };
            if let Some(OwnOutput { option, path, .. }) = around.outputs.iter().find(is_found) {
                return Err(Error::usage(format!(
                    "{option} is {}, where {text} would find it and take it as input; choose another place",
                    Shown::path(path)
                )));
            }
        }
        Ok(globs)
    }
}

impl Stage for Tail {
    fn output(&self, _: &Shape, around: &Surroundings) -> Result<Shape> {
        Ok(Shape {
            content: if self.checks_lines() { Content::Rows } else { Content::Raw },
            fields: Some(self.format()?.fields),
            source: SourceFacts {
                consumes: self.offsets.is_some() && !around.preview,
                acked: true,
                ordered: true,
                logs: true,
                ..SourceFacts::default()
            },
            identified: self.offsets.is_some(),
            ..Shape::text(Units::Messages, if self.once { Flow::Finite } else { Flow::Endless })
        })
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        builder.source(Follower {
            globs: self.globs(around)?,
            format: self.format()?,
            offsets: self.offsets.clone(),
            saves: !around.preview,
            start: self.start,
            once: self.once,
        })?;
        if self.checks_lines() {
            Adapter::CheckMessages.build(builder, &self.reading());
        }
        Ok(())
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        let offsets =
            self.offsets.iter().map(|path| OwnOutput::new("--offsets", OutputKind::Folder, path));
        offsets.chain(rejects(&self.reading())).collect()
    }
}
