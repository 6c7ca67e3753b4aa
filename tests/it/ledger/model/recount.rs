//! Random files and jobs, and what a job must give for some files.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

const STATISTICS: [&str; 9] =
    ["count", "sum", "mean", "min", "max", "stddev", "median", "percentile", "distinct"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    time: i64,
    key: char,
    value: Option<f64>,
}

/// A table. Two that are equal have the same bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub rows: Vec<Row>,
    /// Whether it ends in a byte that is not text.
    pub is_bad: bool,
}

impl Content {
    /// Few keys and values, so that files share them, and share their extremes.
    pub fn random(rng: &mut Rng) -> Self {
        let count = rng.usize(..6);
        let mut row = || Row {
            time: rng.i64(120..360),
            key: rng.char('a'..='c'),
            value: (rng.u8(..8) > 0).then(|| f64::from(rng.i8(-4..8)) / 2.0),
        };
        Self { rows: (0..count).map(|_| row()).collect(), is_bad: rng.u8(..10) == 0 }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let line = |Row { time, key, value }: &Row| {
            format!("{time},{key},{}\n", value.map(|value| value.to_string()).unwrap_or_default())
        };
        let text = "t,k,v\n".to_owned() + &String::from_iter(self.rows.iter().map(line));
        [text.as_bytes(), if self.is_bad { b"130,\xff,1\n" } else { b"" }].concat()
    }
}

pub enum Job {
    Measure,
    /// With no statistics it is `count`. A window has its size in minutes, and slides by one.
    Figures {
        statistics: Vec<&'static str>,
        window: Option<i64>,
    },
}

/// The cells that name a row, and its figures.
type Table = Vec<(Vec<String>, Vec<Option<f64>>)>;

impl Job {
    pub fn random(rng: &mut Rng) -> Self {
        let window = [None, None, Some(1), Some(2)][rng.usize(..4)];
        match rng.u8(..6) {
            0 => Self::Measure,
            1 => Self::Figures { statistics: Vec::new(), window },
            _ => Self::Figures {
                statistics: STATISTICS.into_iter().filter(|_| rng.bool()).collect(),
                window,
            },
        }
    }

    pub fn stage(&self) -> String {
        let Self::Figures { statistics, window } = self else { return "measure".to_owned() };
        let option = |name: &&str| match *name {
            "count" => " --count".to_owned(),
            "percentile" => " --percentile 90:v".to_owned(),
            name => format!(" --{name} v"),
        };
        let name = if statistics.is_empty() { "count" } else { "summarize" };
        let window =
            window.map(|size| format!(" --window {size}m/1m --time t")).unwrap_or_default();
        format!("{name} --by k{}{window}", String::from_iter(statistics.iter().map(option)))
    }

    pub fn has_figures_for(&self, content: &Content) -> bool {
        matches!(self, Self::Measure) || !content.rows.is_empty()
    }

    /// Compares printed rows, in any order, with a recount of named files.
    pub fn check(&self, printed: &[Vec<String>], files: &[(&str, &Content)]) -> Result<(), String> {
        let (mut got, mut expected) = (self.parse(printed), self.recount(files));
        for table in [&mut got, &mut expected] {
            table.sort_by(|a, b| a.partial_cmp(b).unwrap());
        }
        let is_close = |(a, b): (&Option<f64>, &Option<f64>)| {
            a.zip(*b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-9)
        };
        let is_same = got.len() == expected.len()
            && got.iter().zip(&expected).all(|(a, b)| {
                a.0 == b.0 && a.1.len() == b.1.len() && a.1.iter().zip(&b.1).all(is_close)
            });
        if is_same { Ok(()) } else { Err(format!("got      {got:?}\nexpected {expected:?}")) }
    }

    fn parse(&self, printed: &[Vec<String>]) -> Table {
        let (names, figures) = match self {
            // Its characters, those that are not spaces, and its lines.
            Self::Measure => (1, 2..5),
            Self::Figures { window, .. } => {
                let names = 1 + usize::from(window.is_some());
                (names, names..printed.first().map_or(0, Vec::len))
            }
        };
        let number = |cell: &String| (!cell.is_empty()).then(|| cell.parse().unwrap());
        let parse = |row: &Vec<String>| {
            (row[..names].to_vec(), row[figures.clone()].iter().map(number).collect())
        };
        printed.iter().map(parse).collect()
    }

    fn recount(&self, files: &[(&str, &Content)]) -> Table {
        let Self::Figures { statistics, window } = self else {
            let measure = |(name, content): &(&str, &Content)| {
                let lines = content.rows.len() + 1;
                let characters = content.bytes().len() - lines;
                (
                    vec![(*name).to_owned()],
                    [characters, characters, lines].map(|it| Some(it as f64)).into(),
                )
            };
            return files.iter().map(measure).collect();
        };
        let mut groups = BTreeMap::<Vec<String>, Vec<Option<f64>>>::new();
        for row in files.iter().flat_map(|(_, content)| &content.rows) {
            for earlier in 0..window.unwrap_or(1) {
                let start =
                    window.map(|_| format!("1970-01-01T00:{:02}:00Z", row.time / 60 - earlier));
                groups
                    .entry(start.into_iter().chain([row.key.into()]).collect())
                    .or_default()
                    .push(row.value);
            }
        }
        let statistics = if statistics.is_empty() { &STATISTICS[..1] } else { statistics };
        let figures =
            |cells: &[Option<f64>]| statistics.iter().map(|name| figure(name, cells)).collect();
        groups.into_iter().map(|(names, cells)| (names, figures(&cells))).collect()
    }
}

fn figure(statistic: &str, cells: &[Option<f64>]) -> Option<f64> {
    let mut values = Vec::from_iter(cells.iter().flatten().copied());
    values.sort_by(f64::total_cmp);
    let (count, sum) = (values.len() as f64, values.iter().sum::<f64>());
    let quantile = |share: f64| {
        let at = share * (count - 1.0);
        let (below, above) = (values[at.floor() as usize], values[at.ceil() as usize]);
        below + (above - below) * at.fract()
    };
    Some(match statistic {
        "count" => cells.len() as f64,
        "distinct" => BTreeSet::from_iter(values.iter().map(|value| value.to_bits())).len() as f64,
        _ if values.is_empty() => return None,
        "sum" => sum,
        "mean" => sum / count,
        "min" => quantile(0.0),
        "max" => quantile(1.0),
        "median" => quantile(0.5),
        "percentile" => quantile(0.9),
        _ if values.len() == 1 => return None,
        _ => {
            let squares = values.iter().map(|value| (value - sum / count).powi(2));
            (squares.sum::<f64>() / (count - 1.0)).sqrt()
        }
    })
}
