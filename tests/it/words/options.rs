//! What each option makes of a text.

use crate::common::Sandbox;

/// The words, joined by `|`.
#[track_caller]
fn words(dir: &Sandbox, options: &str, text: &str) -> String {
    dir.write("in.txt", text);
    let words = dir.ok(&format!("tuplekit split {options} --to lines < in.txt"));
    Vec::from_iter(words.lines()).join("|")
}

#[test]
fn words_that_look_the_same_are_the_same() {
    let dir = Sandbox::new();
    let text = "of\u{AD}fice oﬃce \u{200E}office\u{200F} off\u{2060}ice of\u{200C}fice \u{202B}office\u{202C} \
                \x1b[1;31moff\x1b[m\x1b[Kice\x1b(B";
    assert_eq!(words(&dir, "", text), ["office"; 7].join("|"));
    assert_eq!(words(&dir, "", "e\u{AD}\u{301} \x1b[31mred\x1b[0m"), "é|red");
    assert_eq!(words(&dir, "", "می\u{200C}خواهم क्\u{200D}ष"), "می\u{200C}خواهم|क्\u{200D}ष");
    assert_eq!(words(&dir, "--words whitespace", "of\u{AD}ﬁce"), "of\u{AD}ﬁce");
    dir.write("stop.txt", "oﬃce\n");
    assert_eq!(words(&dir, "--stop-words stop.txt", text), "");
}

#[test]
fn lower_case_follows_the_language() {
    let dir = Sandbox::new();
    assert_eq!(words(&dir, "-i --language tr", "IŞIK İstanbul ILIK"), "ışık|istanbul|ılık");
    assert_eq!(words(&dir, "-i --language en-GB", "ILIK"), "ilik");
    dir.write("stop.txt", "IŞIK\n");
    assert_eq!(words(&dir, "-i --language tr --stop-words stop.txt", "ışık işik"), "işik");
}

#[test]
fn words_are_dropped_before_they_are_stemmed() {
    let dir = Sandbox::new();
    let text = "The runners were happily running 42 3.5 x86 having haves";
    assert_eq!(
        words(&dir, "--language en --skip-common", text),
        "runners|happily|running|42|3.5|x86|haves"
    );
    assert_eq!(
        words(&dir, "-i --language en --skip-common --stem --no-numbers", text),
        "runner|happili|run|x86|have"
    );
    assert_eq!(words(&dir, "--language en --stem --min-length 7", text), "runner|happili|run");
    assert_eq!(words(&dir, "--min-length 3", "éé ééé"), "ééé");
    assert_eq!(
        words(&dir, "--language en --skip-common --stem --ngram 2", text),
        "happili run|run 42|42 3.5|3.5 x86"
    );
}

#[test]
fn common_words_are_dropped_as_texts_spell_them() {
    for (language, text, kept) in [
        ("el", "της από τους σπίτι", "σπίτι"),
        ("hu", "ő őket előtt ház", "ház"),
        ("ro", "și şi ești casă", "casă"),
        ("fr", "C’est qu'il d'un l'eau", "l'eau"),
        ("it", "c'è l'anno", "l'anno"),
    ] {
        let options = format!("--language {language} --skip-common");
        assert_eq!(words(&Sandbox::new(), &options, text), kept);
    }
}

#[test]
fn lists_may_be_repeated_and_have_comments() {
    let dir = Sandbox::new();
    dir.write("a.txt", "\u{FEFF}# languages\r\nC#\r\ngo # a verb too");
    dir.write("b.txt", " | Snowball's style\nand   | conjunction\n");
    let text = "C# and C go # languages";
    assert_eq!(
        words(&dir, "--words whitespace --stop-words a.txt --stop-words b.txt", text),
        "C|#|languages"
    );
    assert_eq!(words(&dir, "--words whitespace -i --only-words a.txt", text), "c#|go");
    dir.write("none.txt", "");
    assert_eq!(words(&dir, "--only-words none.txt", text), "");
}

