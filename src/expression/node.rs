//! An expression as it is evaluated: a tree in which patterns, formats and lists are ready to use.

use std::cmp::Ordering;

use regex::bytes::Regex;

use super::comparison::{Comparison, Literals};
use super::number::{Binary, Number, Unary};
use super::text::TextFunction;
use super::times::TimeFunction;
use crate::tuple::Kind;

#[derive(Clone)]
pub enum ExprNode {
    /// An index into the expression's fields.
    Field(usize),
    /// A number, or NULL.
    Number(Number),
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
            Self::Number(Number::Small { scale: 0, .. }) => Some(Kind::Int),
            Self::Number(_) | Self::Unary(..) | Self::Binary(..) => Some(Kind::Float),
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

    /// Whether one of them is plainly a number, so that the others must be numbers too.
    pub fn are_ordered_as_numbers(nodes: &[Self]) -> bool {
        let is_number = |node: &Self| match node {
            Self::Number(number) => !number.is_null(),
            _ => matches!(node, Self::Unary(..) | Self::Binary(..) | Self::Length(_)),
        };
        nodes.iter().any(is_number) && !nodes.iter().any(Self::is_quoted)
    }
}
