//! The grammar of JSON, followed through one record.

use std::ops::Range;

use super::strings::{Value, next_special};

/// How deep objects may lie within a record. What is inside a list has no limit.
const DEEPEST: usize = 64;

/// An object's key is repeated in the name of every value below it, so a short record could make
/// names without end. This bounds the repeated bytes in one record.
const MOST_REPEATED_MIB: usize = 16;

#[derive(Clone, Copy)]
pub enum Problem {
    Expected(&'static str),
    TooDeep,
    TooManyNames,
}

impl Problem {
    /// `read` is the record as far as it was right.
    #[cold]
    pub fn describe(self, read: &[u8]) -> String {
        let column = read.iter().rev().take_while(|&&byte| byte != b'\n').count() + 1;
        let line = match memchr::memchr_iter(b'\n', read).count() {
            0 => String::new(),
            lines => format!(" of its line {}", lines + 1),
        };
        match self {
            Self::Expected(what) => {
                format!("it is not a JSON object: expected {what} at column {column}{line}")
            }
            Self::TooDeep => format!("its objects are nested more than {DEEPEST} deep, the limit"),
            Self::TooManyNames => {
                format!(
                    "its nested keys, joined by dots, pass the limit of {MOST_REPEATED_MIB} MiB"
                )
            }
        }
    }
}

type Walked<T = ()> = Result<T, Problem>;

/// The visitor of a walk that only checks.
pub fn ignore(_: &[u8], _: Value, _: Range<usize>) {}

pub struct Walk<'a, F> {
    /// It goes on past the record, so that strings can be searched 16 bytes at a time.
    batch: &'a [u8],
    /// The batch up to the end of the record.
    text: &'a [u8],
    /// The next byte, or the first that is wrong.
    pub at: usize,
    /// The name of the object in hand, which is its key after those of the objects around it.
    path: &'a mut Vec<u8>,
    /// The bytes of outer keys in the names so far.
    repeated: usize,
    visit: F,
}

impl<'a, F: FnMut(&[u8], Value, Range<usize>)> Walk<'a, F> {
    #[inline(always)]
    pub fn new(batch: &'a [u8], record: Range<usize>, path: &'a mut Vec<u8>, visit: F) -> Self {
        path.clear();
        Self { batch, text: &batch[..record.end], at: record.start, path, repeated: 0, visit }
    }

    /// Reads one object, and stops after it.
    pub fn record(&mut self) -> Walked {
        self.expect(b'{', "`{`")?;
        self.members(0)
    }

    pub fn end(&mut self) -> Walked {
        self.peek().map_or(Ok(()), |_| Err(Problem::Expected("nothing more")))
    }

    /// Reads what follows an object's `{`.
    fn members(&mut self, depth: usize) -> Walked {
        if depth > DEEPEST {
            return Err(Problem::TooDeep);
        }
        if self.take(b'}') {
            return Ok(());
        }
        let outer = self.path.len();
        loop {
            let key = self.key()?;
            let is_object = self.take(b'{');
            let start = self.at;
            if outer == 0 && !is_object && !key.is_escaped {
                let value = self.value()?;
                (self.visit)(key.span.of(self.text), value, start..self.at);
            } else {
                self.extend_path(key)?;
                if is_object {
                    self.members(depth + 1)?;
                } else {
                    let value = self.value()?;
                    (self.visit)(self.path, value, start..self.at);
                }
                self.path.truncate(outer);
            }
            if !self.take(b',') {
                return self.expect(b'}', "`,` or `}`");
            }
        }
    }

    fn extend_path(&mut self, key: Value) -> Walked {
        self.repeated += self.path.len();
        if self.repeated > MOST_REPEATED_MIB << 20 {
            return Err(Problem::TooManyNames);
        }
        if !self.path.is_empty() {
            self.path.push(b'.');
        }
        key.write(self.text, self.path);
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self) -> Walked<Value> {
        self.expect(b'"', "a key in quotes")?;
        let key = self.string()?;
        self.expect(b':', "`:`").map(|()| key)
    }

    /// Any value but an object.
    #[inline(always)]
    pub fn value(&mut self) -> Walked<Value> {
        match self.peek() {
            Some(b'[') => {}
            // Python writes this for a missing number.
            Some(b'N') => return self.word(b"NaN").map(|()| Value::typed(0..0)),
            _ => return self.scalar(),
        }
        // A copy does the rare work, so that this walk can stay in registers.
        let (start, mut path) = (self.at, Vec::new());
        let mut copy = Walk::new(self.batch, start..self.text.len(), &mut path, ignore);
        let read = copy.list();
        self.at = copy.at;
        read.map(|()| Value::typed(start..self.at))
    }

