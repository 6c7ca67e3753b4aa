//! Markdown, with GitHub's tables and footnotes, as just enough HTML to strip.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use quick_xml::escape::partial_escape;

pub fn to_html(source: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut html = String::with_capacity(source.len());
    for event in Parser::new_ext(without_front_matter(source), options) {
        match event {
            Event::Text(text) | Event::Code(text) => html += &partial_escape(&*text),
            Event::Html(raw) | Event::InlineHtml(raw) => html += &raw,
            Event::SoftBreak => html += " ",
            Event::Start(Tag::CodeBlock(_)) => html += "<pre>",
            Event::End(TagEnd::CodeBlock) => html += "</pre>",
            // A picture's description is not shown.
            Event::Start(Tag::Image { .. }) => html += "<template>",
            Event::End(TagEnd::Image) => html += "</template>",
            Event::Start(tag) if is_inline(tag.to_end()) => {}
            Event::End(tag) if is_inline(tag) => {}
            Event::Start(_) | Event::End(_) | Event::HardBreak | Event::Rule => html += "<br>",
            _ => {}
        }
    }
    html
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}

/// Site generators keep a page's settings between two rules at its very start.
fn without_front_matter(source: &str) -> &str {
    let has_a_key = |rest: &&str| rest.lines().next().is_some_and(|line| line.contains(':'));
    let settings = source.strip_prefix("---\n").filter(has_a_key);
    settings.and_then(|rest| rest.split_once("\n---\n")).map_or(source, |(_, page)| page)
}
