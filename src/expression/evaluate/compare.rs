//! How values are compared.
//!
//! Against a quoted literal, any value is text. Otherwise two numbers are compared by value, and
//! two texts by their bytes. A text is never equal to a number, and cannot be ordered against one.
//! Beside a date, a date in any spelling stands as its ISO spelling, and two times that both have
//! offsets are compared as instants. Times of day, durations and named months are ordered by value.

use std::cmp::Ordering;

use super::column::{Column, spelt_truth, truth_as_number};
use super::evaluator::Evaluator;
use crate::base::excerpt;
use crate::expression::comparison::{Comparison, Literals};
use crate::expression::node::ExprNode;
use crate::expression::number::Number;
use crate::tuple::Span;
use crate::value::number::{Currency, DecimalMark, is_error, is_missing};
use crate::value::time::{
    begins_as_iso, by_the_clock, is_iso_prefix, make_instant, write_dateless,
};
use crate::value::{Notation, Unreadable};

/// A node's values on their way into a comparison.
struct Side<'a> {
    node: &'a ExprNode,
    notation: Notation,
    /// A literal has one value for all rows.
    column: Column,
    is_literal: bool,
}

/// One value, as a comparison sees it.
enum Operand {
    /// A number, or NULL.
    Number {
        number: Number,
        currency: Option<Currency>,
        is_percent: bool,
    },
    Text(Span),
    Unreadable(Span, Unreadable),
}

impl From<Number> for Operand {
    fn from(number: Number) -> Self {
        Self::Number { number, currency: None, is_percent: false }
    }
}

impl Side<'_> {
    /// The value if it is a plain number or NULL, as most are.
    #[inline(always)]
    fn plain(&self, position: usize, data: &[u8]) -> Option<Number> {
        let position = if self.is_literal { 0 } else { position };
        match &self.column {
            Column::Numbers(numbers) => Some(numbers[position].clone()),
            Column::Truths(truths) => Some(truth_as_number(truths[position])),
            Column::Texts(texts) => Number::plain(texts[position], data, &self.notation),
        }
    }

    /// Beside values that are conditions, the words `true` and `false` are numbers too.
    fn operand(&self, position: usize, has_truths: bool, data: &[u8]) -> Operand {
        let span = match (self.node, &self.column, self.plain(position, data)) {
            (ExprNode::Amount(amount), _, Some(number)) => {
                return Operand::Number {
                    number,
                    currency: amount.currency,
                    is_percent: amount.is_percent,
                };
            }
            (_, Column::Texts(texts), None) => texts[position],
            (.., number) => return number.unwrap_or(Number::Null).into(),
        };
        match span.notation(&self.notation).number_or_text(span.of(data)) {
            Ok(Some(amount)) => Operand::Number {
                number: Number::Exact(amount.value),
                currency: amount.currency,
                is_percent: amount.is_percent,
            },
            Ok(None) => match spelt_truth(span.of(data)).filter(|_| has_truths) {
                Some(truth) => truth_as_number(Some(truth)).into(),
                None => Operand::Text(span),
            },
            Err(why) => Operand::Unreadable(span, why),
        }
    }
}

/// Whether it is a number such as 50, which beside `12%` is likely to be meant as a percentage.
fn is_above_one(number: &Number) -> bool {
    [number, &number.negated()].iter().any(|it| it.compare(&1.into()) == Some(Ordering::Greater))
}

fn lacks_percent_sign(number: &Number) -> String {
    format!("a percentage is compared with {number}, and 100% is 1; write {number}%")
}

/// Whether a cell would be `number` with either decimal mark.
fn may_equal(cell: &[u8], number: &Number) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|decimals| {
        let amount = Notation { decimals, ..Notation::default() }.number(cell).ok().flatten();
        amount.is_some_and(|it| Number::Exact(it.value).compare(number) == Some(Ordering::Equal))
    })
}

