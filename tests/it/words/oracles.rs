//! Snowball and jieba themselves as oracles, through their Python packages.

use crate::common::Sandbox;

fn compare(what: &str) -> String {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts/word_oracles.py", "compare.py");
    dir.ok(&format!("python3 compare.py {what}"))
}

#[test]
#[ignore = "needs python3 with snowballstemmer, and Debian's snowball-data"]
fn stems_are_snowballs_own() {
    assert_eq!(compare("stems").lines().count(), 30);
}

#[test]
#[ignore = "needs python3 with jieba, and Debian's fortunes-zh"]
fn chinese_words_are_those_of_jieba() {
    assert!(compare("chinese /usr/share/games/fortunes/chinese").contains("agree"));
}
