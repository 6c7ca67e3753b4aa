//! Mail: the subject and the body. If it has attachments, they and the message are its members.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::html::strip_html;
use super::source;
use crate::base::{Cause, Fault};
use crate::read::documents::failures::{damaged, too_large};
use crate::read::documents::paragraphs::Paragraphs;
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;
use crate::read::{Decoding, read_failure};

/// A mail is taken apart in memory.
const LARGEST_MAIL: usize = 64 << 20;
/// The library frees the mails within a mail by recursion.
const MOST_PARTS: usize = 2000;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub fn read(stream: ByteStream, decoding: Decoding, out: &mut Extraction) -> Result<(), Fault> {
    read_message(&source::whole(stream, LARGEST_MAIL)?, decoding, out)
}

/// A saved page has only its body: the other parts are its styles and pictures.
pub fn read_saved_page(
    stream: ByteStream,
    decoding: Decoding,
    out: &mut Extraction,
) -> Result<(), Fault> {
    read_body("", &parse(&source::whole(stream, LARGEST_MAIL)?)?, decoding, out)
}

/// Each mail of an mbox file is a member, whose name is its number.
pub fn read_mailbox(
    stream: ByteStream,
    decoding: Decoding,
    out: &mut Extraction,
) -> Result<(), Fault> {
    let mut lines = BufReader::new(out.allowance.meter(stream));
    let (mut mail, mut number) = (Vec::new(), 0);
    loop {
        let start = mail.len();
        let read = lines.by_ref().take(LARGEST_MAIL as u64).read_until(b'\n', &mut mail);
        let has_ended = read.map_err(|error| read_failure(&error))? == 0;
        let follows_a_gap = mail[..start].ends_with(b"\n\n") || mail[..start].ends_with(b"\n\r\n");
        if start > 0 && (has_ended || (follows_a_gap && mail[start..].starts_with(b"From "))) {
            let next = mail.split_off(start);
            number += 1;
            let name = number.to_string();
            out.within(number, name.as_bytes(), |out| read_message(&mail, decoding, out))?;
            mail = next;
        } else if mail[start..].starts_with(b">From ") {
            mail.remove(start);
        } else if mail.len() > LARGEST_MAIL {
            return Err(too_large(LARGEST_MAIL));
        }
        if has_ended {
            return Ok(());
        }
    }
}

fn read_message(raw: &[u8], decoding: Decoding, out: &mut Extraction) -> Result<(), Fault> {
    let raw = raw.strip_prefix(BYTE_ORDER_MARK).unwrap_or(raw).trim_ascii_start();
    if raw.is_empty() {
        return Ok(());
    }
    let message = parse(raw)?;
    let (subject, attachments) = (message.subject().unwrap_or_default(), attachments(&message));
    if attachments.is_empty() {
        return read_body(subject, &message, decoding, out);
    }
    out.archive(|out| {
        out.within(0, b"message", |out| read_body(subject, &message, decoding, out))?;
        (1..).zip(attachments).try_for_each(|(index, part)| {
            let (name, content) = (attachment_name(index, part), content(&message, part));
            out.member(index, name.as_bytes(), &*content, content.len() as u64)
        })
    })
}

/// The library makes the best of anything, and so would lose text without a word.
fn parse(raw: &[u8]) -> Result<Message<'_>, Fault> {
    let is_type = |line: &&[u8]| {
        line.get(..12).is_some_and(|name| name.eq_ignore_ascii_case(b"content-type"))
    };
    if raw.split(|&byte| byte == b'\n').filter(is_type).count() > MOST_PARTS {
        let problem = format!("it has more than {MOST_PARTS} parts; save its attachments first");
        return Err(Cause::bad(problem).into());
    }
    let name = raw.iter().take_while(|&&byte| byte.is_ascii_graphic() && byte != b':').count();
    let has_headers = raw.get(name) == Some(&b':') || raw.starts_with(b"From ");
    let message = MessageParser::default().parse(raw).filter(|_| has_headers);
    let message = message.ok_or_else(|| damaged("it does not begin with a mail's headers"))?;
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        return Err(damaged("a part of the mail is cut short or wrongly encoded"));
    }
    if message.parts.iter().any(|part| has_subtype(part, &["encrypted", "pkcs7-mime"])) {
        return Err(
            Cause::bad("it is encrypted or sealed; save its text from a mail program").into()
        );
    }
    Ok(message)
}

fn has_subtype(part: &MessagePart, subtypes: &[&str]) -> bool {
    let subtype = part.content_type().and_then(|kind| kind.subtype()).unwrap_or_default();
    subtypes.contains(&subtype.trim_start_matches("x-"))
}

/// Of two forms of the body, a mail program shows the one in HTML.
fn read_body(
    subject: &str,
    message: &Message,
    decoding: Decoding,
    out: &mut Extraction,
) -> Result<(), Fault> {
    let run = out.run;
    Paragraphs::send(out, |text| {
        text.push_collapsed(subject)?;
        for part in message.html_bodies().filter(|part| part.is_text()) {
            text.end_line()?;
            let body = source::decode(&content(message, part), decoding, run)?;
            if part.is_text_html() { strip_html(&body, text) } else { text.push_lines(&body) }?;
        }
        Ok(())
    })
}

/// The parts that are neither the body, nor another form of it, nor a signature.
fn attachments<'a>(message: &'a Message<'a>) -> Vec<&'a MessagePart<'a>> {
    let choices = message.parts.iter().filter(|part| has_subtype(part, &["alternative"]));
    let forms = choices.flat_map(|part| part.sub_parts().unwrap_or_default());
    let body: HashSet<_> = forms.chain(&message.html_body).collect();
    let parts = message
        .attachments
        .iter()
        .filter_map(|id| message.part(*id).filter(|part| !(part.is_text() && body.contains(id))));
    parts.filter(|part| !has_subtype(part, &["pgp-signature", "pkcs7-signature"])).collect()
}

/// Markup is known by its extension, so a part with no name is given one.
fn attachment_name(index: usize, part: &MessagePart) -> String {
    match (&part.body, part.attachment_name()) {
        (PartType::Message(_), Some(name)) if !name.ends_with(".eml") => format!("{name}.eml"),
        (_, Some(name)) => name.to_owned(),
        (PartType::Message(_), None) => format!("{index}.eml"),
        (PartType::Html(_), None) => format!("{index}.html"),
        (_, None) => index.to_string(),
    }
}

/// A part as a file would hold it. Text that the library has decoded gets a byte order mark, so
/// that nothing decodes it again. Text that it could not decode is left as it was sent.
fn content<'a>(message: &'a Message, part: &'a MessagePart) -> Cow<'a, [u8]> {
    let (PartType::Text(text) | PartType::Html(text)) = &part.body else {
        return part.contents().into();
    };
    let has_charset = part.content_type().is_some_and(|kind| kind.has_attribute("charset"));
    if has_charset && !text.contains(char::REPLACEMENT_CHARACTER) {
        let mark = if text.is_ascii() { b"" } else { BYTE_ORDER_MARK };
        return [mark, text.trim_start_matches('\u{FEFF}').as_bytes()].concat().into();
    }
    let sent = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let sent = sent.and_then(|sent| match part.encoding {
        Encoding::None => Some(sent.into()),
        Encoding::Base64 => base64_decode(sent).map(Cow::from),
        Encoding::QuotedPrintable => quoted_printable_decode(sent).map(Cow::from),
    });
    sent.unwrap_or(part.contents().into())
}
