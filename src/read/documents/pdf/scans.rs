//! Pages that are mostly a picture and have next to no text. Their words cannot be counted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};

use super::poppler::Poppler;
use crate::base::{Cause, Fault};
use crate::read::documents::scans::LEAST_TEXT;
use crate::read::read_failure;

/// A file of this many pages may begin with a cover.
const PAGES_FOR_A_COVER: usize = 5;
/// One page in this many may be a plate.
const PAGES_FOR_A_PLATE: usize = 20;
const POINTS_PER_INCH: f64 = 72.0;

/// What the text alone shows of a file's pages.
#[derive(Default)]
pub struct PageSurvey {
    pages: usize,
    has_text: bool,
    /// The pages with next to no text, in order.
    sparse: Vec<usize>,
}

impl PageSurvey {
    pub fn add(&mut self, number: usize, page: &str) {
        let text = page.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(LEAST_TEXT).count();
        self.pages = number;
        self.has_text |= text > 0;
        self.sparse.extend((text < LEAST_TEXT).then_some(number));
    }

    /// Fails a file that has scans, or gives a note on the pictures that are passed over.
    pub fn judge(&self, poppler: &Poppler, skips_scans: bool) -> Result<Option<String>, Fault> {
        let scans = self.scans(poppler)?;
        let has_cover = self.pages >= PAGES_FOR_A_COVER && scans.first() == Some(&1);
        let plates = scans.len() - usize::from(has_cover);
        let problem = match listed(&scans) {
            None if self.has_text => return Ok(None),
            None => "the PDF has no text, so it may be a scan".to_owned(),
            Some(pages) if scans.len() == 1 => format!("page {pages} is a picture with no text"),
            Some(pages) => format!("pages {pages} are pictures with no text"),
        };
        if skips_scans || (self.has_text && plates <= self.pages / PAGES_FOR_A_PLATE) {
            return Ok(Some(format!("{problem}; any words there are not counted")));
        }
        Err(Cause::bad(format!(
            "{problem}; to have the words of scans recognised, give --convert '*.pdf=ocrmypdf -q \
             --redo-ocr --output-type pdf {{}} -', or read only the rest with --scans skip"
        ))
        .into())
    }

    fn scans(&self, poppler: &Poppler) -> Result<Vec<usize>, Fault> {
        let (Some(&first), Some(&last)) = (self.sparse.first(), self.sparse.last()) else {
            return Ok(Vec::new());
        };
        // A scan may come in strips, so the areas of a page's pictures are added up.
        let mut covered = BTreeMap::<usize, f64>::new();
        each_row(poppler.print("pdfimages", [first, last], &["-list", "{}"])?, |row| {
            let (page, area) = picture(row)?;
            self.sparse.binary_search(&page).ok()?;
            *covered.entry(page).or_default() += area;
            Some(())
        })?;
        let mut scans = BTreeMap::new();
        if !covered.is_empty() {
            each_row(poppler.print("pdfinfo", [first, last], &["{}"])?, |row| {
                let ["Page", page, "size:", width, "x", height, ..] = row else { return None };
                let (page, area) = (page.parse().ok()?, number(width)? * number(height)?);
                scans.insert(page, *covered.get(&page)? >= area / 2.0);
                Some(())
            })?;
        }
        Ok(scans.into_iter().filter_map(|(page, is_scan)| is_scan.then_some(page)).collect())
    }
}

/// Shows `visit` the words of each line.
fn each_row(table: File, mut visit: impl FnMut(&[&str]) -> Option<()>) -> Result<(), Cause> {
    for line in BufReader::new(table).split(b'\n') {
        let line = line.map_err(|error| read_failure(&error))?;
        visit(&Vec::from_iter(String::from_utf8_lossy(&line).split_whitespace()));
    }
    Ok(())
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok()
}

/// The page of a row of `pdfimages -list`, and the square points that its picture covers there. A
/// mask lies over a picture that has a row of its own.
fn picture(row: &[&str]) -> Option<(usize, f64)> {
    let [page, _, "image" | "stencil", width, height, .., across, down, _, _] = row else {
        return None;
    };
    let points = |pixels, per_inch| Some(number(pixels)? / number(per_inch)? * POINTS_PER_INCH);
    Some((page.parse().ok()?, points(width, across)? * points(height, down)?))
}

/// Such as `2-4, 7`, unless there are none.
fn listed(pages: &[usize]) -> Option<String> {
    const MOST_RUNS: usize = 20;
    let runs = pages.chunk_by(|page, next| page + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let mut runs = Vec::from_iter(runs.take(MOST_RUNS + 1));
    runs.iter_mut().skip(MOST_RUNS).for_each(|run| *run = "and more".to_owned());
    (!runs.is_empty()).then(|| runs.join(", "))
}
