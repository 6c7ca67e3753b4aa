//! Plans of real stages, which are looked at and never built.

use super::wanted::wanted_fields;
use super::*;
use crate::base::Result;
use crate::stage::{STAGES, Stage, Surroundings};
use crate::topology::{StageBuilder, StageOrigin};
use crate::tuple::{Content, Field, Fields, Flow, LINE, Shape, Units, Wanted};

struct Emits(Shape);

impl Stage for Emits {
    fn output(&self, _: &Shape, _: &Surroundings) -> Result<Shape> {
        Ok(self.0.clone())
    }

    fn build(self: Box<Self>, _: &mut StageBuilder, _: &Surroundings) -> Result<()> {
        unreachable!("these plans are never built")
    }
}

fn request(name: &str, stage: Box<dyn Stage>, links: Vec<Link>) -> StepRequest {
    let (wording, place, parallelism, around) = Default::default();
    let (origin, written_as) = (StageOrigin::Named, name.to_owned());
    StepRequest { stage, origin, written_as, wording, place, parallelism, around, links }
}

fn source(plan: &mut Plan, shape: Shape) -> Link {
    let step = plan.add(request("source", Box::new(Emits(shape)), Vec::new())).unwrap();
    plan.link(step)
}

fn add(plan: &mut Plan, line: &str, links: Vec<Link>) -> Result<Link> {
    let words = shlex::split(line).unwrap();
    let registered = STAGES.iter().find(|stage| stage.name == words[0]).unwrap();
    let matches = (registered.options)(clap::Command::new("stage")).get_matches_from(&words);
    let step = plan.add(request(&words[0], (registered.parse)(&matches).unwrap(), links))?;
    Ok(plan.link(step))
}

fn chain(input: Shape, stages: &str) -> Result<Plan> {
    let mut plan = Plan::default();
    let first = source(&mut plan, input);
    stages.split(" then ").try_fold(first, |link, line| add(&mut plan, line, vec![link]))?;
    Ok(plan)
}

fn files() -> Shape {
    Shape::text(Units::Files, Flow::Finite)
}

fn rows(names: &str) -> Shape {
    files().with_rows(names.split(',').map(Field::text).collect::<Fields>())
}

fn messages() -> Shape {
    Shape { content: Content::Raw, units: Units::Messages, ..rows(LINE) }
}

/// The steps after the source, each with its adapters.
fn outline(plan: &Plan) -> String {
    let steps = plan.steps[1..].iter().map(|step| {
        let adapters = step.intakes.iter().flat_map(|intake| &intake.adapters);
        adapters.map(|adapter| format!("{adapter:?} ")).collect::<String>() + &step.name
    });
    steps.collect::<Vec<_>>().join(", ")
}

#[test]
fn the_fields_that_a_stage_names_decide_what_comes_before_it() {
    for (input, stages, expected) in [
        (files(), "count", "split, count"),
        (files(), "count --by line", "CutLines count"),
        (files(), "count --by city", "scheme, count"),
        (files(), "count --by word --from csv", "scheme, count"),
        (files(), "count --by file,line", "CutLines NameFile count"),
        (files(), "split then count", "split, count"),
        (files(), "split --field text", "scheme, split"),
        (files(), "summarize", "scheme, summarize"),
        (files(), "summarize --by line", "CutLines summarize"),
        (files(), "summarize --by word", "scheme, summarize"),
        (files(), "filter --where a=1 then filter --where b=1", "scheme, filter, filter-2"),
        (rows("file,word"), "count --by file", "count"),
        (messages(), "count", "CheckMessages split, count"),
        (messages(), "count --by line", "CheckMessages count"),
    ] {
        assert_eq!(outline(&chain(input, stages).unwrap()), expected, "{stages}");
    }
}

#[test]
fn a_grouping_can_imply_a_table_and_applies_after_it() {
    let mut plan = Plan::default();
    let grouping = "fields:id".parse().ok();
    let link = Link { grouping: grouping.clone(), ..source(&mut plan, files()) };
    add(&mut plan, "exec -- cat", vec![link]).unwrap();
    assert_eq!(outline(&plan), "scheme, exec");
    let groupings = plan.steps.iter().flat_map(|step| step.links()).map(|link| &link.grouping);
    assert_eq!(Vec::from_iter(groupings), [&None, &grouping]);
}

#[test]
fn mistakes_are_found_without_building_anything() {
    for (input, stages, expected) in [
        (rows("a,b"), "count --by c", "count: there is no field `c`"),
        (rows("word"), "count -i", "count: options for words apply only"),
        (rows("a"), "count --by a --from csv", "count: options for reading a table belong"),
        (files(), "count --every 1s then summarize", "summarize: its input is running totals"),
        (messages(), "count --by a --from csv", "count: messages have no header"),
    ] {
        let error = chain(input, stages).err().unwrap().to_string();
        assert!(error.starts_with(expected), "{stages}: {error}");
    }
}

#[test]
fn only_a_bolt_takes_inputs_that_are_unlike_or_copied() {
    let mut plan = Plan::default();
    let (text, table) = (source(&mut plan, files()), source(&mut plan, rows("line")));
    let to_all = Link { grouping: "all".parse().ok(), ..table.clone() };
    for (links, expected) in [
        (vec![text.clone(), table], "some of its inputs are plain text"),
        (vec![text.clone(), text], "the same text twice"),
        (vec![to_all], "the `all` grouping"),
    ] {
        let error = add(&mut plan, "count --by line", links.clone()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
        add(&mut plan, "exec -- cat", links).unwrap();
    }
}

/// What is wanted of the first step after the source, with `?` after the optional fields.
fn wanted_of_reader(plan: &Plan) -> String {
    match wanted_fields(plan).swap_remove(1) {
        Wanted::All => "all".to_owned(),
        Wanted::Only { mut named, if_present } => {
            named.extend(if_present.into_iter().map(|name| name + "?"));
            named.sort();
            named.join(" ")
        }
    }
}

#[test]
fn the_reader_is_asked_for_the_fields_that_are_used() {
    for (stages, expected) in [
        ("count --by city", "city file?"),
        ("count --by file,city", "city file?"),
        ("count --by city --window 1m --time at", "at city file?"),
        ("summarize --by city --mean age", "age city file?"),
        ("summarize --by city", "city count? file?"),
        ("summarize", "all"),
        ("filter --where age>1", "all"),
        ("filter --where age>1 then count --by city", "age city file?"),
        ("filter --where age>1 then count --by city --rejects bad.csv", "all"),
        ("scheme then exec --fields a -- cat then count --by a", "all"),
    ] {
        assert_eq!(wanted_of_reader(&chain(files(), stages).unwrap()), expected, "{stages}");
    }
}

#[test]
fn a_reader_with_several_subscribers_gives_what_any_of_them_uses() {
    let mut plan = chain(files(), "scheme").unwrap();
    let table = plan.link(StepId(1));
    add(&mut plan, "count --by a", vec![table.clone()]).unwrap();
    let grouped = Link { grouping: "fields:c".parse().ok(), ..table.clone() };
    add(&mut plan, "count --by b", vec![grouped]).unwrap();
    assert_eq!(wanted_of_reader(&plan), "a b c file?");
    add(&mut plan, "filter --where a=1", vec![table]).unwrap();
    assert_eq!(wanted_of_reader(&plan), "all");
}
