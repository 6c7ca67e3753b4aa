//! Markdown, with GitHub's tables and footnotes, as just enough HTML to strip.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use quick_xml::escape::partial_escape;

use super::html::UNSEEN;

pub fn to_html(source: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut html = String::with_capacity(source.len());
    // Where the first of the writer's own tags stands in the block at hand.
    let mut first_tag = None;
    for event in Parser::new_ext(without_front_matter(source), options) {
        match event {
            Event::Text(text) | Event::Code(text) => html += &partial_escape(&*text),
            Event::Html(raw) | Event::InlineHtml(raw) => {
                first_tag.get_or_insert(html.len());
                html += &raw;
            }
            Event::SoftBreak => html += " ",
            Event::Start(Tag::CodeBlock(_)) => html += "<pre>",
            Event::End(TagEnd::CodeBlock) => html += "</pre>",
            // A picture's description is not shown.
            Event::Start(Tag::Image { .. }) => html += "<template>",
            Event::End(TagEnd::Image) => html += "</template>",
            Event::Start(tag) if is_inline(tag.to_end()) => {}
            Event::End(tag) if is_inline(tag) => {}
            Event::HardBreak | Event::Rule | Event::Start(Tag::HtmlBlock) => html += "<br>",
            Event::Start(_) => html += "<section>",
            Event::End(tag) => {
                if let Some(start) = first_tag.take() {
                    disarm_open_tags(&mut html, start);
                }
                // Raw HTML may stay open around later blocks. A tag within a paragraph may not.
                html += if tag == TagEnd::HtmlBlock { "<br>" } else { "</section>" };
            }
            _ => {}
        }
    }
    html
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}

/// Writers mention tags such as `<title>`, which would take in the rest of the page. One from
/// `start` on that its block does not close is given a name that means nothing.
fn disarm_open_tags(html: &mut String, start: usize) {
    let mut block = html.split_off(start).into_bytes();
    let lower = String::from_utf8_lossy(&block).to_ascii_lowercase();
    for name in UNSEEN.iter().chain(&["plaintext", "textarea", "xmp"]) {
        let closed = lower.rfind(&format!("</{name}")).unwrap_or(0);
        for (at, _) in lower[closed..].match_indices(&format!("<{name}")) {
            block[closed + at + 1] = b'z';
        }
    }
    *html += &String::from_utf8_lossy(&block);
}

/// Site generators keep a page's settings at its very start: YAML between two rules, of which the
/// second may be dots, or TOML between two lines of plus signs.
fn without_front_matter(source: &str) -> &str {
    let mut lines = source.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let (sign, ends): (_, &[&str]) = match first.trim_end() {
        "---" => (':', &["---", "..."]),
        "+++" => ('=', &["+++"]),
        _ => return source,
    };
    let (mut length, mut has_a_key) = (first.len(), false);
    for line in lines {
        length += line.len();
        if ends.contains(&line.trim_end()) {
            return if has_a_key { &source[length..] } else { source };
        }
        // A page may begin with a rule too, and then what comes first is no key.
        if !has_a_key && !line.trim().is_empty() && !line.starts_with('#') {
            has_a_key = line.contains(sign);
            if !has_a_key {
                break;
            }
        }
    }
    source
}