    #[inline(always)]
    fn scalar(&mut self) -> Walked<Value> {
        let (first, start) = (self.peek(), self.at);
        match first {
            Some(b'"') => {
                self.at += 1;
                return self.string();
            }
            Some(b'n') => return self.word(b"null").map(|()| Value::typed(0..0)),
            Some(b't') => self.word(b"true")?,
            Some(b'f') => self.word(b"false")?,
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ => return Err(Problem::Expected("a value")),
        }
        Ok(Value::typed(start..self.at))
    }

    /// Passes over a list, with a loop, since it may be nested to any depth.
    fn list(&mut self) -> Walked {
        // What closes each list or object that is open.
        let mut open = Vec::new();
        loop {
            let closer = match self.peek() {
                Some(b'[') => Some(b']'),
                Some(b'{') => Some(b'}'),
                _ => self.scalar().map(|_| None)?,
            };
            self.at += usize::from(closer.is_some());
            if let Some(closer) = closer.filter(|&closer| !self.take(closer)) {
                open.push(closer);
            } else {
                while let Some(&closer) = open.last().filter(|_| !self.take(b',')) {
                    self.expect(closer, "`,` or a closing bracket")?;
                    open.pop();
                }
            }
            match open.last() {
                None => return Ok(()),
                Some(b'}') => drop(self.key()?),
                Some(_) => {}
            }
        }
    }

    /// Reads what follows a string's opening quote.
    #[inline(always)]
    fn string(&mut self) -> Walked<Value> {
        let (start, mut is_escaped) = (self.at, false);
        loop {
            self.at = next_special(self.batch, self.at..self.text.len());
            match self.text.get(self.at) {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(Value { is_escaped, ..Value::plain(start..self.at - 1) });
                }
                Some(b'\\') => is_escaped = true,
                _ => return Err(Problem::Expected("a closing quote")),
            }
            self.escape()?;
        }
    }

    #[inline(always)]
    fn escape(&mut self) -> Walked {
        self.at += 1;
        let is_valid = if self.take_if(|byte| byte == b'u') {
            (0..4).all(|_| self.take_if(|byte| byte.is_ascii_hexdigit()))
        } else {
            self.take_if(|byte| b"\"\\/bfnrt".contains(&byte))
        };
        if is_valid { Ok(()) } else { Err(Problem::Expected("a valid escape")) }
    }

    #[inline(always)]
    fn number(&mut self) -> Walked {
        self.take_if(|byte| byte == b'-');
        if !self.take_if(|byte| byte == b'0') {
            self.digits()?;
        }
        if self.take_if(|byte| byte == b'.') {
            self.digits()?;
        }
        if self.take_if(|byte| byte | 0x20 == b'e') {
            self.take_if(|byte| matches!(byte, b'+' | b'-'));
            self.digits()?;
        }
        Ok(())
    }

    /// Counts digits eight at a time, since a branch on a number's length could not be predicted.
    #[inline(always)]
    fn digits(&mut self) -> Walked {
        let (start, each) = (self.at, |byte| u64::from_le_bytes([byte; 8]));
        if let Some(bytes) = self.batch.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            let values = u64::from_le_bytes(*bytes) ^ each(b'0');
            let others = (values | values.wrapping_add(each(0x76))) & each(0x80);
            self.at = self.text.len().min(start + others.trailing_zeros() as usize / 8);
        }
        while self.take_if(|byte| byte.is_ascii_digit()) {}
        if self.at > start { Ok(()) } else { Err(Problem::Expected("a digit")) }
    }

    #[inline(always)]
    fn word(&mut self, word: &[u8]) -> Walked {
        let is_all = word.iter().all(|&letter| self.take_if(|byte| byte == letter));
        if is_all { Ok(()) } else { Err(Problem::Expected("a value")) }
    }

    /// Passes over white space, and gives the byte after it.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.get(self.at)?;
            if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    /// Passes over white space, and over `byte` if that comes next.
    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        self.take_if(|next| next == byte) || (self.peek() == Some(byte) && self.take_if(|_| true))
    }

    #[inline(always)]
    fn take_if(&mut self, test: impl Fn(u8) -> bool) -> bool {
        let is_taken = self.text.get(self.at).is_some_and(|&byte| test(byte));
        if is_taken {
            self.at += 1;
        }
        is_taken
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8, what: &'static str) -> Walked {
        if self.take(byte) { Ok(()) } else { Err(Problem::Expected(what)) }
    }
}
