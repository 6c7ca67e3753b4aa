//! The functions by name, with the arguments that each takes.

use std::cmp::Ordering;

use jiff::tz::TimeZone;
use regex::bytes::{Regex, RegexBuilder};
use sqlparser::ast::{Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments};

use super::comparison::Comparison;
use super::compile::{Compiled, Compiler, literal, mistake};
use super::node::ExprNode;
use super::number::{Binary, Unary};
use super::text::{Replacement, TextFunction};
use super::times::TimeFunction;

/// How each function is called, for messages.
const SIGNATURES: &[&str] = &[
    "abs(x)",
    "round(x[, places])",
    "floor(x)",
    "ceil(x)",
    "ln(x)",
    "sqrt(x)",
    "pow(x, y)",
    "least(a, ...)",
    "greatest(a, ...)",
    "lower(text)",
    "upper(text)",
    "trim(text[, characters])",
    "length(text)",
    "substr(text, start[, length])",
    "replace(text, from, to)",
    "split_part(text, separator, index)",
    "regexp_matches(text, pattern[, options])",
    "regexp_extract(text, pattern[, group[, options]])",
    "regexp_replace(text, pattern, replacement[, options])",
    "concat(a, ...)",
    "coalesce(a, ...)",
    "nullif(a, b)",
    "strptime(text, format[, zone])",
    "strftime(time, format[, zone])",
    "epoch(time)",
    "seconds(duration)",
];

impl Compiler {
    pub fn call(&mut self, tree: &Expr, call: &Function) -> Compiled {
        let name = call.name.to_string().to_lowercase();
        let arguments = arguments(call).unwrap_or_default();
        let families =
            [Self::of_numbers, Self::of_text, Self::of_patterns, Self::of_times, Self::of_any];
        for family in families {
            if let Some(node) = family(self, &name, &arguments)? {
                return Ok(node);
            }
        }
        Err(mistake(tree, miscalled(&name)))
    }

    fn of_numbers(&mut self, name: &str, arguments: &[&Expr]) -> Compiled<Option<ExprNode>> {
        let operation = match (name, arguments) {
            ("round", [x, places]) => return self.arithmetic(Binary::Round, x, places).map(Some),
            ("pow", [x, y]) => return self.arithmetic(Binary::Power, x, y).map(Some),
            ("abs", [_]) => Unary::Abs,
            ("round", [_]) => Unary::Round,
            ("floor", [_]) => Unary::Floor,
            ("ceil", [_]) => Unary::Ceil,
            ("ln", [_]) => Unary::Ln,
            ("sqrt", [_]) => Unary::Sqrt,
            _ => return Ok(None),
        };
        Ok(Some(ExprNode::Unary(operation, Box::new(self.number(arguments[0])?))))
    }

    fn of_text(&mut self, name: &str, arguments: &[&Expr]) -> Compiled<Option<ExprNode>> {
        let function = match (name, arguments.len()) {
            ("length", 1) => return Ok(Some(ExprNode::Length(Box::new(self.text(arguments[0])?)))),
            ("lower", 1) => TextFunction::Lower,
            ("upper", 1) => TextFunction::Upper,
            ("trim", 1 | 2) => TextFunction::Trim,
            ("substr", 2 | 3) => TextFunction::Substr,
            ("replace", 3) => TextFunction::Replace,
            ("split_part", 3) => TextFunction::SplitPart,
            ("concat", 1..) => TextFunction::Concat,
            _ => return Ok(None),
        };
        let nodes = arguments.iter().enumerate().map(|(index, argument)| {
            if index < function.texts() { self.text(argument) } else { self.number(argument) }
        });
        let nodes = nodes.collect::<Compiled<_>>()?;
        Ok(Some(ExprNode::OfText(function, nodes)))
    }

    fn of_patterns(&mut self, name: &str, arguments: &[&Expr]) -> Compiled<Option<ExprNode>> {
        let [text, pattern, rest @ ..] = arguments else { return Ok(None) };
        let function = match (name, rest) {
            ("regexp_matches", [] | [_]) => {
                let regex = self.regex(pattern, literal(pattern)?, options(rest.first(), "i")?)?;
                return Ok(Some(ExprNode::Matches(Box::new(self.text(text)?), regex)));
            }
            ("regexp_extract", [] | [_] | [_, _]) => {
                let regex = self.regex(pattern, literal(pattern)?, options(rest.get(1), "i")?)?;
                let group = rest.first().map_or(Ok(0), |group| self.group(group, &regex))?;
                TextFunction::Extract(regex, group)
            }
            ("regexp_replace", [with] | [with, _]) => {
                let options = options(rest.get(1), "gi")?;
                let regex = self.regex(pattern, literal(pattern)?, options)?;
                let replacement = Replacement::new(regex, literal(with)?, options.contains('g'));
                TextFunction::Rewrite(replacement.map_err(|problem| mistake(with, problem))?)
            }
            _ => return Ok(None),
        };
        Ok(Some(ExprNode::OfText(function, vec![self.text(text)?])))
    }

