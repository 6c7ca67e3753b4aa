//! Windows behind live input. Rows come in any order, with pauses and kills, and each window's last
//! result must be what arithmetic gives.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::time::Duration;

use fastrand::Rng;

use crate::common::streams::{kill_one, start_joined_at_random};
use crate::common::{Pipeline, Sandbox};

const HEADER: &str = "t,k,v\n";
/// Later than every other row, so that it closes all their windows.
const LAST_ROW: &str = "1000000,last,1\n";
const LOADER: &str = r#"pipe -j 2 -- sh -c 'cat > new$$ && mv new$$ "out/$TUPLEKIT_UNIT.csv"'"#;

/// The figures of each window and key, as text.
type WindowResults = BTreeMap<(String, String), String>;

/// Where the rows come from.
pub enum Inlet<'a> {
    Pipe,
    Watch,
    /// Three logs, which are rotated now and then.
    Tail,
    /// The command that reads a topic, and a way to send lines to that.
    #[cfg_attr(not(feature = "kafka"), expect(dead_code))]
    Topic {
        command: String,
        send: &'a mut dyn FnMut(&str),
        can_be_killed: bool,
    },
}

struct LiveJob<'a> {
    dir: &'a Sandbox,
    inlet: Inlet<'a>,
    stages: Vec<String>,
    /// In seconds.
    size_and_slide: (i64, i64),
    least_value: i64,
    writes_files: bool,
    is_saved: bool,
    deliveries: usize,
    /// What the runs that have ended printed.
    printed: String,
}

/// Draws a job and its rows from `seed`, runs it in `dir`, and panics if a result is wrong.
pub fn check_live_windows<'a>(seed: u64, dir: &'a Sandbox, inlet: Inlet<'a>) {
    let rng = &mut Rng::with_seed(seed);
    let mut job = LiveJob::draw(rng, dir, inlet);
    println!("seed {seed}: {}", job.stages.join(" then "));
    let may_kill = job.is_saved && !matches!(job.inlet, Inlet::Topic { can_be_killed: false, .. });
    let (mut running, mut rows) = (job.start(rng), Vec::new());
    for burst in 1..rng.i64(3..8) {
        let row = |rng: &mut Rng| {
            let earliest = if rng.u8(..3) == 0 { 0 } else { 40 * (burst - 1) };
            (rng.i64(earliest..40 * burst), rng.u8(..3), rng.i64(-9..10))
        };
        let new = Vec::from_iter((0..rng.usize(1..60)).map(|_| row(rng)));
        let text = String::from_iter(new.iter().map(|(t, k, v)| format!("{t},k{k},{v}\n")));
        job.deliver(rng, &mut running.0, &text);
        rows.extend(new);
        // These pauses pick moments. The longest lets the windows of logs and partitions close.
        std::thread::sleep(Duration::from_millis(rng.choice([0, 30, 300, 300, 2400]).unwrap()));
        if may_kill && rng.bool() {
            let printed = kill_one(running, rng, Duration::from_millis(400));
            job.printed += &printed[..printed.rfind('\n').map_or(0, |end| end + 1)];
            running = job.start(rng);
        }
    }
    let (mut pipeline, expected) = (running.0, job.expected(&rows));
    job.deliver(rng, &mut pipeline, LAST_ROW);
    let what = format!("seed {seed} to give {expected:?}");
    pipeline.wait_until(&what, || job.results(&pipeline.stdout()) == expected);
    // A run that is only starting, and has had nothing to write, cannot be asked to stop yet.
    if !may_kill {
        let outcome = if let Inlet::Pipe = job.inlet { pipeline.finish() } else { pipeline.stop() };
        assert_eq!(job.results(&outcome.expect_code(0).stdout), expected, "seed {seed}");
    }
}

impl<'a> LiveJob<'a> {
    fn draw(rng: &mut Rng, dir: &'a Sandbox, inlet: Inlet<'a>) -> Self {
        let is_pipe = matches!(inlet, Inlet::Pipe);
        let is_saved = !is_pipe && rng.u8(..4) > 0;
        let (size, slide) = rng.choice([(10, 10), (30, 20), (40, 2), (60, 60)]).unwrap();
        let least_value = rng.choice([-9, 0]).unwrap();
        let window = format!(
            "summarize --by k --count --sum v --distinct v --time t --window {size}s/{slide}s -j {}{}{}{}",
            rng.u8(1..4),
            rng.choice(["", "", " --lag 15s"]).unwrap(),
            rng.choice(["", "", " --grouping fields:k", " --memory 1M"]).unwrap(),
            if is_saved { " --state state" } else { "" }
        );
        let mut stages = Vec::new();
        if let Inlet::Topic { .. } = inlet {
            stages.push("scheme --from csv --fields t,k,v".to_owned());
        }
        stages.extend((least_value == 0).then(|| "filter --where 'v >= 0'".to_owned()));
        stages.push(window);
        stages.extend(rng.choice([None, None, Some("sort -r --by k")]).unwrap().map(String::from));
        let writes_files = (is_saved || is_pipe) && rng.u8(..3) > 0;
        match (writes_files, rng.bool()) {
            (true, true) => stages.push(LOADER.to_owned()),
            (true, false) => *stages.last_mut().unwrap() += " --out out",
            (false, _) => *stages.last_mut().unwrap() += " --to csv",
        }
        ["in", "out"].iter().for_each(|folder| dir.mkdir(folder));
        let (size_and_slide, printed) = ((size, slide), String::new());
        Self {
            dir,
            inlet,
            stages,
            size_and_slide,
            least_value,
            writes_files,
            is_saved,
            deliveries: 0,
            printed,
        }
    }

