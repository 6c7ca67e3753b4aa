//! Rich Text Format, read as a stream. Its text is what a Word document's would be.
//!
//! A file is groups in braces, control words such as `\par`, and bytes in the code page of the
//! current font. A group inherits its settings, and a control word may say that it is no text.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1252};

use crate::base::{Cause, Fault};
use crate::read::documents::failures::{damaged, too_long};
use crate::read::documents::paragraphs::Paragraphs;
use crate::read::documents::symbols::symbol;
use crate::read::extraction::Extraction;
use crate::read::read_failure;
use crate::read::stream::ByteStream;
use crate::words::OfficeCount;

const DEEPEST: usize = 1000;
const LONGEST_WORD: usize = 32;
const LONGEST_LABEL: usize = 256;

/// The groups that hold no text of the document's, beside those that `\*` marks.
#[rustfmt::skip]
const ASIDE: [&str; 30] = [
    "aftncn", "aftnsep", "aftnsepc", "annotation", "colortbl", "fldinst", "footer", "footerf",
    "footerl", "footerr", "ftncn", "ftnsep", "ftnsepc", "header", "headerf", "headerl", "headerr",
    "info", "NeXTGraphic", "nonesttables", "nonshppict", "object", "pict", "pn",
    "shprslt", "sp", "stylesheet", "tc", "template", "xe",
];

#[rustfmt::skip]
const CHARACTERS: [(&str, &str); 13] = [
    ("bullet", "•"), ("emdash", "—"), ("emspace", " "), ("endash", "–"), ("enspace", " "),
    ("ldblquote", "“"), ("lquote", "‘"), ("qmspace", " "), ("rdblquote", "”"), ("rquote", "’"),
    ("tab", "\t"), ("zwj", "\u{200D}"), ("zwnj", "\u{200C}"),
];

/// Windows' numbers for the character sets of fonts, and their code pages.
#[rustfmt::skip]
const CHARSETS: [(i32, i32); 15] = [
    (0, 1252), (77, 10000), (128, 932), (129, 949), (134, 936), (136, 950), (161, 1253),
    (162, 1254), (163, 1258), (177, 1255), (178, 1256), (186, 1257), (204, 1251), (222, 874),
    (238, 1250),
];

pub fn read(stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
    let (mut tokens, limit) = (RtfTokens::new(stream), out.run.limits.record);
    Paragraphs::send(out, |text| {
        let mut document = RichText { code_page: 1252, ..RichText::default() };
        // A byte order mark may come first.
        while !matches!(tokens.next()?, RtfToken::Open) {}
        text.open();
        while document.take(tokens.next()?, text)? {
            if document.bytes.len() > limit {
                return Err(too_long(limit));
            }
        }
        while let Some(byte) = tokens.peek()? {
            if byte == b'\\' {
                return Err(damaged("the RTF goes on after its last brace"));
            }
            tokens.source.consume(1);
        }
        Ok(())
    })
}

enum RtfToken<'a> {
    Open,
    Close,
    /// A control word, and its number.
    Word(&'a str, Option<i32>),
    /// A backslash, and this character.
    Symbol(u8),
    Byte(u8),
}

struct RtfTokens<R> {
    source: BufReader<R>,
    word: String,
}

impl<R: Read> RtfTokens<R> {
    fn new(source: R) -> Self {
        Self { source: BufReader::new(source), word: String::new() }
    }

    fn peek(&mut self) -> Result<Option<u8>, Cause> {
        Ok(self.source.fill_buf().map_err(|error| read_failure(&error))?.first().copied())
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        let byte = self.peek()?.ok_or_else(|| damaged("the RTF is cut short"))?;
        self.source.consume(1);
        Ok(byte)
    }

    fn byte_if(&mut self, is_wanted: impl Fn(&u8) -> bool) -> Result<Option<u8>, Cause> {
        Ok(self.peek()?.filter(is_wanted).inspect(|_| self.source.consume(1)))
    }

    /// A document ends with a brace, so the end of the input is damage.
    fn next(&mut self) -> Result<RtfToken<'_>, Fault> {
        loop {
            return Ok(match self.byte()? {
                b'\r' | b'\n' | 0 => continue,
                b'{' => RtfToken::Open,
                b'}' => RtfToken::Close,
                b'\\' => match self.byte()? {
                    b'\'' => {
                        let digits = [self.byte()?, self.byte()?];
                        let byte = u8::from_str_radix(&String::from_utf8_lossy(&digits), 16);
                        RtfToken::Byte(byte.map_err(|_| damaged(r"\' lacks its two digits"))?)
                    }
                    b'\r' | b'\n' => RtfToken::Word("par", None),
                    byte @ (b'\\' | b'{' | b'}') => RtfToken::Byte(byte),
                    letter if letter.is_ascii_alphabetic() => self.word(letter)?,
                    other => RtfToken::Symbol(other),
                },
                byte => RtfToken::Byte(byte),
            });
        }
    }

    fn word(&mut self, first: u8) -> Result<RtfToken<'_>, Fault> {
        self.word.clear();
        self.word.push(first.into());
        while let Some(letter) = self.byte_if(u8::is_ascii_alphabetic)? {
            self.word.extend((self.word.len() < LONGEST_WORD).then_some(char::from(letter)));
        }
        let sign = if self.byte_if(|&byte| byte == b'-')?.is_some() { -1 } else { 1 };
        let mut number = None::<i32>;
        while let Some(digit) = self.byte_if(u8::is_ascii_digit)? {
            let tens = number.unwrap_or(0).saturating_mul(10);
            number = Some(tens.saturating_add(i32::from(digit - b'0')));
        }
        self.byte_if(|&byte| byte == b' ')?;
        if self.word == "bin" {
            // So many bytes of a picture follow, and any of them may look like a brace.
            (0..number.unwrap_or(0)).try_for_each(|_| self.byte().map(drop))?;
        }
        Ok(RtfToken::Word(&self.word, number.map(|number| sign * number)))
    }
}

