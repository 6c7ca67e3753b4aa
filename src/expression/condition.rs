//! `FIELD OPERATOR VALUE`, as `filter --where` takes it, into an expression.
//!
//! It differs from SQL in that the value needs no quotes, and an empty cell is empty text: it equals
//! no other value, and a pattern may match it.

use std::cmp::Ordering::{Equal, Greater, Less};

use regex::bytes::Regex;

use super::comparison::Comparison::{self, Is, Not};
use super::node::ExprNode;
use super::number::Number;
use crate::value::Notation;
use crate::value::number::Decimal;

/// A test of one field, which is the first of its expression.
pub struct Condition {
    pub field: String,
    pub test: ExprNode,
    /// Whether it holds for an empty cell, for which the test gives NULL.
    pub holds_if_empty: bool,
}

const MALFORMED: &str = "write it as FIELD OPERATOR VALUE, with one of = != < <= > >= ~ !~";

/// The field, the operator and the value.
pub fn parts(source: &str) -> Result<(&str, &str, &str), &'static str> {
    let (field, rest) = source.split_at(source.find(['=', '!', '<', '>', '~']).ok_or(MALFORMED)?);
    let operators = ["==", "!=", "<=", ">=", "!~", "=~", "<>", "=>", "=<", "=", "<", ">", "~"];
    let operator = operators.into_iter().find(|it| rest.starts_with(it)).ok_or(MALFORMED)?;
    let value = rest[operator.len()..].trim();
    Ok((field.trim(), if operator == "==" { "=" } else { operator }, value))
}

pub fn parse(source: &str) -> Result<Condition, String> {
    let (field, operator, value) = parts(source)?;
    let field = field.to_owned();
    let comparison = match operator {
        _ if field.is_empty() => return Err(MALFORMED.into()),
        "~" | "!~" => {
            let regex = Regex::new(unquoted(value)).map_err(|error| error.to_string())?;
            let holds_if_empty = regex.is_match(b"") == (operator == "~");
            let test = ExprNode::Matches(Box::new(ExprNode::Field(0)), regex);
            return Ok(Condition { field, test: test.negated_if(operator != "~"), holds_if_empty });
        }
        "=" => Is(Equal),
        "!=" => Not(Equal),
        "<" => Is(Less),
        "<=" => Not(Greater),
        ">" => Is(Greater),
        ">=" => Not(Less),
        _ => return Err(MALFORMED.into()),
    };
    let is_empty = ExprNode::IsNull(Box::new(ExprNode::Field(0)));
    let (test, holds_if_empty) = match unquoted(value) {
        "" if comparison.holds(Greater) => (is_empty.negated_if(true), false),
        "" if comparison.orders() => (ExprNode::Truth(false), false),
        "" => (is_empty, false),
        _ => {
            let operands = Box::new([ExprNode::Field(0), literal(value, comparison)?]);
            (ExprNode::Compare(comparison, operands), operator == "!=")
        }
    };
    Ok(Condition { field, test, holds_if_empty })
}

fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    ['"', '\''].into_iter().find_map(inside).unwrap_or(value)
}

fn literal(value: &str, comparison: Comparison) -> Result<ExprNode, &'static str> {
    let begins_as_number =
        value.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit());
    let is_odd = [",", " and ", " or "].iter().any(|odd| value.contains(odd));
    if comparison.orders() && begins_as_number && is_odd {
        return Err("write a number as 2.5, repeat --where for each condition, or put quotes \
                    around text");
    }
    if let Some(number) = Decimal::parse(value.as_bytes()) {
        return Ok(ExprNode::Number(Number::Exact(number)));
    }
    Ok(match Notation::plain().number_or_text(value.as_bytes()) {
        // Whether `$1,200` equals a cell is best told by its text, which the cell may share.
        Ok(Some(amount))
            if (amount.is_percent || amount.currency.is_some())
                && (comparison.orders() || !is_odd) =>
        {
            ExprNode::Amount(amount)
        }
        _ => ExprNode::Text(unquoted(value).to_owned()),
    })
}