impl Evaluator<'_> {
    pub fn compare(
        &mut self,
        comparison: Comparison,
        operands: &[ExprNode; 2],
        rows: &[usize],
    ) -> Column {
        if let [node, ExprNode::Number(number)] | [ExprNode::Number(number), node] = operands {
            self.check_percent_signs(node, std::slice::from_ref(number), rows);
        }
        let matters = comparison.orders();
        let orders = match operands {
            [node, ExprNode::Text(literal)] => self.order_against(node, literal, matters, rows),
            [ExprNode::Text(literal), node] => {
                let orders = self.order_against(node, literal, matters, rows).into_iter();
                orders.map(|order| order.map(Ordering::reverse)).collect()
            }
            _ => self.quick_orders(operands, rows).unwrap_or_else(|| {
                let [left, right] = operands.each_ref().map(|node| self.side(node, rows));
                self.order(&left, &right, matters, rows)
            }),
        };
        Column::Truths(orders.into_iter().map(|order| Some(comparison.holds(order?))).collect())
    }

    /// Refuses bare `numbers` such as 50 beside a column that its workbook shows as percentages.
    fn check_percent_signs(&mut self, node: &ExprNode, numbers: &[Number], rows: &[usize]) {
        if self.notation(node).implies_percent
            && let Some((&row, bare)) = rows.first().zip(numbers.iter().find(|it| is_above_one(it)))
        {
            self.fail_unit(row, lacks_percent_sign(bare));
        }
    }

    fn side<'n>(&mut self, node: &'n ExprNode, rows: &[usize]) -> Side<'n> {
        let is_literal = matches!(node, ExprNode::Number(_) | ExprNode::Amount(_));
        let column = self.evaluate(node, if is_literal { &[0] } else { rows });
        Side { node, notation: self.notation(node), column, is_literal }
    }

    /// How the text of `node` stands to a quoted literal.
    fn order_against(
        &mut self,
        node: &ExprNode,
        literal: &str,
        matters: bool,
        rows: &[usize],
    ) -> Vec<Option<Ordering>> {
        let (texts, notation) = (self.texts(node, rows), self.notation(node));
        let (literal, mut date) = (literal.as_bytes(), Vec::new());
        let is_iso = literal.get(4) == Some(&b'-');
        // What is typed as the cells are can be matched with them whatever it means.
        let needs_meaning = matters || is_iso;
        let mut needs_date = matters;
        match notation.iso_time(literal, &mut date) {
            Ok(true) => {}
            Ok(false) if needs_meaning && begins_as_iso(literal) => {
                // `2026` and `2026-42` may be codes.
                let month = literal.get(5..7).filter(|month| *month <= &b"12"[..]);
                needs_date &= month.is_some() && is_iso_prefix(literal);
                date.extend_from_slice(literal);
            }
            Err(why) if matters => {
                let how = if why == Unreadable::UnknownZone {
                    "with an offset such as +01:00"
                } else {
                    "as YYYY-MM-DD"
                };
                let problem = format!("write the date {} {how}", excerpt(literal));
                rows.iter().take(1).for_each(|&row| self.fail_unit(row, problem.clone()));
                return vec![None; rows.len()];
            }
            _ => {
                let is_filled = |text: &Span| text.len() > 0 && !literal.is_empty();
                let (is_time, mut own) =
                    (matters && write_dateless(literal, &mut date), Vec::new());
                let order = |text: &Span| {
                    let cell = text.of(self.data);
                    own.clear();
                    let are_times = is_time && write_dateless(cell, &mut own);
                    is_filled(text)
                        .then(|| if are_times { own.cmp(&date) } else { cell.cmp(literal) })
                };
                return texts.iter().map(order).collect();
            }
        }
        let (mut iso, mut instant) = (Vec::new(), date.clone());
        let has_offset = make_instant(&mut instant, 0);
        let order = |(&row, text): (&usize, Span)| {
            let cell = text.of(self.data);
            iso.clear();
            match notation.expected_iso_time(cell, &mut iso) {
                Ok(true) if has_offset && make_instant(&mut iso, 0) => Some(iso.cmp(&instant)),
                Ok(true) => Some(by_the_clock(&iso).cmp(by_the_clock(&date))),
                Err(why) if needs_meaning => self.refuse_as(row, node, text, why, "a date"),
                _ if is_missing(cell) => None,
                _ if needs_date && !is_iso_prefix(cell) => {
                    self.refuse_as(row, node, text, Unreadable::Other, "a date")
                }
                _ => Some(cell.cmp(literal)),
            }
        };
        rows.iter().zip(texts).map(order).collect()
    }

    /// Unless the order `matters`, values that have none get any but equality.
    fn order(
        &mut self,
        left: &Side,
        right: &Side,
        matters: bool,
        rows: &[usize],
    ) -> Vec<Option<Ordering>> {
        let mut dates = [Vec::new(), Vec::new()];
        let orders = rows.iter().enumerate().map(|(position, &row)| {
            match left
                .plain(position, self.data)
                .and_then(|a| Some((a, right.plain(position, self.data)?)))
            {
                Some((a, b)) => a.compare(&b),
                None => self.order_any([left, right], (position, row), matters, &mut dates),
            }
        });
        orders.collect()
    }

    #[inline(never)]
    fn order_any(
        &mut self,
        sides: [&Side; 2],
        (position, row): (usize, usize),
        matters: bool,
        dates: &mut [Vec<u8>; 2],
    ) -> Option<Ordering> {
        use Operand::{Number as Num, Text, Unreadable as Unread};
        let has_truths = sides.iter().any(|side| matches!(side.column, Column::Truths(_)));
        let operands = sides.map(|side| side.operand(position, has_truths, self.data));
        let (side, text, why) = match &operands {
            [Num { number: Number::Null, .. }, _] | [_, Num { number: Number::Null, .. }] => {
                return None;
            }
            [
                Num { number: a, currency: own, is_percent: a_is_percent },
                Num { number: b, currency: other, is_percent: b_is_percent },
            ] => {
                if let Some((own, other)) = own.zip(*other).filter(|(own, other)| own != other) {
                    if matters {
                        self.fail(
                            row,
                            format!("an amount in {own} cannot be ordered against one in {other}"),
                        );
                    }
                    return (!matters).then_some(Ordering::Less);
                }
                for (is_percent, number, side) in
                    [(a_is_percent, b, sides[1]), (b_is_percent, a, sides[0])]
                {
                    if *is_percent
                        && matches!(side.node, ExprNode::Number(_))
                        && is_above_one(number)
                    {
                        self.fail_unit(row, lacks_percent_sign(number));
                    }
                }
                return a.compare(b);
            }
            [Text(a), Text(b)] => return self.order_texts(sides, [*a, *b], (row, matters), dates),
            [Text(a) | Unread(a, _), Text(b) | Unread(b, _)] if !matters => {
                return Some(a.of(self.data).cmp(b.of(self.data)));
            }
            [Unread(text, _), Num { number, .. }] | [Num { number, .. }, Unread(text, _)]
                if !matters && !may_equal(text.of(self.data), number) =>
            {
                return Some(Ordering::Less);
            }
            [Unread(text, why), _] => (sides[0], *text, *why),
            [_, Unread(text, why)] => (sides[1], *text, *why),
            [Text(text), _] => (sides[0], *text, Unreadable::Other),
            [_, Text(text)] => (sides[1], *text, Unreadable::Other),
        };
        match why {
            _ if is_missing(text.of(self.data)) => None,
            Unreadable::Other if !matters && !is_error(text.of(self.data)) => Some(Ordering::Less),
            _ => self.refuse_as(row, side.node, text, why, "a number"),
        }
    }

    fn order_texts(
        &mut self,
        sides: [&Side; 2],
        texts: [Span; 2],
        (row, matters): (usize, bool),
        dates: &mut [Vec<u8>; 2],
    ) -> Option<Ordering> {
        let by_bytes = texts[0].of(self.data).cmp(texts[1].of(self.data));
        if by_bytes.is_eq() && sides[0].notation.dates == sides[1].notation.dates {
            return Some(by_bytes);
        }
        let (mut refused, mut dateless) = (None, 0);
        for ((side, text), date) in sides.into_iter().zip(texts).zip(&mut *dates) {
            date.clear();
            match side.notation.iso_time(text.of(self.data), date) {
                Ok(true) => {}
                Ok(false) if matters && write_dateless(text.of(self.data), date) => dateless += 1,
                Ok(false) => return Some(by_bytes),
                Err(why) => refused = refused.or(Some((side, text, why))),
            }
        }
        match refused {
            _ if dateless == 1 => Some(by_bytes),
            _ if dateless == 2 => Some(dates[0].cmp(&dates[1])),
            Some((side, text, why)) => self.refuse_as(row, side.node, text, why, "a date"),
            None => {
                let by_clock = by_the_clock(&dates[0]).cmp(by_the_clock(&dates[1]));
                let have_offsets = dates.iter_mut().all(|date| make_instant(date, 0));
                Some(if have_offsets { dates[0].cmp(&dates[1]) } else { by_clock })
            }
        }
    }

    pub fn among(&mut self, value: &ExprNode, literals: &Literals, rows: &[usize]) -> Column {
        Column::Truths(match literals {
            Literals::Texts(texts) => {
                self.of_filled(value, rows, |text| texts.contains(text)).collect()
            }
            Literals::Dates(dates) => {
                let (notation, mut iso) = (self.notation(value), Vec::new());
                let found = rows.iter().zip(self.texts(value, rows)).map(|(&row, text)| {
                    iso.clear();
                    match notation.expected_iso_time(text.of(self.data), &mut iso) {
                        Ok(_) => {
                            let is_listed = dates.contains(by_the_clock(&iso))
                                || (make_instant(&mut iso, 0) && dates.contains(&iso));
                            (text.len() > 0).then_some(is_listed)
                        }
                        Err(why) => self.refuse_as(row, value, text, why, "a date"),
                    }
                });
                found.collect()
            }
            Literals::Numbers(numbers) => {
                self.check_percent_signs(value, numbers, rows);
                let side = self.side(value, rows);
                let found = rows.iter().enumerate().map(|(position, &row)| {
                    match side.operand(position, false, self.data) {
                        Operand::Number { number: Number::Null, .. } => None,
                        Operand::Number { number, is_percent, .. } => {
                            if is_percent
                                && let Some(bare) = numbers.iter().find(|it| is_above_one(it))
                            {
                                self.fail_unit(row, lacks_percent_sign(bare));
                            }
                            let order =
                                |listed: &Number| listed.compare(&number).unwrap_or(Ordering::Less);
                            Some(numbers.binary_search_by(order).is_ok())
                        }
                        Operand::Unreadable(text, why)
                            if numbers.iter().any(|it| may_equal(text.of(self.data), it)) =>
                        {
                            self.refuse_as(row, value, text, why, "a number")
                        }
                        Operand::Text(text) if is_error(text.of(self.data)) => {
                            self.refuse_as(row, value, text, Unreadable::Other, "a number")
                        }
                        Operand::Text(text) | Operand::Unreadable(text, _) => {
                            (!is_missing(text.of(self.data))).then_some(false)
                        }
                    }
                });
                found.collect()
            }
        })
    }

    /// `least` and `greatest`, which pass over NULL. `whole` is the call.
    pub fn extreme(
        &mut self,
        whole: &ExprNode,
        wanted: Ordering,
        values: &[ExprNode],
        rows: &[usize],
    ) -> Column {
        if ExprNode::are_ordered_as_numbers(values) {
            let mut best = vec![Number::Null; rows.len()];
            for value in values {
                for (best, next) in best.iter_mut().zip(self.numbers(value, rows)) {
                    if best.is_null() || next.compare(best) == Some(wanted) {
                        *best = next;
                    }
                }
            }
            return Column::Numbers(best);
        }
        let (mut best, is_text) =
            (vec![Span::default(); rows.len()], values.iter().any(ExprNode::is_quoted));
        let (notation, mut dates) = (self.notation(whole), [Vec::new(), Vec::new()]);
        for node in values {
            let next = self.branch(node, rows);
            let next = self.as_texts(next, rows);
            let side = |node, texts: &[Span]| Side {
                node,
                notation,
                column: Column::Texts(texts.to_vec()),
                is_literal: false,
            };
            let (new, so_far) = (side(node, &next), side(whole, &best));
            let orders = if is_text {
                let order = |(&row, (&a, &b))| {
                    self.order_texts([&new, &so_far], [a, b], (row, true), &mut dates)
                };
                rows.iter().zip(next.iter().zip(&best)).map(order).collect()
            } else {
                self.order(&new, &so_far, true, rows)
            };
            for ((best, next), order) in best.iter_mut().zip(next).zip(orders) {
                let gives_way =
                    best.len() == 0 || (order.is_none() && is_missing(best.of(self.data)));
                if next.len() > 0 && (gives_way || order == Some(wanted)) {
                    *best = next;
                }
            }
        }
        Column::Texts(best)
    }
}
