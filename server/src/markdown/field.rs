//! `key: value` lines, with the bullets and emphasis that people put around them.

use super::indent;

const EMPHASIS: [&str; 5] = ["**", "__", "`", "*", "_"];

/// A line cut at its first colon.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The indent, list marker and checkbox.
    pub lead: &'a str,
    /// The key, without emphasis.
    pub key: &'a str,
    /// The trimmed value, without emphasis that began on the key.
    pub value: &'a str,
    /// Whether emphasis that began on the key runs past the colon, where the engine takes it for part of the value.
    pub emphasis_in_value: bool,
}

impl<'a> Field<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let colon = memchr::memchr(b':', line.as_bytes())?;
        let (before, after) = (&line[..colon], &line[colon + 1..]);
        let written = list_item(before).unwrap_or(before.trim_start());
        let lead = &before[..before.len() - written.len()];
        let (written, value) = (written.trim_end(), trim_value(after));
        let plain = Self {
            lead,
            key: unwrap_markup(written),
            value,
            emphasis_in_value: false,
        };
        if plain.key.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Some(plain);
        }
        let unclosed = EMPHASIS
            .into_iter()
            .find_map(|mark| Some((mark, plain.key.strip_prefix(mark)?)));
        let spanning = unclosed.and_then(|(mark, key)| {
            let value = value
                .strip_prefix(mark)
                .or_else(|| value.strip_suffix(mark))?;
            Some(Self {
                lead,
                key,
                value: trim_value(value),
                emphasis_in_value: true,
            })
        });
        Some(spanning.unwrap_or(plain))
    }
}

/// Trims a value. An empty one lies after the first blank, which is where its text would go.
fn trim_value(value: &str) -> &str {
    let trimmed = value.trim();
    let blank = indent(value).min(1);
    if trimmed.is_empty() {
        &value[blank..blank]
    } else {
        trimmed
    }
}

/// What follows the bullet or number, and the checkbox if there is one, on a list item's line.
pub fn list_item(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] = if unnumbered.len() < line.len() {
        &['.', ')']
    } else {
        &['-', '*', '+']
    };
    let item = unnumbered
        .strip_prefix(markers)
        .filter(|rest| indent(rest) > 0)?
        .trim_start();
    let unboxed = ["[ ] ", "[x] ", "[X] "]
        .into_iter()
        .find_map(|checkbox| item.strip_prefix(checkbox));
    Some(unboxed.map_or(item, str::trim_start))
}

/// `text` without the emphasis, backticks or quotes that enclose all of it.
pub fn unwrap_markup(mut text: &str) -> &str {
    let enclosed = |text, mark| {
        str::strip_prefix(text, mark)?
            .strip_suffix(mark)
            .filter(|inner| !inner.is_empty())
    };
    while text.starts_with(|c: char| c.is_ascii_punctuation())
        && let Some(inner) = EMPHASIS
            .into_iter()
            .chain(["\"", "'"])
            .find_map(|mark| enclosed(text, mark))
    {
        text = inner.trim();
    }
    text
}

/// What is inside the pair of backticks that encloses `text`.
pub fn unticked(text: &str) -> Option<&str> {
    text.strip_prefix('`')?.strip_suffix('`')
}
