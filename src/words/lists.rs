//! The files that hold words: lists, and dictionaries of terms.

use super::chinese::is_han;

/// The entries of a list, one on each line, without comments.
///
/// `#` and Snowball's `|` begin a comment only with white space beside them, as `C#` is a word.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    let entries = list.lines().map(str::trim).map(|line| {
        let marks = || line.match_indices(['#', '|']).map(|(at, _)| at);
        let follows_space = |&at: &usize| line[..at].ends_with(char::is_whitespace);
        let precedes_space = |&at: &usize| line[at + 1..].starts_with(char::is_whitespace);
        let comment = marks()
            .find(|at| follows_space(at) || (*at == 0 && precedes_space(at)))
            .or_else(|| marks().find(precedes_space));
        line[..comment.unwrap_or(line.len())].trim_end()
    });
    entries.filter(|entry| !entry.is_empty())
}

/// The terms of a dictionary, which may be in jieba's form: `term [frequency] [tag]`.
///
/// `Windows 10` could be in that form too. It is taken so only in a dictionary that `is_chinese`,
/// or in which another line leaves no doubt.
pub fn terms(dictionary: &str, is_chinese: bool) -> Vec<&str> {
    let lines = || {
        dictionary.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "))
    };
    let is_plainly_jieba = |line: JiebaLine| match (line.frequency, line.tag) {
        (None, None) => false,
        (Some(_), Some(tag)) if is_usual_tag(tag) => true,
        _ => line.term.ends_with(is_han),
    };
    if !is_chinese && !lines().map(JiebaLine::parse).any(is_plainly_jieba) {
        return lines().collect();
    }
    // To jieba, a frequency of 0 says that it is no word.
    lines()
        .map(JiebaLine::parse)
        .filter(|line| line.frequency != Some(0))
        .map(|line| line.term)
        .collect()
}

struct JiebaLine<'a> {
    term: &'a str,
    frequency: Option<u64>,
    tag: Option<&'a str>,
}

impl<'a> JiebaLine<'a> {
    fn parse(line: &'a str) -> Self {
        let last = |text: &'a str| {
            text.rsplit_once(char::is_whitespace).map(|(rest, last)| (rest.trim_end(), last))
        };
        let counted =
            |text| last(text).and_then(|(term, digits)| Some((term, digits.parse().ok()?)));
        let tagged = last(line).filter(|&(rest, tag)| {
            let is_in_place = counted(rest).is_some() || rest.ends_with(is_han);
            tag.bytes().all(|byte| byte.is_ascii_lowercase()) && (is_in_place || is_usual_tag(tag))
        });
        let rest = tagged.map_or(line, |(rest, _)| rest);
        let (term, frequency) = counted(rest).unzip();
        Self { term: term.unwrap_or(rest), frequency, tag: tagged.map(|(_, tag)| tag) }
    }
}

/// Whether it is like jieba's own tags for parts of speech.
fn is_usual_tag(tag: &str) -> bool {
    tag.len() == 1
        || (tag.len() == 2 && tag.starts_with(['n', 'v']))
        || ["eng", "nrt", "nrfg"].contains(&tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_mark_needs_white_space_beside_it() {
        let list = "# a title\n | a note | more\nthe | article\nC#\nF# # a language\n#tag\n#\nof| too\na|b\n";
        assert_eq!(Vec::from_iter(entries(list)), ["the", "C#", "F#", "#tag", "#", "of", "a|b"]);
    }

    #[test]
    fn frequencies_and_tags_are_dropped_only_from_a_dictionary_of_jieba() {
        let english = "Windows 10\nmachine learning\nvitamin c\nC#\n";
        assert_eq!(terms(english, false), Vec::from_iter(english.lines()));
        let chinese = "云计算 5\n创新办 3 i\n凱特琳 nz\nC++ 9\nspin lock\n台中\n今天天气 0\n";
        assert_eq!(
            terms(chinese, false),
            ["云计算", "创新办", "凱特琳", "C++", "spin lock", "台中"]
        );
        assert_eq!(terms("C++ 9\n", true), ["C++"]);
    }
}
