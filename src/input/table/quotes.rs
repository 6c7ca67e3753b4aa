//! Finds the line ends that end a record, as against those inside a quoted cell.
//!
//! A quote opens a cell only at the cell's start, blanks aside. Anywhere else outside quotes it is
//! an ordinary character, as in `5" disk`. `cells.rs` reads by the same rule.

use crate::input::Boundary;
use crate::sys::simd::Finder;

#[derive(Clone)]
pub struct RecordEnds {
    /// Only a format with delimiters has quoting.
    has_quoting: bool,
    is_delimiter: [bool; 256],
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    CellStart,
    Unquoted,
    Quoted,
    /// Just after a quote that closes the cell, unless another follows.
    Closed,
}

impl RecordEnds {
    pub fn new(delimiters: &[u8]) -> Self {
        let is_delimiter = std::array::from_fn(|byte| delimiters.contains(&(byte as u8)));
        Self { has_quoting: !delimiters.is_empty(), is_delimiter, state: State::CellStart }
    }

    /// Calls `outside` with the start and the bytes of each stretch that is outside quotes.
    #[inline]
    pub fn scan(&mut self, bytes: &[u8], mut outside: impl FnMut(usize, &[u8])) {
        if !self.has_quoting {
            return outside(0, bytes);
        }
        let mut quotes = Finder::new(|block| block.mask(|lanes| lanes.is(b'"')));
        let mut from = 0;
        loop {
            let quote = quotes.next(bytes, from, bytes.len());
            if self.state != State::Quoted && quote > from {
                outside(from, &bytes[from..quote]);
                self.pass(&bytes[from..quote]);
            }
            if quote == bytes.len() {
                return;
            }
            self.state = match self.state {
                State::CellStart | State::Closed => State::Quoted,
                State::Quoted => State::Closed,
                State::Unquoted => State::Unquoted,
            };
            from = quote + 1;
        }
    }

    #[inline]
    fn pass(&mut self, stretch: &[u8]) {
        let ends_a_cell = |byte: u8| byte == b'\n' || self.is_delimiter[usize::from(byte)];
        self.state =
            match stretch.iter().rfind(|&&byte| ends_a_cell(byte) || !matches!(byte, b' ' | b'\t'))
            {
                Some(&byte) if ends_a_cell(byte) => State::CellStart,
                None if self.state == State::CellStart => State::CellStart,
                _ => State::Unquoted,
            };
    }

    /// The position after each record in `bytes`.
    pub fn all(&mut self, bytes: &[u8]) -> Vec<usize> {
        let mut ends = Vec::new();
        self.scan(bytes, |start, stretch| {
            ends.extend(memchr::memchr_iter(b'\n', stretch).map(|at| start + at + 1))
        });
        ends
    }
}

impl Boundary for RecordEnds {
    fn piece(&self) -> &'static str {
        if self.state == State::Quoted { "a quote is left open, or its record" } else { "a record" }
    }

    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut last = None;
        self.scan(bytes, |start, stretch| {
            last =
                stretch.iter().rposition(|&byte| byte == b'\n').map(|at| start + at + 1).or(last);
        });
        last
    }
}
