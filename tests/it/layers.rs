//! The source keeps to the structure that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use regex::Regex;

/// A path such as `["tuple", "unit", "Receipt"]`. The crate's root is the empty one.
type ItemPath = Vec<String>;

/// One file, without its comments, its strings and its tests.
struct Module {
    code: String,
    /// The paths that it mentions, as they are written, each with any name that it binds.
    mentions: Vec<(ItemPath, Option<String>)>,
}

fn modules() -> BTreeMap<ItemPath, Module> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let prose =
        Regex::new(r##"//.*|'\\?"'|\bb?r#"(?s:.*?)"#|\bb?r"[^"]*"|"(?s:\\.|[^"\\])*""##).unwrap();
    let tests = Regex::new(r"(?s)#\[cfg\(test\)\]\s*(pub(\(\w+\))? )?mod \w+ \{.*").unwrap();
    let imports = Regex::new(r"\buse ([^;]+);").unwrap();
    let paths = Regex::new(r"\b[a-z_0-9]+(::\w+)+").unwrap();
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(name) = name.strip_suffix(".rs").filter(|name| !name.ends_with("tests")) else {
            continue;
        };
        let source = fs::read_to_string(&file).unwrap();
        let code = tests.replace(&prose.replace_all(&source, ""), "").into_owned();
        let mut mentions = Vec::new();
        for import in imports.captures_iter(&code) {
            mentions.extend(leaves(&import[1]));
        }
        let body = imports.replace_all(&code, "");
        mentions.extend(paths.find_iter(&body).map(|path| (segments(path.as_str()), None)));
        let path = name.split('/').filter(|part| !["mod", "main"].contains(part));
        modules.insert(path.map(String::from).collect(), Module { code, mentions });
    }
    modules
}

fn segments(path: &str) -> ItemPath {
    path.split("::").map(str::trim).filter(|part| *part != "self").map(String::from).collect()
}

/// The paths of a `use` tree, each with the name that it binds.
fn leaves(tree: &str) -> Vec<(ItemPath, Option<String>)> {
    let (mut prefixes, mut leaves) = (Vec::new(), Vec::new());
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let text = piece.trim_end_matches(['{', ',', '}']).trim();
        if piece.ends_with('{') {
            prefixes.push(text);
        } else if !text.is_empty() {
            let (text, alias) = text.split_once(" as ").map_or((text, None), |(a, b)| (a, Some(b)));
            let path = segments(&(prefixes.concat() + text));
            let name = alias.map(String::from).or(path.last().cloned());
            leaves.push((path, name));
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    leaves
}

/// The module that declares the item which `path` means in the module `at`, following re-exports.
/// A path that names a module has none.
fn declarer(
    modules: &BTreeMap<ItemPath, Module>,
    at: &[String],
    path: &[String],
) -> Option<ItemPath> {
    let (first, rest) = path.split_first()?;
    let child = [at, std::slice::from_ref(first)].concat();
    let binds = |(bound, name): &&(ItemPath, Option<String>)| {
        name.as_ref() == Some(first) && bound.len() > 1 && (bound[0] != *first || rest.is_empty())
    };
    match (first.as_str(), modules[at].mentions.iter().find(binds)) {
        ("crate", _) => declarer(modules, &[], rest),
        ("super", _) => declarer(modules, &at[..at.len() - 1], rest),
        (_, Some((bound, _))) => declarer(modules, at, &[bound, rest].concat()),
        _ if modules.contains_key(&child) => declarer(modules, &child, rest),
        _ => Some(at.to_vec()),
    }
}

/// For each file, the others whose items it uses.
fn imports() -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
    let modules = modules();
    let of = |(path, module): (&ItemPath, &Module)| {
        let used =
            module.mentions.iter().filter_map(|(mention, _)| declarer(&modules, path, mention));
        (path.clone(), used.filter(|other| other != path).collect())
    };
    modules.iter().map(of).collect()
}

#[test]
fn a_folder_imports_only_from_those_below_it() {
    let page = include_str!("../../docs/architecture.md");
    let layers: Vec<_> = page
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0))
        .collect();
    let depth = |path: &ItemPath| {
        let depth = layers.iter().position(|layer| path[0] == *layer);
        depth.unwrap_or_else(|| panic!("the page lacks the folder {}", path[0]))
    };
    for (file, used) in imports().iter().filter(|(file, _)| !file.is_empty()) {
        for other in used {
            assert!(!other.is_empty() && depth(file) <= depth(other), "{file:?} uses {other:?}");
        }
    }
}

#[test]
fn no_files_import_in_a_circle() {
    let imports = imports();
    let mut circles = BTreeSet::new();
    for start in imports.keys() {
        // Breadth first, so that the circle which is shown is the shortest.
        let (mut walks, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(mut walk) = walks.pop_front() {
            let used = &imports[walk[walk.len() - 1]];
            if used.contains(start) {
                let least = (0..walk.len()).min_by_key(|&at| walk[at]).unwrap();
                walk.rotate_left(least);
                circles.insert(Vec::from_iter(walk.iter().map(|file| file.join("/"))).join(" > "));
                break;
            }
            let unseen = used.iter().filter(|file| seen.insert(*file));
            walks.extend(unseen.map(|file| [&walk[..], &[file]].concat()));
        }
    }
    assert!(circles.is_empty(), "{circles:#?}");
    // The search does see through a re-export.
    assert!(imports[&segments("stage::count")].contains(&segments("stage::contract")));
}

#[test]
fn no_type_name_is_declared_twice() {
    let declaration =
        Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (path, module) in modules() {
        for found in declaration.captures_iter(&module.code) {
            places.entry(found[1].to_owned()).or_default().push(path.join("/"));
        }
    }
    assert_eq!(places["Receipt"].len(), 1);
    places.retain(|_, files| files.len() > 1);
    assert!(places.is_empty(), "{places:#?}");
}
