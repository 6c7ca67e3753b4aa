//! An expression as it is evaluated: a tree in which patterns, formats and lists are ready to use.

use std::cmp::Ordering;
use std::slice;

use regex::bytes::Regex;

use super::comparison::{Comparison, Literals};
use super::number::{Binary, Number, Unary};
use super::text::TextFunction;
use super::times::TimeFunction;
use crate::tuple::Kind;
use crate::value::Notation;
use crate::value::number::{Amount, DecimalMark};

#[derive(Clone)]
pub enum ExprNode {
    /// An index into the expression's fields.
    Field(usize),
    /// A number, or NULL.
    Number(Number),
    /// A literal such as `50%` or `$10`.
    Amount(Amount),
    Truth(bool),
    /// A quoted literal.
    Text(String),
    Unary(Unary, Box<ExprNode>),
    Binary(Binary, Box<[ExprNode; 2]>),
    Compare(Comparison, Box<[ExprNode; 2]>),
    Among(Box<ExprNode>, Literals),
    Matches(Box<ExprNode>, Regex),
    IsNull(Box<ExprNode>),
    Not(Box<ExprNode>),
    All(Vec<ExprNode>),
    Any(Vec<ExprNode>),
    /// Conditions with their results, and the result if none holds.
    Case(Vec<[ExprNode; 2]>, Box<ExprNode>),
    Coalesce(Vec<ExprNode>),
    /// The value that is less, or greater, than the others.
    Extreme(Ordering, Vec<ExprNode>),
    Length(Box<ExprNode>),
    /// The seconds of a duration.
    Seconds(Box<ExprNode>),
    OfText(TextFunction, Vec<ExprNode>),
    OfTime(TimeFunction, Box<ExprNode>),
}

impl ExprNode {
    pub const NULL: Self = Self::Number(Number::Null);

