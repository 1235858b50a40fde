//! What an agent has left open: the markers with which it notes what is still undecided, and values
//! of a template that were never filled in, such as `Goal: <one capability>`.

use crate::markdown::{Field, Heading, Row, Scan, indent, list_item, outside_code};
use crate::text::{Span, find};

const START: &str = "[NEEDS ";

/// `[NEEDS CLARIFICATION: text]` or `[NEEDS DECISION: id]`.
#[derive(Clone, Copy, Debug)]
pub struct Marker<'a> {
    /// The marker with its brackets.
    pub written: &'a str,
    /// The id that a DECISION marker names.
    pub question_id: Option<&'a str>,
}

/// The markers outside fences and comments. One in backticks counts, since that is how
/// agents are told to write it.
pub fn find_markers<'a>(scan: &Scan<'a>) -> Vec<Marker<'a>> {
    let mut markers = Vec::new();
    let mut rest = scan.text();
    while let Some(start) = find(rest, START) {
        rest = &rest[start..];
        // A marker that is wrapped counts up to the end of its first line.
        let length = match rest[1..].find([']', '[', '\r', '\n']) {
            Some(end) if rest[1 + end..].starts_with(']') => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        markers.extend(Marker::parse(rest[..length].trim_end()));
        rest = &rest[length..];
    }
    markers.retain(|marker| !scan.is_example(marker.written));
    markers
}

impl<'a> Marker<'a> {
    fn parse(written: &'a str) -> Option<Self> {
        let (kind, text) = written.strip_prefix(START)?.split_once(':')?;
        let text = text.trim_end_matches(']').trim();
        // This is how a template explains the marker.
        if matches!(text, "" | "..." | "…") || text.starts_with('<') {
            return None;
        }
        let question_id = match kind {
            "CLARIFICATION" => None,
            "DECISION" => {
                let first_word = text.split_whitespace().next()?;
                Some(first_word.trim_matches(|c: char| !c.is_alphanumeric()))
            }
            _ => return None,
        };
        Some(Self {
            written,
            question_id,
        })
    }
}

const MAX_KEY_CHARS: usize = 40;
/// From this indent on, a line that is no list item is code.
const CODE_INDENT: usize = 4;

const HTML_TAGS: &str = "a abbr address area article aside audio b base bdi bdo blockquote body \
    br button canvas caption center cite code col colgroup data datalist dd del details dfn \
    dialog div dl dt em embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head \
    header hgroup hr html i iframe img input ins kbd label legend li link main map mark menu \
    meta meter nav noscript object ol optgroup option output p picture pre progress q rp rt ruby \
    s samp script search section select slot small source span strong style sub summary sup svg \
    table tbody td template textarea tfoot th thead time title tr track tt u ul var video wbr";

/// Each value that is wholly one `<...>`.
pub fn find_placeholders<'a>(scan: &Scan<'a>) -> Vec<&'a str> {
    let mut found = Vec::new();
    if memchr::memchr(b'<', scan.text().as_bytes()).is_none() {
        return found;
    }
    for line in scan.prose_lines() {
        if !line.contains('<') {
            continue;
        }
        let prose: Vec<Span> = outside_code(line)
            .map(|part| Span::locate(part, line))
            .collect();
        for value in values(line) {
            let Some(placeholder) = as_placeholder(value) else {
                continue;
            };
            let span = Span::locate(placeholder, line);
            let index = prose.partition_point(|part| part.end <= span.start);
            if prose.get(index).is_some_and(|part| part.covers(span)) {
                found.push(placeholder);
            }
        }
    }
    found
}

/// The cells of a row, or else what is left of `line` without its marks and its key.
fn values(line: &str) -> Vec<&str> {
    if let Some(row) = Row::parse_lenient(line) {
        return row.cells().collect();
    }
    let content = if let Some(heading) = Heading::parse(line) {
        heading.title
    } else if let Some(item) = list_item(line) {
        item
    } else if indent(line) < CODE_INDENT {
        line.trim_start()
    } else {
        return Vec::new();
    };
    if !content.starts_with('<')
        && let Some(field) = Field::parse(content)
        && field.key.chars().count() <= MAX_KEY_CHARS
        && content[..Span::locate(field.value, content).start].ends_with(' ')
    {
        return vec![field.value];
    }
    vec![content]
}

fn as_placeholder(value: &str) -> Option<&str> {
    let value = value.trim();
    let value = value.strip_suffix('.').unwrap_or(value);
    let inside = value.strip_prefix('<')?.strip_suffix('>')?.trim();
    let is_markup = inside.starts_with(['/', '!', '?'])
        || inside.contains(['=', '@', '<', '>'])
        || inside.contains("://")
        || is_html_tag(inside);
    if inside.is_empty() || is_markup {
        return None;
    }
    Some(value)
}

fn is_html_tag(inside: &str) -> bool {
    let name = inside.trim_end_matches(['/', ' ']);
    let name = name.strip_suffix(" open").unwrap_or(name);
    HTML_TAGS
        .split(' ')
        .any(|tag| tag.eq_ignore_ascii_case(name))
}
