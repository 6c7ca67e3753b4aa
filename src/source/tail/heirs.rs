//! Which new file has the content of a log that has lost its own: a copy, or a compressed one.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::content::LogContent;
use super::copies::Originality;
use super::fingerprint::{Fingerprint, Likeness};
use super::heads::{HEAD, Heads, MOST_COMPARED};
use super::listing::FoundFile;
use super::log::Log;
use super::offsets::{LogForm, LogPosition};

/// A file that no log has.
pub struct UnknownFile {
    pub file: FoundFile,
    pub originality: Originality,
    pub is_rotation: bool,
    /// Whether it may belong to a known log, and so gets no id of its own.
    pub is_spoken_for: bool,
    /// Whether a log has moved to it.
    pub is_taken: bool,
}

/// What the search for one log's content has found. Files are named by their places.
#[derive(Default)]
pub struct Inheritance {
    pub heir: Option<(usize, LogForm)>,
    /// The files that agree with the log as far as they can be read, which is not far enough.
    pub unfinished: Vec<usize>,
}

/// Unknown files by the checksums of their beginnings.
pub struct HeirFinder {
    paths: Vec<PathBuf>,
    /// By how many beginnings a file has at least, and the last of those. Each list is in path order.
    as_long: HashMap<(usize, u32), Vec<usize>>,
    /// The same for the files whose heads have no more than that.
    no_longer: HashMap<(usize, u32), Vec<usize>>,
}

impl HeirFinder {
    pub fn new(unknown: &[UnknownFile], heads: &Heads) -> Self {
        let paths = Vec::from_iter(unknown.iter().map(|one| one.file.absolute_path()));
        let mut order = Vec::from_iter(0..unknown.len());
        order.sort_by_key(|&at| paths[at].as_os_str());
        let mut finder = Self { paths, as_long: HashMap::default(), no_longer: HashMap::default() };
        for at in order {
            let mut print = Fingerprint::default();
            print.extend(0, heads.get(&unknown[at].file).unwrap_or_default());
            marks(&print).for_each(|mark| finder.as_long.entry(mark).or_default().push(at));
            finder.no_longer.entry(marks(&print).last().unwrap_or_default()).or_default().push(at);
        }
        finder
    }

    /// The files that begin as the log does. Of very many, those whose paths are nearest to its own.
    fn candidates(&self, position: &LogPosition) -> Vec<usize> {
        let mut marks = Vec::from_iter([(0, 0)].into_iter().chain(marks(&position.read)));
        let longer = marks.pop().and_then(|last| self.as_long.get(&last));
        let lists = marks.iter().filter_map(|mark| self.no_longer.get(mark)).chain(longer);
        let nearest = |list: &'_ Vec<usize>| {
            let own = list.partition_point(|&at| self.paths[at].as_os_str() < &*position.path);
            let first = own.saturating_sub(MOST_COMPARED / 2);
            list[first..list.len().min(first + MOST_COMPARED)].to_vec()
        };
        let mut candidates = Vec::from_iter(lists.flat_map(nearest));
        candidates.sort_unstable();
        candidates
    }

    /// Looks among `unknown`, which has the likeliest first. It gives up if a rotation comes between.
    pub fn search(&self, log: &Log, unknown: &[UnknownFile]) -> Option<Inheritance> {
        let (position, mut found) = (&log.position, Inheritance::default());
        if position.read.length == 0 {
            return Some(found);
        }
        let has_original = log.has_original();
        for at in self.candidates(position) {
            let one = &unknown[at];
            // While the original is there, a file that only begins like it is another log.
            let is_unrelated = has_original && !one.is_rotation && !one.file.has_rotation_suffix();
            if one.is_taken || is_unrelated || was_truncated(position, &self.paths[at]) {
                continue;
            }
            match compare(position, &one.file).transpose()? {
                Ok((Likeness::Whole, form)) => {
                    found.heir = Some((at, form));
                    break;
                }
                Ok((Likeness::Shorter(copy), _))
                    if one.originality != Originality::Copy
                        && is_short_copy(position, &one.file, &copy) =>
                {
                    found.heir = found.heir.or(Some((at, LogForm::ShortCopy(copy))));
                }
                Ok((Likeness::Unfinished, _)) | Err(_) => found.unfinished.push(at),
                Ok(_) => {}
            }
        }
        Some(found)
    }
}

/// The beginnings that lie within a head, each with its number from 1.
fn marks(print: &Fingerprint) -> impl Iterator<Item = (usize, u32)> {
    (1..).zip(print.beginnings().iter().copied()).take(HEAD.ilog2() as usize + 1)
}

fn compare(position: &LogPosition, file: &FoundFile) -> io::Result<Option<(Likeness, LogForm)>> {
    let Some(mut content) = LogContent::open(file)? else { return Ok(None) };
    let form =
        if content.is_compressed() { LogForm::Compressed { length: None } } else { LogForm::Plain };
    Ok(Some((position.read.compare(&mut content)?, form)))
}

/// Whether this is the plain file that lost the log's content. What it has now is new, however alike.
fn was_truncated(position: &LogPosition, path: &Path) -> bool {
    position.key.is_none()
        && matches!(position.form, LogForm::Plain)
        && path == Path::new(&position.path)
}

/// Whether a file that begins as a log does, and is shorter, was copied from it while it still
/// grew. A new file that begins alike is younger than the log's last line.
fn is_short_copy(position: &LogPosition, file: &FoundFile, copy: &Fingerprint) -> bool {
    match &position.form {
        LogForm::ShortCopy(known) if known.is_same(copy) => true,
        _ => position.key.is_none() || file.extent.modified <= position.extent.modified,
    }
}
