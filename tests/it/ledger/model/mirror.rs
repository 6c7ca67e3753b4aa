//! Histories of a folder that stays: new files, edits, copies, renames and removals.

use std::collections::BTreeMap;
use std::fs;

use super::recount::{Content, Job};
use super::trial::Trial;

const NAMES: [&str; 4] = ["a.csv", "b.csv", "c.csv", "d.csv"];

pub fn play(trial: &mut Trial) {
    let is_watched = trial.rng.bool();
    let (source, paths) =
        if is_watched { ("watch d --keep --once --settle 0s", "") } else { ("", "d") };
    let mut files = BTreeMap::new();
    trial.dir.mkdir("d");
    for step in 0..5 {
        (0..if step == 0 { 3 } else { trial.rng.u8(..3) }).for_each(|_| change(trial, &mut files));
        let (code, printed) = trial.run_job(source, paths);
        let has_bad = files.values().any(|content: &Content| content.is_bad);
        trial.expect(code == i32::from(has_bad), format_args!("exit code {code}"));
        let good = files.iter().filter(|(_, content)| !content.is_bad);
        let named =
            good.map(|(path, content)| (if is_watched { &path[2..] } else { path }, content));
        trial.expect_recount(std::slice::from_ref(&printed), &Vec::from_iter(named));
        if step == 4 && !is_watched && !matches!(trial.job, Job::Measure) {
            let (_, recount) = trial.run(&format!("{} --total d", trial.job.stage()));
            trial.expect(printed == recount, format_args!("{printed}is not\n{recount}"));
        }
    }
}

fn change(trial: &mut Trial, files: &mut BTreeMap<String, Content>) {
    let [path, other] = [(); 2].map(|()| format!("d/{}", NAMES[trial.rng.usize(..NAMES.len())]));
    let place = trial.dir.path(&path);
    match (trial.rng.u8(..6), files.remove(&path)) {
        (0, Some(_)) => {
            trial.tell(format_args!("{path} is removed"));
            fs::remove_file(place).unwrap();
        }
        (1, Some(content)) => {
            trial.tell(format_args!("{path} is renamed {other}"));
            fs::rename(place, trial.dir.path(&other)).unwrap();
            files.insert(other, content);
        }
        (2, Some(content)) => {
            trial.write(&other, &content);
            files.extend([(path, content.clone()), (other, content)]);
        }
        _ => {
            // An edit keeps the inode and the modification time.
            let modified = place.metadata().and_then(|about| about.modified());
            let content = Content::random(&mut trial.rng);
            trial.write(&path, &content);
            if let Ok(time) = modified {
                fs::File::open(place).unwrap().set_modified(time).unwrap();
            }
            files.insert(path, content);
        }
    }
}
