//! Random tables, each saved in a random mixture of the ways in which people save them.
//!
//! The sums are worked out here, in whole cents. A file must give them, unless it was given a fault,
//! and then it must give a message. `TABLES=2000` makes a long run, and `TABLES_SEED` repeats one.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::common::Sandbox;

const CITIES: [&str; 6] = ["Oslo", "Lima", "St Ives, Cornwall", "Köln", "東京", "A \"B\"; C"];
const MONTHS: [&str; 3] = ["Jan", "Feb", "Mar"];

struct Sale {
    city: &'static str,
    /// Of 2026, from 1.
    month: usize,
    day: usize,
    cents: i64,
}

/// How one sender writes.
struct Habits {
    decimal_mark: char,
    group_mark: &'static str,
    /// What stands before and after an amount.
    currency: (&'static str, &'static str),
    has_brackets: bool,
    dates: u8,
}

impl Habits {
    fn new(rng: &mut Rng) -> Self {
        let marks = [('.', ""), ('.', ","), ('.', "'"), (',', ""), (',', "."), (',', "\u{A0}")];
        let (decimal_mark, group_mark) = pick(rng, &marks);
        let currency = pick(rng, &[("", ""), ("", ""), ("$", ""), ("", " €"), ("EUR ", "")]);
        Self { decimal_mark, group_mark, currency, has_brackets: rng.bool(), dates: rng.u8(0..7) }
    }

