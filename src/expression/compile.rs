//! sqlparser's tree into [`ExprNode`]s. Whatever is not in the language is refused here.

use std::cmp::Ordering;

use hashbrown::HashSet;
use sqlparser::ast::{BinaryOperator, CaseWhen, Expr, InTarget, Spanned, UnaryOperator, Value};
use sqlparser::tokenizer::Location;

use super::comparison::{Comparison, Literals};
use super::mistake::Mistake;
use super::node::ExprNode;
use super::number::{Binary, Number, Unary};
use super::syntax::TOO_LARGE;
use super::text::{TextFunction, like_as_regex};
use crate::value::Notation;
use crate::value::time::{WrittenTime, by_the_clock, make_instant};

pub type Compiled<T = ExprNode> = Result<T, Mistake>;

#[derive(Default)]
pub struct Compiler {
    /// The fields named so far, and those of them that may be used as numbers.
    pub fields: Vec<String>,
    pub numbers: Vec<String>,
    /// Which of them are computed with, or put in order.
    pub figures: Vec<usize>,
    depth: usize,
    /// `BETWEEN` and the like repeat an operand, so nested ones can make far more nodes than they
    /// have tokens.
    cost: usize,
}

impl Compiler {
    /// Evaluation recurses this deep, on a worker's stack.
    const MOST_DEPTH: usize = 250;
    const MOST_COST: usize = 100_000;

    pub fn spend(&mut self, cost: usize, tree: &Expr) -> Compiled<()> {
        self.cost += cost;
        if self.cost > Self::MOST_COST || self.depth > Self::MOST_DEPTH {
            return Err(mistake(tree, TOO_LARGE));
        }
        Ok(())
    }

    /// A value that may be used as a number.
    pub fn value(&mut self, tree: &Expr) -> Compiled {
        let node = self.text(tree)?;
        if let ExprNode::Field(field) = node
            && !self.numbers.contains(&self.fields[field])
        {
            self.numbers.push(self.fields[field].clone());
        }
        Ok(node)
    }

    /// A value that must be a number, or true or false.
    pub fn number(&mut self, tree: &Expr) -> Compiled {
        match self.value(tree)? {
            ExprNode::Text(text) if text.is_empty() => Ok(ExprNode::NULL),
            ExprNode::Text(text) => {
                Number::parse(text.as_bytes()).map(ExprNode::Number).ok_or_else(|| {
                    mistake(
                        tree,
                        "this is text, where a number or a condition is needed; a field's \
                               name takes double quotes, and || joins text",
                    )
                })
            }
            node => Ok(node),
        }
    }

    /// A value that is used as it is written.
    pub fn text(&mut self, tree: &Expr) -> Compiled {
        self.spend(1, tree)?;
        self.depth += 1;
        let node = self.node(tree);
        self.depth -= 1;
        self.figures.extend(node.iter().flat_map(ExprNode::figures));
        node
    }

    fn node(&mut self, tree: &Expr) -> Compiled {
        match tree {
            Expr::Nested(inner) => self.text(inner),
            Expr::Identifier(name) => Ok(self.field(name.value.clone())),
            Expr::CompoundIdentifier(parts) => {
                Ok(self.field(Vec::from_iter(parts.iter().map(|part| &*part.value)).join(".")))
            }
            Expr::Value(literal) => match &literal.value {
                Value::Null => Ok(ExprNode::NULL),
                Value::Boolean(truth) => Ok(ExprNode::Truth(*truth)),
                Value::SingleQuotedString(text) => Ok(ExprNode::Text(text.clone())),
                Value::Number(digits, _) if digits.ends_with('%') => {
                    let amount = Notation::plain().number(digits.as_bytes()).ok().flatten();
                    amount
                        .map(ExprNode::Amount)
                        .ok_or_else(|| mistake(tree, "this is not a percentage"))
                }
                other => Number::parse(other.to_string().as_bytes())
                    .map(ExprNode::Number)
                    .ok_or_else(|| mistake(tree, "this is not a number that can be used")),
            },
            Expr::UnaryOp { op, expr } => self.unary(op, expr),
            Expr::BinaryOp { left, op, right } => self.binary(left, op, right),
            Expr::IsNull(value) => self.is_null(value),
            Expr::IsNotNull(value) => Ok(self.is_null(value)?.negated_if(true)),
            Expr::Between { expr, negated, low, high } => {
                let above = self.compare(expr, Comparison::Not(Ordering::Less), low)?;
                let below = self.compare(expr, Comparison::Not(Ordering::Greater), high)?;
                self.figures.extend(above.figures().chain(below.figures()));
                Ok(ExprNode::All(vec![above, below]).negated_if(*negated))
            }
            Expr::In { expr, target: InTarget::List(list), negated, .. } => {
                Ok(self.among(expr, list)?.negated_if(*negated))
            }
            Expr::Like { negated, expr, pattern, escape_char, .. } => {
                Ok(self.like(expr, pattern, escape_char.as_deref(), "")?.negated_if(*negated))
            }
            Expr::ILike { negated, expr, pattern, escape_char, .. } => {
                Ok(self.like(expr, pattern, escape_char.as_deref(), "i")?.negated_if(*negated))
            }
            Expr::Case { operand, conditions, else_result, .. } => {
                self.case(operand.as_deref(), conditions, else_result.as_deref())
            }
            Expr::Function(call) => self.call(tree, call),
            _ => Err(mistake(tree, "this is not part of the language")),
        }
    }