    fn of_times(&mut self, name: &str, arguments: &[&Expr]) -> Compiled<Option<ExprNode>> {
        let zone = || match arguments.get(2) {
            Some(zone) => TimeZone::get(literal(zone)?).map_err(|error| mistake(zone, error)),
            None => Ok(TimeZone::UTC),
        };
        let function = match (name, arguments) {
            ("seconds", [text]) => return Ok(Some(ExprNode::Seconds(Box::new(self.text(text)?)))),
            ("epoch", [_]) => TimeFunction::Epoch,
            ("strptime", [_, format] | [_, format, _]) => TimeFunction::Parse(
                literal(format)?.parse().map_err(|problem| mistake(format, problem))?,
                zone()?,
            ),
            ("strftime", [_, format] | [_, format, _]) => {
                TimeFunction::formatting(literal(format)?, zone()?)
                    .map_err(|problem| mistake(format, problem))?
            }
            _ => return Ok(None),
        };
        Ok(Some(ExprNode::OfTime(function, Box::new(self.text(arguments[0])?))))
    }

    fn of_any(&mut self, name: &str, arguments: &[&Expr]) -> Compiled<Option<ExprNode>> {
        let mut values =
            || arguments.iter().map(|value| self.value(value)).collect::<Compiled<_>>();
        Ok(Some(match (name, arguments) {
            ("coalesce", [_, ..]) => ExprNode::Coalesce(values()?),
            ("least", [_, ..]) => ExprNode::Extreme(Ordering::Less, values()?),
            ("greatest", [_, ..]) => ExprNode::Extreme(Ordering::Greater, values()?),
            ("nullif", [a, b]) => {
                let same = self.compare(a, Comparison::Is(Ordering::Equal), b)?;
                ExprNode::Case(vec![[same, ExprNode::NULL]], Box::new(self.value(a)?))
            }
            _ => return Ok(None),
        }))
    }

    pub fn regex(&mut self, place: &Expr, pattern: &str, options: &str) -> Compiled<Regex> {
        /// A pattern takes as long to compile as this many nodes.
        const COST: usize = 200;
        self.spend(COST, place)?;
        let regex = RegexBuilder::new(pattern).case_insensitive(options.contains('i')).build();
        regex.map_err(|error| mistake(place, error))
    }

    fn group(&mut self, group: &Expr, regex: &Regex) -> Compiled<usize> {
        let number = match self.number(group)? {
            ExprNode::Number(number) => number.to_integer().and_then(|index| index.try_into().ok()),
            _ => None,
        };
        number.filter(|&number| number < regex.captures_len()).ok_or_else(|| {
            let last = regex.captures_len() - 1;
            mistake(group, format!("give the number of a group of the pattern, from 0 to {last}"))
        })
    }
}

fn arguments(call: &Function) -> Option<Vec<&Expr>> {
    let (FunctionArguments::List(list), FunctionArguments::None) = (&call.args, &call.parameters)
    else {
        return None;
    };
    let plain = list.args.iter().map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => Some(value),
        _ => None,
    });
    plain.collect()
}

fn options<'a>(given: Option<&&'a Expr>, allowed: &str) -> Compiled<&'a str> {
    let Some(given) = given else { return Ok("") };
    Some(literal(given)?).filter(|text| text.chars().all(|c| allowed.contains(c))).ok_or_else(
        || {
            mistake(
                given,
                "the options are 'i', to ignore case, and for regexp_replace 'g', to replace all",
            )
        },
    )
}

fn miscalled(name: &str) -> String {
    let names = SIGNATURES.iter().filter_map(|signature| Some(signature.split_once('(')?.0));
    match names.clone().position(|known| known == name) {
        Some(index) => format!("call it as {}", SIGNATURES[index]),
        None => {
            format!("there is no such function; there are {}", Vec::from_iter(names).join(", "))
        }
    }
}