#[test]
fn a_term_stays_whole_but_is_never_a_part_of_a_word() {
    let dir = Sandbox::new();
    dir.write("terms.txt", "C++\n.NET\nNew York\nNew York Times\ndon\ne-mails\nCafé-Bar\n");
    assert_eq!(
        words(
            &dir,
            "--dictionary terms.txt",
            "(C++), ABC++ .NET ASP.NET don't New Yorker New York Times c++"
        ),
        "C++|ABC|.NET|ASP.NET|don't|New|Yorker|New York Times|c"
    );
    assert_eq!(
        words(
            &dir,
            "--dictionary terms.txt -i --language en --stem",
            "E-Mails mails CAFE\u{301}-BAR c++"
        ),
        "e-mails|mail|café-bar|c++"
    );
    assert_eq!(
        words(&dir, "--dictionary terms.txt --delimiters -", "e-mails e-mails, New York"),
        "e-mails|e|mails,|New York"
    );
}

#[test]
fn chinese_is_cut_by_jieba_and_the_rest_as_ever() {
    let dir = Sandbox::new();
    let text = "Linux内核的线程调用spin_lock()，耗时3.14毫秒，don't用C++写内核态代码";
    assert_eq!(
        words(&dir, "--language zh", text),
        "Linux|内核|的|线程|调用|spin_lock|耗时|3.14|毫秒|don't|用|C|写|内核|态|代码"
    );
    dir.write("terms.txt", "内核态 5 n\nC++ 3\n");
    for language in ["", "--language zh"] {
        assert!(
            words(&dir, &format!("{language} --dictionary terms.txt"), text)
                .contains("|C++|写|内核态|")
        );
    }
}

#[test]
fn a_language_that_lacks_something_names_those_that_have_it() {
    let dir = Sandbox::new();
    for (options, said) in [
        ("--language cn", " zh"),
        ("--language zh --stem", "no stemmer for zh, only for ar ca"),
        ("--language ga --skip-common", "no list for ga, only for ar az"),
        ("--stem", "--language"),
        ("--dictionary gone.txt", "gone.txt"),
    ] {
        dir.run(&format!("tuplekit count {options}")).expect_code(2).expect_stderr(&[said]);
    }
}

#[test]
fn each_option_gives_the_same_bytes_however_the_work_is_divided() {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(16));
    let pieces = [
        "The",
        "running",
        "IŞIK",
        "C++",
        "New York",
        "42",
        "内核线程",
        "调用",
        "oﬃ\u{AD}ces",
        "\x1b[1;31m",
        "-",
        " ",
        " ",
        " ",
        "\n",
        "internationalisations",
    ];
    dir.write("in.txt", String::from_iter((0..3000).map(|_| rng.choice(pieces).unwrap())));
    dir.write("terms.txt", "C++\n内核线程\n");
    dir.write("phrases.txt", "New York\n");
    dir.copy_in("tests/scripts/spark_stand_in.py", "stand-in/spark-submit");
    for options in [
        "-i --language en --skip-common --stem --no-numbers --min-length 2",
        "-i --language tr --dictionary phrases.txt --ngram 2",
        "--language zh --dictionary terms.txt",
        "--dictionary phrases.txt --only-words phrases.txt",
        "--dictionary terms.txt --delimiters +-",
    ] {
        let expected = dir.ok(&format!("tuplekit count --total {options} in.txt"));
        assert!(expected.lines().count() > 1, "{options}");
        for script in [
            format!(
                "TUPLEKIT_BLOCK_SIZE=5 tuplekit split {options} -j 3 in.txt | tuplekit count --total"
            ),
            format!("tuplekit split {options} --grouping shuffle -j 2 in.txt then count --total"),
            format!("PATH=$PWD/stand-in:$PATH tuplekit submit -- count --total {options} in.txt"),
        ] {
            assert_eq!(dir.ok(&script), expected, "{script}");
        }
    }
}

#[test]
fn stems_are_in_lower_case() {
    assert_eq!(words(&Sandbox::new(), "--language en --stem", "Running running"), "run|run");
}

#[test]
fn traditional_chinese_is_not_cut_by_a_dictionary_of_simplified() {
    let (dir, text) = (Sandbox::new(), "我們在臺灣學習電腦，這個問題很難");
    let cut = words(&dir, "--language zh", text);
    assert!(cut.starts_with("我們|在|臺灣|學習|電腦|"), "{cut}");
    assert_eq!(cut, words(&dir, "", text));
    assert_eq!(words(&dir, "--language zh", "用於字元"), "用於|字元");
    assert_eq!(words(&dir, "--language zh", "内核的线程调用，後"), "内核|的|线程|调用|後");
}