    fn amount(&self, cents: i64) -> String {
        let (whole, fraction) = (cents.abs() / 100, cents.abs() % 100);
        let mut digits = whole.to_string();
        for at in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert_str(at, self.group_mark);
        }
        let (before, after) = self.currency;
        let amount = format!("{before}{digits}{}{fraction:02}{after}", self.decimal_mark);
        match cents {
            0.. => amount,
            _ if self.has_brackets => format!("({amount})"),
            _ => format!("-{amount}"),
        }
    }

    fn date(&self, &Sale { month, day, .. }: &Sale) -> String {
        let name = MONTHS[month - 1];
        match self.dates {
            0 => format!("2026-{month:02}-{day:02}"),
            1 => format!("2026/{month:02}/{day:02}"),
            2 => format!("{day:02}.{month:02}.2026"),
            3 => format!("{day} {name} 2026"),
            4 => format!("{name} {day}, 2026"),
            5 => format!("{day:02}/{month:02}/2026"),
            _ => format!("{month}/{day}/2026"),
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn sales(rng: &mut Rng) -> Vec<Sale> {
    let most = pick(rng, &[900, 300_000_000]);
    let mut sales = Vec::from_iter((0..pick(rng, &[2, 3, 9, 70])).map(|_| Sale {
        city: pick(rng, &CITIES),
        month: rng.usize(1..=3),
        day: rng.usize(1..=28),
        cents: rng.i64(-500..most),
    }));
    // One day must show which comes first, and the sum must be more than a rounding.
    let shown = rng.usize(..sales.len());
    (sales[shown].day, sales[shown].cents) = (rng.usize(13..=28), rng.i64(100_000..200_000));
    sales
}

/// The rows of a table with its title, its total and its notes. A total is too high by `error`.
fn grid(rng: &mut Rng, sales: &[Sale], habits: &Habits, error: i64) -> Vec<Vec<String>> {
    let mut order = [0, 1, 2, 3];
    rng.shuffle(&mut order);
    let row = |cells: [&str; 4]| Vec::from_iter(order.map(|column| cells[column].to_owned()));
    let titles: [&[&[&str]]; 6] = [
        &[],
        &[],
        &[&["Sales"]],
        &[&["Sales, first quarter; 2026"], &[]],
        &[&["Account", "0012345"], &["Owner", "Ann"], &[]],
        &[&[], &["Report"], &[], &["From", "2026-01-01", "onwards"], &[], &[]],
    ];
    let owned = |cells: &&[&str]| Vec::from_iter(cells.iter().map(|&cell| cell.to_owned()));
    let mut rows = Vec::from_iter(pick(rng, &titles).iter().map(owned));
    rows.push(row(pick(
        rng,
        &[["city", "day", "amount", "note"], ["City", "DAY", "Amount", "Note"]],
    )));
    for sale in sales {
        let note = pick(rng, &["", "", "paid", "two\nlines", "Total"]);
        rows.push(row([sale.city, &habits.date(sale), &habits.amount(sale.cents), note]));
    }
    if error != 0 || rng.bool() {
        let labels = ["Total", "GRAND TOTAL:", "Summe", "合计", "Total for 2026", ""];
        let label = pick(rng, &labels[..if error == 0 { 6 } else { 4 }]);
        let sum = habits.amount(sales.iter().map(|sale| sale.cents).sum::<i64>() + error);
        rows.extend(rng.bool().then(Vec::new));
        rows.push(row([label, "", &sum, ""]));
    }
    let notes: [&[&[&str]]; 4] = [
        &[],
        &[&[], &[]],
        &[&[], &["End of statement"]],
        &[&[], &["Source: a, b"], &[], &["Page 1"]],
    ];
    rows.extend(pick(rng, &notes).iter().map(owned));
    rows
}

fn as_text(rng: &mut Rng, mut rows: Vec<Vec<String>>) -> Vec<u8> {
    let (delimiter, line_end) = (pick(rng, &[",", ";", "\t", "|"]), pick(rng, &["\n", "\r\n"]));
    let (quotes_all, width) = (rng.u8(..4) == 0, pick(rng, &[0, 0, 4, 5]));
    let mut text = pick(rng, &["", "", "\u{FEFF}"]).to_owned();
    for row in &mut rows {
        row.resize(row.len().max(width), String::new());
        let cells = row.iter().map(|cell| {
            let is_quoted = quotes_all || cell.contains(delimiter) || cell.contains(['"', '\n']);
            if is_quoted { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.clone() }
        });
        text += &(Vec::from_iter(cells).join(delimiter) + line_end);
    }
    text.into()
}

fn as_workbook(rng: &mut Rng, rows: Vec<Vec<String>>) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let (sheet, left) = (book.add_worksheet(), rng.u16(..3));
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (left..).zip(cells) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    book.save_to_buffer().unwrap()
}

fn as_json(rng: &mut Rng, sales: &[Sale], habits: &Habits) -> Vec<u8> {
    let records = serde_json::Value::from_iter(sales.iter().map(|sale| {
        let amount = habits.amount(sale.cents);
        serde_json::json!({"city": sale.city, "day": habits.date(sale), "amount": amount})
    }));
    let whole = if rng.bool() { serde_json::json!({"sales": records}) } else { records };
    if rng.bool() { format!("{whole:#}") } else { whole.to_string() }.into()
}

/// What `summarize` must give for the sales from February on.
fn expected(sales: &[Sale]) -> String {
    let mut cities = BTreeMap::<_, (u32, i64)>::new();
    for sale in sales.iter().filter(|sale| sale.month > 1) {
        let (count, cents) = cities.entry(sale.city).or_default();
        (*count, *cents) = (*count + 1, *cents + sale.cents);
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (city, (count, cents)) in cities {
        writer
            .write_record([city, &count.to_string(), &(cents as f64 / 100.0).to_string()])
            .unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[test]
fn any_mixture_gives_the_clean_result_or_a_message_for_its_fault() {
    let number = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().unwrap());
    let first = number("TABLES_SEED").unwrap_or(0);
    let dir = Sandbox::new();
    for seed in first..first + number("TABLES").unwrap_or(60) {
        let rng = &mut Rng::with_seed(seed);
        let (sales, habits, form) = (sales(rng), Habits::new(rng), rng.u8(..6));
        let error = if form > 0 && rng.u8(..8) == 0 { 500 } else { 0 };
        let rows = grid(rng, &sales, &habits, error);
        let file = match form {
            0 => as_json(rng, &sales, &habits),
            1 => as_workbook(rng, rows.clone()),
            _ => as_text(rng, rows.clone()),
        };
        dir.write("in", &file);
        let filter = format!("filter --where 'day >= 2026-02-01' -j {}", rng.u8(1..4));
        let stages = pick(rng, &["", "scheme then ", "scheme | tuplekit "]).to_owned() + &filter;
        let (joint, block) = (pick(rng, &["then", "| tuplekit"]), pick(rng, &[1, 17, 200, 65536]));
        let outcome = dir.run(&format!(
            "export TUPLEKIT_BLOCK_SIZE={block}; < in tuplekit {stages} {joint} summarize --by city \
             --count --sum amount --no-header"
        ));
        let is_right = match error {
            0 => outcome.code == 0 && outcome.stdout == expected(&sales),
            _ => outcome.code == 1 && outcome.stderr.contains("--totals-row"),
        };
        let saved = String::from_utf8(file).unwrap_or_else(|_| format!("{rows:?}"));
        assert!(
            is_right,
            "TABLES_SEED={seed}\n{saved}\n{outcome}\nexpected:\n{}",
            expected(&sales)
        );
    }
}