    pub fn is_quoted(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub fn negated_if(self, negated: bool) -> Self {
        if negated { Self::Not(Box::new(self)) } else { self }
    }

    /// The fields that this node itself computes with, or puts in order.
    pub fn figures(&self) -> impl Iterator<Item = usize> {
        let operands = match self {
            Self::Unary(_, operand) | Self::OfTime(_, operand) => slice::from_ref(&**operand),
            Self::Binary(_, operands) => &operands[..],
            Self::Compare(comparison, operands) if comparison.orders() => &operands[..],
            _ => &[],
        };
        let values = operands.iter().flat_map(|node| match node {
            Self::Coalesce(values) => &values[..],
            _ => slice::from_ref(node),
        });
        values.filter_map(|node| if let Self::Field(field) = node { Some(*field) } else { None })
    }

    /// The type of its values, given that of each field. NULL has none.
    pub fn kind(&self, of_field: &dyn Fn(usize) -> Kind) -> Option<Kind> {
        let common = |nodes: &mut dyn Iterator<Item = &Self>| {
            nodes.filter_map(|node| node.kind(of_field)).reduce(|a, b| match (a, b) {
                (Kind::Text, _) | (_, Kind::Text) => Kind::Text,
                (Kind::Int, Kind::Int) => Kind::Int,
                _ => Kind::Float,
            })
        };
        match self {
            Self::Field(field) => Some(of_field(*field)),
            Self::Number(Number::Null) => None,
            Self::Number(Number::Exact(number)) if matches!(number.parts(), Some((_, 0))) => {
                Some(Kind::Int)
            }
            Self::Number(_)
            | Self::Amount(_)
            | Self::Seconds(_)
            | Self::Unary(..)
            | Self::Binary(..) => Some(Kind::Float),
            Self::OfTime(function, _) => Some(function.kind()),
            Self::Text(_) | Self::OfText(..) => Some(Kind::Text),
            Self::Case(branches, otherwise) => {
                common(&mut branches.iter().map(|[_, result]| result).chain([&**otherwise]))
            }
            Self::Extreme(_, nodes) if Self::are_ordered_as_numbers(nodes) => Some(Kind::Float),
            Self::Coalesce(nodes) | Self::Extreme(_, nodes) => common(&mut nodes.iter()),
            Self::Truth(_)
            | Self::Compare(..)
            | Self::Among(..)
            | Self::Matches(..)
            | Self::IsNull(_)
            | Self::Not(_)
            | Self::All(_)
            | Self::Any(_)
            | Self::Length(_) => Some(Kind::Int),
        }
    }

    /// How its values are read, given the notation of each field.
    pub fn notation(&self, of_field: &dyn Fn(usize) -> Notation) -> Notation {
        let common = |nodes: &mut dyn Iterator<Item = &Self>| {
            let notations = nodes.map(|node| match node.notation(of_field) {
                // Such cells are given a point, to stand beside those of the other branches.
                own if own.decimals == DecimalMark::Comma => {
                    Notation { decimals: DecimalMark::Point, ..own }
                }
                own if matches!(node, Self::Unary(..) | Self::Binary(..)) => {
                    Notation { decimals: DecimalMark::Assumed, ..own }
                }
                own => own,
            });
            let mixed = |all: Notation, own: Notation| match (all.decimals, own.decimals) {
                (DecimalMark::Point, DecimalMark::Assumed)
                | (DecimalMark::Assumed, DecimalMark::Point) => {
                    Notation { decimals: DecimalMark::Point, ..all.mixed(own) }
                }
                _ => all.mixed(own),
            };
            notations.fold(Notation::default(), mixed)
        };
        match self {
            Self::Field(field) => of_field(*field),
            Self::Unary(_, operand) => operand.notation(of_field).computed(),
            Self::Binary(_, operands) => common(&mut operands.iter()).computed(),
            Self::Extreme(_, nodes) if Self::are_ordered_as_numbers(nodes) => {
                common(&mut nodes.iter()).computed()
            }
            Self::Case(branches, otherwise) => {
                common(&mut branches.iter().map(|[_, result]| result).chain([&**otherwise]))
            }
            Self::Coalesce(nodes) | Self::Extreme(_, nodes) => common(&mut nodes.iter()),
            Self::OfText(TextFunction::Trim, nodes) => nodes[0].notation(of_field),
            Self::OfText(function, nodes) => {
                // What is cut out of a cell, or joined to it, is written as the cell is.
                let (sources, added) = match function {
                    TextFunction::Join | TextFunction::Concat => (&nodes[..], &nodes[..]),
                    TextFunction::Replace => (&nodes[..1], &nodes[2..]),
                    _ => (&nodes[..1], &nodes[..0]),
                };
                let has_mark = |text: &str| text.contains(['.', ',']);
                let writes_mark = matches!(function, TextFunction::Rewrite(with) if has_mark(&with.template))
                    || added.iter().any(|node| matches!(node, Self::Text(text) if has_mark(text)));
                let kept =
                    sources.iter().filter(|_| !writes_mark).map(|node| node.notation(of_field));
                let Notation { decimals, has_commas_in_text, is_mixed, .. } =
                    kept.fold(Notation::default(), Notation::mixed);
                let dates = common(&mut nodes.iter()).dates;
                Notation { decimals, dates, has_commas_in_text, is_mixed, ..Notation::default() }
            }
            Self::OfTime(..) | Self::Seconds(_) => {
                Notation { counts_seconds: true, ..Notation::default() }
            }
            _ => Notation::default(),
        }
    }

    /// Whether one of them is plainly a number, so that the others must be numbers too.
    pub fn are_ordered_as_numbers(nodes: &[Self]) -> bool {
        let is_number = |node: &Self| match node {
            Self::Number(number) => !number.is_null(),
            _ => matches!(
                node,
                Self::Unary(..)
                    | Self::Binary(..)
                    | Self::Length(_)
                    | Self::Amount(_)
                    | Self::Seconds(_)
            ),
        };
        nodes.iter().any(is_number) && !nodes.iter().any(Self::is_quoted)
    }
}