    fn start(&self, rng: &mut Rng) -> (Pipeline, usize) {
        let source = match &self.inlet {
            Inlet::Pipe => "tuplekit scheme",
            Inlet::Watch => "tuplekit watch in --settle 0s",
            Inlet::Tail => "tuplekit tail 'in/*' --offsets offsets",
            Inlet::Topic { command, .. } => command,
        };
        let source =
            format!("env TUPLEKIT_BLOCK_SIZE={} {source}", rng.choice([64, 4096]).unwrap());
        let stages = Vec::from_iter(self.stages.iter().map(String::as_str));
        start_joined_at_random(self.dir, rng, &source, &stages)
    }

    fn deliver(&mut self, rng: &mut Rng, pipeline: &mut Pipeline, rows: &str) {
        self.deliveries += 1;
        let (dir, number) = (self.dir, self.deliveries);
        match &mut self.inlet {
            Inlet::Pipe if number == 1 => pipeline.feed(HEADER.to_owned() + rows),
            Inlet::Pipe => pipeline.feed(rows),
            Inlet::Watch => dir.deliver(format!("in/{number}.csv"), HEADER.to_owned() + rows),
            Inlet::Tail => {
                let log = format!("in/{}.log", rng.u8(..3));
                if dir.exists(&log) && rng.u8(..3) == 0 {
                    std::fs::rename(dir.path(&log), dir.path(format!("{log}.{number}"))).unwrap();
                }
                if !dir.exists(&log) {
                    return dir.deliver(&log, HEADER.to_owned() + rows);
                }
                let mut file = std::fs::File::options().append(true).open(dir.path(log)).unwrap();
                file.write_all(rows.as_bytes()).unwrap();
            }
            Inlet::Topic { send, .. } => send(rows),
        }
    }

    fn expected(&self, rows: &[(i64, u8, i64)]) -> WindowResults {
        let ((size, slide), mut values) = (self.size_and_slide, BTreeMap::<_, Vec<i64>>::new());
        for &(time, key, value) in rows.iter().filter(|row| row.2 >= self.least_value) {
            for start in (time - size + 1..=time).filter(|start| start % slide == 0) {
                let window = jiff::Timestamp::from_second(start).unwrap().to_string();
                values.entry((window, format!("k{key}"))).or_default().push(value);
            }
        }
        let figures = |all: Vec<i64>| {
            format!("{},{},{}", all.len(), all.iter().sum::<i64>(), BTreeSet::from_iter(&all).len())
        };
        values.into_iter().map(|(group, all)| (group, figures(all))).collect()
    }

    /// The last result of each window so far, given what the present run has `printed`.
    fn results(&self, printed: &str) -> WindowResults {
        let mut text = self.printed.clone() + printed;
        if self.writes_files {
            text = self
                .dir
                .list("out")
                .iter()
                .map(|name| self.dir.read(format!("out/{name}")))
                .collect();
        }
        let result = |line: &str| {
            let [window, key, figures] = Vec::from_iter(line.splitn(3, ',')).try_into().ok()?;
            let is_drawn = window != "window" && key != "last";
            is_drawn.then(|| ((window.to_owned(), key.to_owned()), figures.to_owned()))
        };
        text.lines().filter_map(result).collect()
    }
}

/// Draws the inlet too.
pub fn run(seed: u64) {
    let dir = Sandbox::new();
    match seed % 6 {
        0 => check_live_windows(seed, &dir, Inlet::Pipe),
        1 | 2 => check_live_windows(seed, &dir, Inlet::Watch),
        #[cfg(feature = "kafka")]
        3 => {
            let broker = crate::kafka::mock::Broker::new(3);
            let (command, send) =
                (broker.kafka(""), &mut |rows: &str| broker.produce(rows.lines()));
            // The mock would keep a dead member's partitions for seconds.
            check_live_windows(seed, &dir, Inlet::Topic { command, send, can_be_killed: false });
        }
        _ => check_live_windows(seed, &dir, Inlet::Tail),
    }
}