    fn field(&mut self, name: String) -> ExprNode {
        ExprNode::Field(self.fields.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.fields.push(name);
            self.fields.len() - 1
        }))
    }

    fn unary(&mut self, operator: &UnaryOperator, operand: &Expr) -> Compiled {
        Ok(match (operator, self.number(operand)?) {
            (UnaryOperator::Not, node) => node.negated_if(true),
            (UnaryOperator::Plus, node) => ExprNode::Unary(Unary::Plus, Box::new(node)),
            (UnaryOperator::Minus, ExprNode::Number(number)) => ExprNode::Number(number.negated()),
            (UnaryOperator::Minus, node) => ExprNode::Unary(Unary::Minus, Box::new(node)),
            _ => return Err(mistake(operand, "the operator before this is not in the language")),
        })
    }

    fn binary(&mut self, left: &Expr, operator: &BinaryOperator, right: &Expr) -> Compiled {
        use {
            BinaryOperator::*,
            Comparison::{Is, Not},
            Ordering::{Equal, Greater, Less},
        };
        match operator {
            Plus => self.arithmetic(Binary::Plus, left, right),
            Minus => self.arithmetic(Binary::Minus, left, right),
            Multiply => self.arithmetic(Binary::Times, left, right),
            Divide => self.arithmetic(Binary::Over, left, right),
            Modulo => self.arithmetic(Binary::Remainder, left, right),
            Eq => self.compare(left, Is(Equal), right),
            NotEq => self.compare(left, Not(Equal), right),
            Lt => self.compare(left, Is(Less), right),
            LtEq => self.compare(left, Not(Greater), right),
            Gt => self.compare(left, Is(Greater), right),
            GtEq => self.compare(left, Not(Less), right),
            And => Ok(ExprNode::All(vec![self.number(left)?, self.number(right)?])),
            Or => Ok(ExprNode::Any(vec![self.number(left)?, self.number(right)?])),
            StringConcat => {
                Ok(ExprNode::OfText(TextFunction::Join, vec![self.text(left)?, self.text(right)?]))
            }
            _ => Err(mistake(right, "the operator before this is not in the language")),
        }
    }

    pub fn arithmetic(&mut self, operation: Binary, left: &Expr, right: &Expr) -> Compiled {
        Ok(ExprNode::Binary(operation, Box::new([self.number(left)?, self.number(right)?])))
    }

    fn is_null(&mut self, value: &Expr) -> Compiled {
        Ok(ExprNode::IsNull(Box::new(self.text(value)?)))
    }

    pub fn compare(&mut self, left: &Expr, comparison: Comparison, right: &Expr) -> Compiled {
        let operands = match (quoted(left), quoted(right)) {
            (_, Some("")) | (Some(""), _) if !comparison.orders() => {
                let other = if quoted(right) == Some("") { left } else { right };
                return Ok(self.is_null(other)?.negated_if(!comparison.holds(Ordering::Equal)));
            }
            (None, None) => [self.value(left)?, self.value(right)?],
            _ => [self.text(left)?, self.text(right)?],
        };
        Ok(ExprNode::Compare(comparison, Box::new(operands)))
    }

    /// Literals are looked up all at once, and the rest of the list is compared in turn.
    fn among(&mut self, value: &Expr, list: &[Expr]) -> Compiled {
        let (mut texts, mut numbers, mut tests) = (Vec::new(), Vec::new(), Vec::new());
        for item in list {
            match self.text(item)? {
                ExprNode::Text(text) if !text.is_empty() => texts.push(text.into_bytes()),
                ExprNode::Number(number) if !number.is_null() => numbers.push(number),
                _ => tests.push(self.compare(value, Comparison::Is(Ordering::Equal), item)?),
            }
        }
        let mut dates = HashSet::new();
        for text in texts.extract_if(.., |text| WrittenTime::split_iso(text).is_some()) {
            let mut iso = Vec::new();
            if Notation::default().iso_time(&text, &mut iso).is_ok() {
                if !make_instant(&mut iso, 0) {
                    iso.truncate(by_the_clock(&iso).len());
                }
                dates.insert(iso);
            }
        }
        if !dates.is_empty() {
            tests.push(ExprNode::Among(Box::new(self.text(value)?), Literals::Dates(dates)));
        }
        if !texts.is_empty() {
            let literals = Literals::Texts(texts.into_iter().collect());
            tests.push(ExprNode::Among(Box::new(self.text(value)?), literals));
        }
        if !numbers.is_empty() {
            tests.push(ExprNode::Among(Box::new(self.value(value)?), Literals::numbers(numbers)));
        }
        Ok(ExprNode::Any(tests))
    }

    fn like(
        &mut self,
        value: &Expr,
        pattern: &Expr,
        escape: Option<&Expr>,
        flags: &str,
    ) -> Compiled {
        let escape = escape.map(|escape| {
            literal(escape)?.parse().map_err(|_| mistake(escape, "ESCAPE takes one character"))
        });
        let regex = like_as_regex(literal(pattern)?, escape.transpose()?)
            .ok_or_else(|| mistake(pattern, "the pattern ends with its escape character"))?;
        Ok(ExprNode::Matches(Box::new(self.text(value)?), self.regex(pattern, &regex, flags)?))
    }

    fn case(
        &mut self,
        subject: Option<&Expr>,
        whens: &[CaseWhen],
        otherwise: Option<&Expr>,
    ) -> Compiled {
        let mut branches = Vec::new();
        for CaseWhen { condition, result } in whens {
            let condition = match subject {
                Some(subject) => {
                    self.compare(subject, Comparison::Is(Ordering::Equal), condition)?
                }
                None => self.number(condition)?,
            };
            branches.push([condition, self.value(result)?]);
        }
        let otherwise = otherwise.map_or(Ok(ExprNode::NULL), |result| self.value(result))?;
        Ok(ExprNode::Case(branches, Box::new(otherwise)))
    }
}

