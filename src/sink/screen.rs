//! A table that is redrawn in place on a terminal. It shows what fits, and all of itself at the end.

use unicode_width::UnicodeWidthStr;

use crate::base::Result;
use crate::write::Stdout;

#[derive(Default)]
pub struct Screen {
    table: Vec<u8>,
    lines_drawn: usize,
}

impl Screen {
    pub fn is_blank(&self) -> bool {
        self.table.is_empty()
    }

    pub fn draw(&mut self, table: Vec<u8>) -> Result<()> {
        let (height, width) = Stdout::size().unwrap_or((24, 80));
        let mut frame = self.erasure();
        self.lines_drawn = 0;
        for line in String::from_utf8_lossy(&table).lines() {
            // The window may have been made narrower since the table was fitted to it.
            let lines = visible_width(line).div_ceil(width).max(1);
            if self.lines_drawn + lines >= height {
                break;
            }
            self.lines_drawn += lines;
            frame.extend([line, "\n"]);
        }
        self.table = table;
        Stdout::write(frame.as_bytes())
    }

    pub fn finish(self) -> Result<()> {
        Stdout::write(&[self.erasure().as_bytes(), &self.table].concat())
    }

    fn erasure(&self) -> String {
        if self.lines_drawn == 0 {
            String::new()
        } else {
            format!("\r\x1b[{}A\x1b[J", self.lines_drawn)
        }
    }
}

/// The width of a line without its colours.
fn visible_width(line: &str) -> usize {
    let mut pieces = line.split('\x1b');
    let first = pieces.next().map_or(0, str::width);
    first
        + pieces
            .filter_map(|piece| piece.split_once('m'))
            .map(|(_, text)| text.width())
            .sum::<usize>()
}