/// What a group holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum GroupKind {
    #[default]
    Text,
    /// No text of its own, but perhaps a group that has some, as a shape has.
    Wrapper,
    Fonts,
    /// The bullet or number of a list's item.
    Label,
    Aside,
}

#[derive(Clone, Copy, Default)]
struct RtfGroup {
    kind: GroupKind,
    font: Option<i32>,
    is_hidden: bool,
    is_deleted: bool,
    /// How many characters follow each `\u`, for readers that do not know it. The default is 1.
    stand_ins: Option<i32>,
    /// Whether it is a note or a text box, which interrupts the paragraph that it is in.
    is_inset: bool,
}

#[derive(Clone, Copy, Default)]
struct RtfFont {
    code_page: Option<i32>,
    is_symbol: bool,
}

#[derive(Default)]
struct RichText {
    group: RtfGroup,
    outer: Vec<RtfGroup>,
    fonts: HashMap<i32, RtfFont>,
    default_font: i32,
    code_page: i32,
    /// Text that is yet to be decoded, since a character may take two bytes or two `\u`.
    bytes: Vec<u8>,
    high_surrogate: Option<u16>,
    stand_ins_left: i32,
    label: String,
    /// Whether `\*` has said that the group is to be passed over unless its first word is known.
    is_optional: bool,
}

impl RichText {
    /// Says whether the document goes on.
    fn take(&mut self, token: RtfToken, text: &mut Paragraphs) -> Result<bool, Fault> {
        if !matches!(token, RtfToken::Byte(_)) {
            self.flush(text)?;
        }
        match token {
            RtfToken::Open if self.outer.len() == DEEPEST => {
                return Err(damaged(format_args!("its groups nest more than {DEEPEST} deep")));
            }
            RtfToken::Open => {
                self.outer.push(self.group);
                (self.group.is_inset, self.stand_ins_left) = (false, 0);
            }
            RtfToken::Close => {
                if self.group.is_inset {
                    text.close()?;
                }
                let Some(outer) = self.outer.pop() else { return Ok(false) };
                if outer.kind != GroupKind::Label {
                    text.label(OfficeCount::of(&std::mem::take(&mut self.label)).words as u64);
                }
                (self.group, self.stand_ins_left, self.is_optional) = (outer, 0, false);
            }
            _ if self.group.kind == GroupKind::Aside => {}
            _ if self.stand_ins_left > 0 => self.stand_ins_left -= 1,
            RtfToken::Byte(byte) => self.bytes.push(byte),
            RtfToken::Symbol(b'*') => self.is_optional = true,
            RtfToken::Symbol(b'~') => self.push("\u{A0}", text)?,
            RtfToken::Symbol(b'_') => self.push("\u{2011}", text)?,
            RtfToken::Symbol(_) => {}
            RtfToken::Word(word, number) => match self.kind_begun_by(word, text) {
                Some(kind) => self.group.kind = kind,
                None => self.control(word, number, text)?,
            },
        }
        Ok(true)
    }

    fn kind_begun_by(&mut self, word: &str, text: &mut Paragraphs) -> Option<GroupKind> {
        let is_optional = std::mem::take(&mut self.is_optional);
        let is_in_fonts = self.group.kind == GroupKind::Fonts;
        Some(match word {
            "listtext" | "pntext" if self.is_shown() => GroupKind::Label,
            "fonttbl" => GroupKind::Fonts,
            "footnote" | "shptxt" | "dptxbxtext" if !self.group.is_inset => {
                self.group.is_inset = true;
                text.open();
                GroupKind::Text
            }
            // `upr` has its text twice: in a code page, and under `ud` in Unicode.
            "shpinst" | "do" | "upr" if !is_in_fonts => GroupKind::Wrapper,
            "ud" | "moMath" | "moMathPara" | "fldrslt" if !is_in_fonts => GroupKind::Text,
            // The settings of an equation's parts end with `Pr`.
            _ if is_optional || ASIDE.contains(&word) || word.ends_with("Pr") => GroupKind::Aside,
            _ => return None,
        })
    }

