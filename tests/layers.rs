//! The source keeps to the layers that `docs/architecture.md` lists.

use std::fs;
use std::path::Path;

#[test]
fn a_folder_imports_only_from_those_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers: Vec<_> = page
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0))
        .collect();
    for entry in walkdir::WalkDir::new(root.join("src")).min_depth(2) {
        let path = entry.unwrap().into_path();
        if path.is_dir() {
            continue;
        }
        let folder = path.strip_prefix(root).unwrap().iter().nth(1).unwrap();
        let own =
            layers.iter().position(|layer| folder == *layer).expect("a folder that the page lacks");
        let source = fs::read_to_string(&path).unwrap();
        for above in &layers[..own] {
            assert!(
                !source.contains(&format!("crate::{above}")),
                "{} uses {above}",
                path.display()
            );
        }
    }
}
