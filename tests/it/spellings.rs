//! Random tables, saved with numbers and dates in random spellings. Each gives the clean table's
//! result, or a message if no row shows how it is written.

use std::fmt::Write;

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::{Date, date};

use crate::common::Sandbox;

/// What groups digits, and what marks decimals.
const MARKS: [(&str, &str); 7] =
    [("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("\u{A0}", ","), ("'", ".")];
const CURRENCIES: [&str; 5] = ["@", "@", "$@", "@ €", "CHF @"];
const SIGNS: [&str; 4] = ["-@", "-@", "(@)", "@-"];
const DATES: [&str; 10] = [
    "%F",
    "%Y/%m/%d",
    "%-d %b %Y",
    "%B %-d, %Y",
    "%d-%b-%y",
    "%d.%m.%Y",
    "%Y年%-m月%-d日",
    "%d/%m/%Y",
    "%-m/%-d/%y",
    "%d-%m-%Y",
];

struct Sale {
    day: Date,
    cents: i64,
}

/// One way of saving a table.
struct Habit {
    marks: (&'static str, &'static str),
    currency: &'static str,
    sign: &'static str,
    date: &'static str,
    /// None for JSON Lines.
    delimiter: Option<char>,
}

impl Habit {
    fn amount(&self, cents: i64) -> String {
        let digits = Vec::from_iter((cents.abs() / 100).to_string().chars());
        let groups = Vec::from_iter(digits.rchunks(3).rev().map(String::from_iter));
        let mut text = groups.join(self.marks.0);
        if cents % 100 != 0 {
            write!(text, "{}{:02}", self.marks.1, cents.abs() % 100).unwrap();
        }
        let text = self.currency.replace('@', &text);
        if cents < 0 { self.sign.replace('@', &text) } else { text }
    }

    fn save(&self, sales: &[Sale]) -> String {
        let mut text =
            self.delimiter.map_or(String::new(), |mark| format!("id{mark}day{mark}amount\n"));
        for (id, sale) in sales.iter().enumerate() {
            let cells = [sale.day.strftime(self.date).to_string(), self.amount(sale.cents)];
            let [day, amount] = cells.map(|cell| match self.delimiter {
                Some(mark) if !cell.contains(mark) => cell,
                _ => format!("\"{cell}\""),
            });
            match self.delimiter {
                Some(mark) => writeln!(text, "r{id}{mark}{day}{mark}{amount}"),
                None => writeln!(text, r#"{{"id":"r{id}","day":{day},"amount":{amount}}}"#),
            }
            .unwrap();
        }
        text
    }

    /// The option that a table needs, if it has a cell with two readings and none with one.
    fn doubts(&self, sales: &[Sale]) -> Vec<&'static str> {
        let shows_mark = |sale: &Sale| sale.cents % 100 != 0 || sale.cents.abs() >= 100_000_000;
        let has_group = sales.iter().any(|sale| sale.cents.abs() >= 100_000);
        let marks = match self.marks.0 {
            _ if !has_group || sales.iter().any(shows_mark) => None,
            "," => Some("--decimal-point"),
            "." => Some("--decimal-comma"),
            _ => None,
        };
        let days = || sales.iter().map(|sale| (sale.day.day(), sale.day.month()));
        let order = match self.date {
            _ if days().any(|(day, _)| day > 12) || days().all(|(day, month)| day == month) => None,
            "%d/%m/%Y" | "%d-%m-%Y" => Some("--day-first"),
            "%-m/%-d/%y" => Some("--month-first"),
            _ => None,
        };
        marks.into_iter().chain(order).collect()
    }
}

fn plain(cents: i64) -> String {
    let text = format!(
        "{}{}.{:02}",
        if cents < 0 { "-" } else { "" },
        cents.abs() / 100,
        cents.abs() % 100
    );
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Each question as two stages, with its answer.
fn questions(sales: &[Sale]) -> [([&'static str; 2], String); 3] {
    let total = |sales: &mut dyn Iterator<Item = &Sale>| sales.map(|sale| sale.cents).sum::<i64>();
    let (days, since) = (|| sales.iter().map(|sale| sale.day), date(2026, 3, 1));
    let (first, last) = (days().min().unwrap(), days().max().unwrap());
    let mut ranked = Vec::from_iter(sales.iter().enumerate());
    ranked.sort_by_key(|(_, sale)| (sale.day, sale.cents));
    [
        (
            ["scheme", "summarize --sum amount --min day --max day"],
            format!("{}\t{first}\t{last}\n", plain(total(&mut sales.iter()))),
        ),
        (
            ["map --set \"late = (day >= '2026-03-01') * amount * 2\"", "summarize --sum late"],
            plain(2 * total(&mut sales.iter().filter(|sale| sale.day >= since))) + "\n",
        ),
        (
            ["sort --by day,amount", "map --select id"],
            ranked.iter().map(|(id, _)| format!("r{id}\n")).collect(),
        ),
    ]
}

#[test]
fn every_spelling_gives_the_clean_result_or_a_message() {
    let dir = Sandbox::new();
    for seed in 0..std::env::var("SPELLINGS").map_or(60, |count| count.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let habit = Habit {
            marks: rng.choice(MARKS).unwrap(),
            currency: rng.choice(CURRENCIES).unwrap(),
            sign: rng.choice(SIGNS).unwrap(),
            date: rng.choice(DATES).unwrap(),
            delimiter: rng.choice([Some(','), Some(';'), Some('\t'), None]).unwrap(),
        };
        // Whole amounts and early days show nothing, so evidence comes late or never.
        let (rows, telling) =
            (rng.choice([1, 3, 40, 700]).unwrap(), rng.choice([0, 2, 50]).unwrap());
        let sale = |_| {
            let [has_cents, is_late] = [(); 2].map(|()| rng.u8(..100) < telling);
            let size = rng.choice([999, 99_999]).unwrap();
            let day =
                date(2026, rng.i8(1..=6), 1) + rng.i32(0..if is_late { 28 } else { 12 }).days();
            Sale {
                day,
                cents: 100 * rng.i64(-size..size) + if has_cents { rng.i64(1..100) } else { 0 },
            }
        };
        let sales = Vec::from_iter((0..rows).map(sale));
        dir.write("in", habit.save(&sales));
        let doubts = habit.doubts(&sales);
        for ([first, second], answer) in questions(&sales) {
            let block = rng.choice([7, 100, 4096, 1 << 20]).unwrap();
            let (threads, source) = (rng.u8(1..=4), rng.choice(["< in", "< <(cat in)"]).unwrap());
            let link = rng.choice(["then", "| tuplekit"]).unwrap();
            let script = |options: &str| {
                format!(
                    "export TUPLEKIT_BLOCK_SIZE={block}; tuplekit {first} -j {threads} {options} \
                     {source} {link} {second} --to lines"
                )
            };
            let told = script(&doubts.join(" "));
            assert_eq!(dir.ok(&told), answer, "seed {seed}: {told}");
            // With no semicolons, a lone dot is a decimal point.
            let is_assumed = doubts.contains(&"--decimal-comma") && habit.delimiter != Some(';');
            if !doubts.is_empty() && !is_assumed {
                let outcome = dir.run(&script("")).expect_code(1).expect_stdout("");
                let names_one = doubts.iter().any(|option| outcome.stderr.contains(option));
                assert!(names_one, "seed {seed}: {outcome}");
            }
        }
    }
}
