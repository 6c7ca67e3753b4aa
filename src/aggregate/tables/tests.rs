//! Parts that flush, spill and merge, against plain lists of their rows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::base::Result;
use crate::spill::Budget;
use crate::tuple::{Field, Fields, RowsBuilder};
use crate::value::number::Decimal;

impl RowOutput for Vec<Vec<String>> {
    fn write<'a>(&mut self, key: &[u8], figures: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        let text = |cell: &[u8]| String::from_utf8_lossy(cell).into_owned();
        self.push(std::iter::once(text(key)).chain(figures.map(text)).collect());
        Ok(())
    }
}

/// Deals the rows to three parts, of which two are siblings, and gives the result of them all.
fn result(
    spec: GroupSpec,
    limit: usize,
    rows: &[(String, String)],
    shuffled: bool,
) -> Vec<Vec<String>> {
    let spec = Arc::new(GroupSpec { budget: Budget::for_test(limit), ..spec });
    let fields: Fields = ["key", "n"].map(Field::text).into_iter().collect();
    let first = Part::new(spec.clone());
    let mut parts = [first.sibling(), Part::new(spec.clone()), first];
    for (index, rows) in rows.chunks(23).enumerate() {
        let mut batch = RowsBuilder::default();
        rows.iter()
            .flat_map(|(key, cell)| [key, cell])
            .for_each(|cell| batch.push(cell.as_bytes()));
        let part = &mut parts[index % 3];
        assert!(
            part.add(
                &batch.finish(&fields),
                (&[0], &spec.inputs(&fields).unwrap()),
                &mut [],
                &mut [].into()
            )
            .unwrap()
            .is_empty()
        );
        part.relieve(1).unwrap();
        if shuffled {
            parts[0].take_loose_rows();
        }
    }
    let [mut whole, stranger, sibling] = parts;
    whole.merge(sibling).unwrap();
    whole.merge(stranger).unwrap();
    if shuffled {
        let exported = std::mem::replace(&mut whole, Part::new(spec));
        let mut import = |key: &[u8], record: GroupRecord| {
            let mut bytes = Vec::new();
            record.encode(&mut bytes);
            GroupRecord::decode(&bytes, |record| whole.import(key, record))??;
            whole.relieve(1)
        };
        exported.export(&mut import).unwrap();
    }
    let mut written = Vec::new();
    whole.write(1, &mut written).unwrap();
    written
}

fn limits() -> impl Strategy<Value = usize> {
    prop::sample::select(vec![0, 30_000, 1 << 30])
}

/// The count, and the sum, minimum, maximum, median, deviation and distinct values of the cells.
fn plain_figures(cells: &[&str]) -> Vec<String> {
    let mut numbers: Vec<_> =
        cells.iter().filter_map(|cell| Decimal::parse(cell.as_bytes())).collect();
    numbers.sort();
    let total = |of: fn(&Decimal) -> Decimal| {
        numbers.iter().fold(Decimal::from(0), |sum, next| sum.plus(&of(next)))
    };
    let (count, sum) = (numbers.len(), total(Decimal::clone));
    let figures = (count > 0).then(|| {
        let median = numbers[count / 2].plus(&numbers[(count - 1) / 2]).times(&Decimal::new(5, 1));
        [&sum, &numbers[0], &numbers[count - 1], &median].map(Decimal::to_string)
    });
    let deviation = (count > 1).then(|| {
        let squares = total(|number| number.times(number)).times(&Decimal::from(count as i64));
        squares.minus(&sum.times(&sum)).root_over(&Decimal::from((count * (count - 1)) as i64))
    });
    let distinct = BTreeSet::from_iter(cells.iter().filter(|cell| !cell.is_empty())).len();
    let last = [deviation.unwrap_or_default(), distinct.to_string()];
    [cells.len().to_string()].into_iter().chain(figures.unwrap_or_default()).chain(last).collect()
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn counts_rank_as_a_plain_map_does_at_any_limit(
        rows in prop::collection::vec(("(x{14}|y{20})?[\0ab]{0,4}", ""), 0..600),
        top in prop::option::of(1..30usize),
        min_count in 0..3u64,
        by_key: bool,
        limit in limits(),
        shuffled: bool,
    ) {
        let mut plain = BTreeMap::<&str, u64>::new();
        rows.iter().for_each(|(key, _)| *plain.entry(key).or_default() += 1);
        let mut expected = Vec::from_iter(plain);
        expected.retain(|(_, count)| *count >= min_count);
        expected.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        expected.truncate(top.unwrap_or(usize::MAX));
        if by_key {
            expected.sort();
        }
        let row = |(key, count): (&str, u64)| vec![key.to_owned(), count.to_string()];
        let sort = if by_key { Sort::Key } else { Sort::Count };
        let spec = GroupSpec::counts(Ranking { top, min_count, sort });
        prop_assert_eq!(result(spec, limit, &rows, shuffled), Vec::from_iter(expected.into_iter().map(row)));
    }

    #[test]
    fn statistics_are_exact_at_any_limit(
        rows in prop::sample::select(vec![
            "|-?[0-9]{1,2}",
            "-?[0-9]{1,3}\\.[0-9]{0,6}",
            "-?[0-9]{1,18}|0\\.0{0,7}[0-9]{1,17}",
            "|-?[1-9][0-9]{0,37}(\\.[0-9]{0,30})?(e-?[0-9]{1,2})?|9{38}|[0-9]\\.[0-9]",
        ]).prop_flat_map(|cell| prop::collection::vec(("-?[0-9]{1,2}|7|", cell), 0..400)),
        limit in limits(),
        shuffled: bool,
    ) {
        let mut plain = BTreeMap::<_, Vec<&str>>::new();
        for (key, cell) in &rows {
            plain.entry((key.parse::<i32>().ok(), key)).or_default().push(cell);
        }
        let row = |((_, key), cells): ((_, &String), Vec<&str>)| [vec![key.clone()], plain_figures(&cells)].concat();
        use Statistic::*;
        let of = [Sum, Min, Max, Median, Stddev, Distinct].map(|statistic| Figure::Of(statistic, "n".into()));
        let spec = GroupSpec::statistics([Figure::Count].into_iter().chain(of).collect());
        prop_assert_eq!(result(spec, limit, &rows, shuffled), Vec::from_iter(plain.into_iter().map(row)));
    }
}