    fn control(
        &mut self,
        word: &str,
        number: Option<i32>,
        text: &mut Paragraphs,
    ) -> Result<(), Fault> {
        let group = &mut self.group;
        match (word, number) {
            ("par" | "line" | "sect" | "page" | "column", _) if group.is_deleted => {}
            ("par" | "line" | "sect" | "page" | "column" | "cell" | "nestcell" | "row", _) => {
                text.end_line()?;
            }
            ("u", Some(unit)) => {
                self.stand_ins_left = group.stand_ins.unwrap_or(1);
                // Those above 32767 may be written as negative.
                self.push_unit(unit as u16, text)?;
            }
            ("uc", _) => group.stand_ins = number,
            ("f", _) => group.font = number,
            ("v", _) => group.is_hidden = number != Some(0),
            ("deleted" | "mvf", _) => group.is_deleted = number != Some(0),
            ("plain", _) => (group.font, group.is_hidden, group.is_deleted) = (None, false, false),
            ("deff", Some(font)) => self.default_font = font,
            ("ansicpg", Some(code_page @ 1..)) => self.code_page = code_page,
            ("mac", _) => self.code_page = 10000,
            ("pc" | "pca", _) => self.code_page = if word == "pc" { 437 } else { 850 },
            ("cpg", Some(_)) => self.font().code_page = number,
            ("fcharset", Some(charset)) => {
                let known = CHARSETS.iter().find(|(known, _)| *known == charset);
                self.font().code_page = known.map(|(_, code_page)| *code_page);
            }
            ("mden", _) => self.push("/", text)?,
            ("mnum" | "me" | "msub" | "msup" | "mdeg" | "mlim", _) => text.part_words(),
            _ => {
                let found = CHARACTERS.iter().find(|(name, _)| *name == word);
                found.map_or(Ok(()), |(_, character)| self.push(character, text))?;
            }
        }
        Ok(())
    }

    /// Numbers have 16 bits, so that the table cannot grow with the file.
    fn font(&mut self) -> &mut RtfFont {
        self.fonts.entry(self.group.font.unwrap_or(self.default_font) & 0xFFFF).or_default()
    }

    fn is_shown(&self) -> bool {
        self.group.kind == GroupKind::Text && !self.group.is_hidden && !self.group.is_deleted
    }

    fn push(&mut self, run: &str, text: &mut Paragraphs) -> Result<(), Fault> {
        if self.group.kind == GroupKind::Label && self.label.len() < LONGEST_LABEL {
            self.label += run;
        }
        if self.is_shown() { text.push(run) } else { Ok(()) }
    }

    fn push_unit(&mut self, unit: u16, text: &mut Paragraphs) -> Result<(), Fault> {
        let high = self.high_surrogate.take();
        self.high_surrogate = Some(unit).filter(|unit| (0xD800..0xDC00).contains(unit));
        match char::decode_utf16(high.into_iter().chain([unit])).flatten().next() {
            Some('\0') | None => Ok(()),
            // TextEdit's line break.
            Some('\u{2028}') => text.end_line(),
            Some(c @ '\u{F020}'..='\u{F0FF}') if self.font().is_symbol => {
                self.push(&symbol(c as u8).to_string(), text)
            }
            Some(c) => self.push(c.encode_utf8(&mut [0; 4]), text),
        }
    }

    fn flush(&mut self, text: &mut Paragraphs) -> Result<(), Fault> {
        if self.bytes.is_empty() {
            return Ok(());
        }
        let (mut bytes, font) = (std::mem::take(&mut self.bytes), *self.font());
        bytes.retain(|&byte| byte != 0);
        if self.group.kind == GroupKind::Fonts {
            self.font().is_symbol |= matches!(bytes.trim_ascii(), b"Symbol" | b"Symbol;");
        }
        if !self.is_shown() && self.group.kind != GroupKind::Label {
            return Ok(());
        }
        if font.is_symbol {
            return self.push(&bytes.into_iter().map(symbol).collect::<String>(), text);
        }
        let code_page = font.code_page.unwrap_or(self.code_page);
        let encoding = if bytes.is_ascii() { Some(WINDOWS_1252) } else { encoding(code_page) };
        let run = encoding
            .and_then(|known| known.decode_without_bom_handling_and_without_replacement(&bytes));
        let run = run.ok_or_else(|| {
            Cause::bad(format!(
                "its text cannot be read in the code page {code_page}; open it and save it again"
            ))
        })?;
        self.push(&run, text)
    }
}

fn encoding(code_page: i32) -> Option<&'static Encoding> {
    let label = match code_page {
        866 => "ibm866",
        932 => "shift_jis",
        936 => "gbk",
        949 => "euc-kr",
        950 => "big5",
        10000 => return Some(MACINTOSH),
        65001 => "utf-8",
        _ => &format!("windows-{code_page}"),
    };
    Encoding::for_label(label.as_bytes())
}
