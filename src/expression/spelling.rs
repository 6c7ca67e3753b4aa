//! One spelling for expressions that differ only in their blanks, so that a state knows its job.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::{condition, syntax};

/// `v > 0` for `v>0`, as `filter --where` takes it.
pub fn of_condition(source: &str) -> Option<String> {
    let (field, operator, value) = condition::parts(source).ok()?;
    Some(format!("{field} {operator} {value}"))
}

/// `v = round(v * 2, 1)` for `v=round(v*2,1)`.
pub fn of_assignment(source: &str) -> Option<String> {
    let (name, rest) = syntax::assigned_name(source)?;
    Some(format!("{name} = {}", of_expression(rest)?))
}

/// `a > 1 AND b` for `a>1 and b`.
pub fn of_expression(source: &str) -> Option<String> {
    use Token::{Comma, LParen, Period, RParen, SingleQuotedString, Whitespace, Word};
    let (mut text, mut before) = (String::new(), LParen);
    for token in syntax::tokens(source).ok()?.into_iter().map(|it| it.token) {
        match (&before, &token) {
            (_, Whitespace(_)) => continue,
            (LParen | Period, _) | (_, RParen | Period | Comma) => {}
            (Word(word), LParen) if word.keyword == Keyword::NoKeyword => {}
            _ => text.push(' '),
        }
        text += &match &token {
            Word(word) if word.keyword != Keyword::NoKeyword => word.value.to_uppercase(),
            SingleQuotedString(inside) => format!("'{}'", inside.replace('\'', "''")),
            other => other.to_string(),
        };
        before = token;
    }
    Some(text)
}
