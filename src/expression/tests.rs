//! Fuzzing: no text makes the compiler or the evaluator panic, and a row's value is its own.

use proptest::prelude::*;

use super::*;
use crate::tuple::{Field, Kind, RowsBuilder, Span};

const VALUES: &[&str] = &[
    "",
    "0",
    "-1",
    "2.50",
    "1e-1000",
    "9e999",
    "170141183460469231731687303715884105727",
    "-170141183460469231731687303715884105728",
    "-9223372036854775808",
    "é中",
    "a,b",
    "true",
    "2026-02-26",
    "9999-12-31T23:59:59-23:00",
    "253402207200",
];

const FORMS: &[&str] = &[
    "(@ + @)",
    "(@ - @)",
    "(@ * @)",
    "(@ / @)",
    "(@ % @)",
    "-(@)",
    "(@ || @)",
    "(@ < @)",
    "(@ = @)",
    "(@ AND @)",
    "(@ OR @)",
    "(NOT @)",
    "(@ IS NULL)",
    "(@ IN (@, 1, 'a'))",
    "(@ BETWEEN @ AND @)",
    "(@ LIKE '_%')",
    "CASE @ WHEN @ THEN @ END",
    "CASE WHEN @ THEN @ ELSE @ END",
    "abs(@)",
    "round(@, @)",
    "floor(@)",
    "ceil(@)",
    "ln(@)",
    "sqrt(@)",
    "pow(@, @)",
    "least(@, @)",
    "upper(@)",
    "trim(@, @)",
    "length(@)",
    "substr(@, @, @)",
    "replace(@, @, @)",
    "split_part(@, @, @)",
    "regexp_replace(@, '', '-', 'g')",
    "concat(@, @)",
    "coalesce(@, @)",
    "nullif(@, @)",
    "epoch(@)",
    "strftime(@, '%y %G %s')",
    "strptime(@, 'epoch-ms')",
];

fn well_formed() -> impl Strategy<Value = String> {
    let leaf =
        prop::sample::select(&["a", "b", "a", "b", "1", "-0.5", "'7'", "''", "NULL", "TRUE"][..]);
    leaf.prop_map(String::from).prop_recursive(3, 16, 3, |inner| {
        (prop::sample::select(FORMS), prop::array::uniform3(inner)).prop_map(|(form, operands)| {
            operands.iter().fold(form.to_owned(), |text, operand| text.replacen('@', operand, 1))
        })
    })
}

/// Each row's value, or the cause for which it has none.
fn evaluate(expression: &Expression, pairs: &[[&str; 2]]) -> Vec<Result<String, String>> {
    let mut rows = RowsBuilder::default();
    pairs.as_flattened().iter().for_each(|value| rows.push(value.as_bytes()));
    let mut rows = rows.finish(&["a", "b"].map(Field::text).into_iter().collect());
    let columns = Vec::from_iter(expression.fields().iter().map(|name| usize::from(name == "b")));
    let mut found = Findings::default();
    let values = expression.values(&mut rows, &columns, &mut found).into_iter().enumerate();
    let text = |value: Span| String::from_utf8(value.of(&rows.data).to_vec()).unwrap();
    values.map(|(row, value)| found.bad.remove(&row).map_or_else(|| Ok(text(value)), Err)).collect()
}

fn pairs() -> impl Strategy<Value = Vec<[&'static str; 2]>> {
    prop::collection::vec(prop::array::uniform2(prop::sample::select(VALUES)), 6)
}

proptest! {
    #![proptest_config(crate::seeded(std::env::var("TUPLEKIT_FUZZ").map_or(500, |n| n.parse().unwrap())))]

    #[test]
    fn a_rows_value_does_not_depend_on_its_batch(source in well_formed(), pairs in pairs()) {
        let expression: Expression = source.parse().map_err(TestCaseError::fail)?;
        let alone = pairs.iter().flat_map(|pair| evaluate(&expression, &[*pair]));
        let together = evaluate(&expression, &pairs);
        prop_assert_eq!(&together, &Vec::from_iter(alone));
        if expression.kind(&[Field::text("a")], &[0, 0]) != Kind::Text {
            for value in together.iter().flatten().filter(|value| !value.is_empty()) {
                prop_assert!(crate::value::number::is_number(value.as_bytes()), "{}", value);
            }
        }
    }

    #[test]
    fn damaged_text_compiles_or_has_its_mistake_marked(
        source in well_formed(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[ -~\né中]{0,2}| (select|not|is|in|end) "), 1..4),
        pairs in pairs(),
    ) {
        let mut source = Vec::from_iter(source.chars());
        for (at, removed, inserted) in edits {
            let at = at.index(source.len() + 1);
            source.splice(at..source.len().min(at + removed), inserted.chars());
        }
        let source = String::from_iter(source);
        match format!("x = {source}").parse::<Assignment>() {
            Ok(set) => prop_assert_eq!(evaluate(&set.expression, &pairs).len(), pairs.len()),
            Err(message) => prop_assert!(message.ends_with('^'), "{}", message),
        }
    }
}
