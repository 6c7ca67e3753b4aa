//! How a first stage reads files: its options, and the way in for a pipe.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::Decoding;
use super::allowance::Allowance;
use super::layers::extract;
use super::markup::MarkupChoice;
use super::pieces::UnitWriter;
use super::profiles::{self, overridden};
use super::rules::ReadingRules;
use super::stream::ByteStream;
use crate::base::{Fault, NameGlob, Result};
use crate::child::process::ConvertOptions;
use crate::topology::Feed;
use crate::tuple::{Profile, Unit};

// The options of whichever stage reads files. A doc comment here would become each command's help.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct FileOptions {
    #[command(flatten)]
    decoding: Decoding,

    /// What to read of HTML, RTF, mail and other markup [default: strip for stages that take
    /// words, else keep]
    #[arg(long, value_name = "CHOICE")]
    markup: Option<MarkupChoice>,

    /// What a PDF's scanned pages, and large pictures in an archive, do to their file [default:
    /// fail]
    #[arg(long, value_name = "WHAT")]
    scans: Option<ScanChoice>,

    /// Read only this sheet of a workbook; with '*', let a total add up all
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    #[command(flatten)]
    convert: ConvertOptions,

    /// Take each file's reading options from the first entry of this TOML file that matches its name
    #[arg(long, value_name = "FILE")]
    profiles: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ScanChoice {
    /// Fail it, since its words cannot all be counted
    Fail,
    /// Read the rest, with a note
    Skip,
}

impl FileOptions {
    /// One of the options that were given, to name where none belongs.
    pub fn first_given(&self) -> Option<&'static str> {
        let options = [
            (self.decoding.encoding.is_some(), "--encoding"),
            (self.decoding.lossy, "--lossy"),
            (self.markup.is_some(), "--markup"),
            (self.scans.is_some(), "--scans"),
            (self.sheet.is_some(), "--sheet"),
            (self.profiles.is_some(), "--profiles"),
        ];
        let given = options.into_iter().find_map(|(is_given, option)| is_given.then_some(option));
        given.or(self.convert.first_given())
    }

    /// `exclude` are the globs for the members to pass over. `check` knows the options for tables,
    /// which each profile may have too.
    pub fn reader_with_profiles(
        &self,
        exclude: &[NameGlob],
        check: fn(&Profile) -> Result<(), String>,
    ) -> Result<FileReader> {
        let reader = self.reader(exclude)?;
        let Some(path) = &self.profiles else { return Ok(reader) };
        let profiles = profiles::read::<Self, _>(path, |entry| {
            check(&entry.profile)?;
            let rules = overridden(self.clone(), &entry.file_options)?.rules(exclude);
            let rules = rules.map_err(|error| error.to_string())?;
            Ok((entry.glob, Arc::new(ReadingRules { profile: Some(entry.profile), ..rules })))
        })?;
        Ok(FileReader { profiles: profiles.into(), ..reader })
    }

    /// One that reads all files alike.
    pub fn reader(&self, exclude: &[NameGlob]) -> Result<FileReader> {
        Ok(FileReader { rules: Arc::new(self.rules(exclude)?), profiles: Arc::default() })
    }

    fn rules(&self, exclude: &[NameGlob]) -> Result<ReadingRules> {
        Ok(ReadingRules {
            decoding: self.decoding,
            markup: self.markup,
            sheet: self.sheet.clone(),
            converters: self.convert.converters()?,
            exclude: exclude.to_vec(),
            skips_scans: self.scans == Some(ScanChoice::Skip),
            profile: None,
        })
    }
}

/// Reads files as units. Regular files go through a [`ReadAhead`](super::ReadAhead) made from it.
#[derive(Clone)]
pub struct FileReader {
    pub(super) rules: Arc<ReadingRules>,
    profiles: Arc<[(NameGlob, Arc<ReadingRules>)]>,
}

impl FileReader {
    /// The rules for the file of this name, and for its members.
    pub(super) fn rules(&self, name: &Path) -> &Arc<ReadingRules> {
        let profile = self.profiles.iter().find(|(glob, _)| glob.matches(name));
        profile.map_or(&self.rules, |(_, rules)| rules)
    }

    /// Sends all that `reader` holds as `unit`, and dooms the unit if it cannot be read.
    ///
    /// If it `is_live`, as a pipe is, what it gives is sent on at once.
    pub fn send_stream(
        &self,
        reader: impl Read,
        is_live: bool,
        unit: &Unit,
        feed: &mut Feed,
    ) -> Result<()> {
        let (run, allowance) = (feed.context().run.clone(), Allowance::new());
        let reader = Tapped(reader, |count| {
            run.bytes_read.fetch_add(count, Ordering::Relaxed);
            allowance.grant(count);
        });
        let rules = self.rules(&unit.label().report);
        let mut writer = UnitWriter::new(unit, feed, rules, is_live);
        let size = (!is_live).then_some(run.limits.block as u64);
        let outcome = ByteStream::new(reader, size).map_err(Fault::from).and_then(|stream| {
            let name = unit.label().report.clone();
            extract(name, stream, rules, allowance.clone(), &run, &mut writer)
        });
        writer.finish(outcome)
    }
}

/// A reader that tells a function how many bytes each read gave.
pub(super) struct Tapped<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(u64)> Read for Tapped<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| (self.1)(count as u64))
    }
}
