//! A page of HTML that is named `.xls`, as many web applications export a table. Spreadsheet
//! programs open it as one sheet, in which text outside the tables has rows of its own.

use std::collections::BTreeMap;
use std::path::Path;

use html5gum::{StartTag, Token, Tokenizer, naive_next_state};

use super::sheets::{Sheets, past_limit};
use crate::base::Fault;
use crate::read::Decoding;
use crate::read::documents::failures::damaged;
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;

/// What such a file may begin with.
const OPENINGS: [&str; 9] =
    ["<!doctype html", "<html", "<head", "<meta", "<style", "<body", "<div", "<table", "<h1"];
/// A page is read in memory.
const LARGEST: usize = 256 << 20;

/// Whether a file with this name and these first bytes is such a page.
pub fn is_html_sheet(name: &Path, head: &[u8]) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xls")) && {
        let head = encoding_rs::UTF_8.decode(head).0.to_ascii_lowercase();
        head.trim_start().starts_with('<') && OPENINGS.iter().any(|tag| head.contains(tag))
    }
}

/// Sends the page as a sheet.
pub fn read_html_sheet(
    stream: ByteStream,
    decoding: Decoding,
    out: &mut Extraction,
) -> Result<(), Fault> {
    let mut page = Vec::new();
    decoding.each_block(stream, out.run, |block| {
        page.extend(block.bytes);
        if page.len() > LARGEST {
            return Err(past_limit(LARGEST >> 20, "MiB of HTML"));
        }
        Ok(())
    })?;
    out.learn(|facts| facts.is_typed = true)?;
    Sheets::send(out, |sheets| {
        if !sheets.begin("Sheet1", false)? {
            return Ok(());
        }
        let (mut tokens, mut sheet) = (Tokenizer::new(&page[..]), HtmlSheet::default());
        while let Some(Ok(token)) = tokens.next() {
            if let Token::StartTag(tag) = &token
                && let Some(state) = naive_next_state(&tag.name).filter(|_| !tag.self_closing)
            {
                tokens.set_state(state);
            }
            sheet.visit(token, sheets)?;
        }
        sheet.finish(sheets)
    })
}

#[derive(Default)]
struct HtmlSheet {
    row: u64,
    column: u64,
    /// The text of the cell in hand, or of what lies between cells.
    text: String,
    /// The columns that the cell in hand spans, if there is one.
    cell: Option<u64>,
    /// By their first column, the cells that reach down: their last row, and their columns.
    covering: BTreeMap<u64, (u64, u64)>,
    open_tables: usize,
    is_unseen: bool,
}

impl HtmlSheet {
    fn visit(&mut self, token: Token, sheets: &mut Sheets) -> Result<(), Fault> {
        let (name, start) = match &token {
            Token::StartTag(tag) => (&tag.name[..], Some(tag)),
            Token::EndTag(tag) => (&tag.name[..], None),
            Token::String(run) if !self.is_unseen => {
                self.text += &String::from_utf8_lossy(run);
                return sheets.check_length(self.text.len());
            }
            _ => return Ok(()),
        };
        match (name, start) {
            (b"script" | b"style" | b"title" | b"xml", _) => {
                self.is_unseen = start.is_some_and(|tag| !tag.self_closing);
            }
            (b"td" | b"th", Some(tag)) => self.begin_cell(tag, sheets)?,
            (b"td" | b"th", None) => self.end_cell(sheets)?,
            (b"tr", _) => self.end_row(sheets)?,
            (b"table", Some(_)) => {
                self.end_row(sheets)?;
                self.open_tables += 1;
            }
            (b"table", None) => {
                self.end_row(sheets)?;
                self.covering.clear();
                // An empty row sets it apart from what follows.
                (self.row, self.open_tables) = (self.row + 1, self.open_tables.saturating_sub(1));
            }
            (b"br" | b"p" | b"div" | b"li" | b"caption" | [b'h', b'1'..=b'6'], _) => {
                self.text.push(' ');
                if self.cell.is_none() {
                    self.end_row(sheets)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn begin_cell(&mut self, tag: &StartTag<()>, sheets: &mut Sheets) -> Result<(), Fault> {
        self.end_cell(sheets)?;
        while let Some(&(_, columns)) = self.covering.get(&self.column) {
            self.column += columns;
        }
        let [columns, rows] = [&b"colspan"[..], b"rowspan"].map(|name| {
            let stated = tag.attributes.get(name).and_then(|span| str::from_utf8(span).ok());
            stated.and_then(|span| span.trim().parse::<u16>().ok()).map_or(1, u64::from).max(1)
        });
        if rows > 1 {
            self.covering.insert(self.column, (self.row + rows - 1, columns));
        }
        self.cell = Some(columns);
        sheets.merge(self.column, self.row, self.row + rows - 1)
    }

    fn end_cell(&mut self, sheets: &mut Sheets) -> Result<(), Fault> {
        let text = std::mem::take(&mut self.text);
        // Spaces that do not break may group digits, and so stay within a value.
        let text = Vec::from_iter(text.trim().split_ascii_whitespace()).join(" ");
        sheets.text(self.column, &text)?;
        self.column += self.cell.take().unwrap_or(u64::from(!text.is_empty()));
        Ok(())
    }

    fn end_row(&mut self, sheets: &mut Sheets) -> Result<(), Fault> {
        self.end_cell(sheets)?;
        if std::mem::take(&mut self.column) > 0 {
            sheets.end_row(self.row, 1)?;
            self.row += 1;
            self.covering.retain(|_, (bottom, _)| *bottom >= self.row);
        }
        Ok(())
    }

    fn finish(mut self, sheets: &mut Sheets) -> Result<(), Fault> {
        if self.open_tables > 0 {
            return Err(damaged("its table has no end, so it is cut short"));
        }
        self.end_row(sheets)
    }
}