/// The text of a quoted literal.
fn quoted(mut tree: &Expr) -> Option<&str> {
    while let Expr::Nested(inner) = tree {
        tree = inner;
    }
    let Expr::Value(literal) = tree else { return None };
    if let Value::SingleQuotedString(text) = &literal.value { Some(text) } else { None }
}

/// The text of an argument that is compiled, and so cannot vary from row to row.
pub fn literal(tree: &Expr) -> Compiled<&str> {
    quoted(tree).ok_or_else(|| mistake(tree, "this must be text in single quotes"))
}

pub fn mistake(tree: &Expr, message: impl std::fmt::Display) -> Mistake {
    Mistake::at(start(tree), message)
}

/// Where `tree` begins. sqlparser's own answer recurses through all of it, however deep.
fn start(mut tree: &Expr) -> Location {
    loop {
        tree = match tree {
            Expr::Identifier(_) | Expr::CompoundIdentifier(_) | Expr::Value(_) => {
                return tree.span().start;
            }
            Expr::Function(call) => return call.name.span().start,
            Expr::Case { case_token, .. } => return case_token.0.span.start,
            Expr::Tuple(items) if !items.is_empty() => &items[0],
            Expr::Nested(first)
            | Expr::IsNull(first)
            | Expr::IsNotNull(first)
            | Expr::IsTrue(first)
            | Expr::IsFalse(first)
            | Expr::UnaryOp { expr: first, .. }
            | Expr::BinaryOp { left: first, .. }
            | Expr::Between { expr: first, .. }
            | Expr::In { expr: first, .. }
            | Expr::Like { expr: first, .. }
            | Expr::ILike { expr: first, .. } => first,
            _ => return Location::empty(),
        };
    }
}
