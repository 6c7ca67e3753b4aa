//! Plain standard input as a source: one unit, which cannot be sent twice.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use crate::base::Result;
use crate::read::FileReader;
use crate::sys::files::Readers;
use crate::sys::pipe;
use crate::topology::{Context, Feed, Source};
use crate::tuple::{Flow, Label, Shape, Unit, Units};

pub struct StandardInput {
    /// What was read while looking for frames. Unless on a terminal, it is empty only if the input
    /// is.
    pub head: Vec<u8>,
    pub reader: FileReader,
}

impl StandardInput {
    /// One unit of text. It is sure to end only if standard input is a regular file.
    pub fn shape() -> Shape {
        Shape::text(
            Units::Stream,
            if pipe::is_file(io::stdin()) { Flow::Finite } else { Flow::Live },
        )
    }

    /// Reads until the end, or until `unit` fails while there is nothing to read.
    pub fn reader(unit: &Unit) -> impl Read {
        InterruptibleStdin { unit, ended: false }
    }
}

impl Source for StandardInput {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        if io::stdin().is_terminal() {
            cx.run.note(
                "waiting for input from the terminal; end it with Ctrl-D, or name files to read",
            );
        } else if self.head.is_empty() {
            // No input is no unit. The writer may have died at its start, and an empty total must
            // not then replace a report.
            return feed.finish();
        }
        let receipt =
            feed.open(Label { name: "standard input".into(), ..Label::named("stdin") })?;
        let unit = receipt.unit().clone();
        let file = io::stdin().as_fd().try_clone_to_owned().map(File::from);
        file.and_then(|file| file.metadata())
            .iter()
            .for_each(|about| unit.restrict(Readers::of(about)));
        let (bytes, is_live) = (self.head.chain(Self::reader(&unit)), !pipe::is_file(io::stdin()));
        self.reader.send_stream(bytes, is_live, &unit, feed)?;
        feed.close(receipt)?;
        feed.finish()
    }
}

struct InterruptibleStdin<'a> {
    unit: &'a Unit,
    /// A terminal reports its end only once.
    ended: bool,
}

impl Read for InterruptibleStdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.ended && !self.unit.is_failed() {
            if pipe::is_readable(io::stdin(), Duration::from_millis(100)) {
                let count = rustix::io::read(io::stdin(), &mut *buffer)?;
                self.ended = count == 0;
                return Ok(count);
            }
        }
        Ok(0)
    }
}
