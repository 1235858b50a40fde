//! Users' text, made fit for a message.

use std::borrow::Cow;
use std::fmt::Display;

use jiff::SignedDuration;

const MAX_EXCERPT_CHARS: usize = 80;
const MAX_LIST_ITEMS: usize = 20;

/// Whether `character` could steer a terminal, or reorder the line around it.
pub fn is_display_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each character that [`is_display_control`] written as an escape.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    // Unlike `all`, this does not stop early, and so the compiler can test many bytes at once.
    let is_plain = text
        .bytes()
        .fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_display_control) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_display_control(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// The start of `text`, short and safe enough to stand in a message.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MAX_EXCERPT_CHARS) {
        Some((cut, _)) => format!("{}…", escape_controls(&text[..cut])).into(),
        None => escape_controls(text),
    }
}

/// At most `limit` characters of `text`, and then a mark if there are more.
pub fn clipped(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}

/// `sentence` with a capital letter, unless it starts with a name such as `state.md`.
pub fn capitalized(sentence: &str) -> String {
    let first_word = sentence.split([' ', ',']).next().unwrap_or_default();
    let mut result = sentence.to_owned();
    if first_word.bytes().all(|byte| byte.is_ascii_lowercase())
        && let Some(initial) = result.get_mut(..1)
    {
        initial.make_ascii_uppercase();
    }
    result
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// To the minute or the hour: `12m`, `9h 5m`, `3d 2h`.
pub fn rough_duration(duration: SignedDuration) -> String {
    let minutes = duration.as_mins().max(0);
    match (minutes / (24 * 60), minutes / 60 % 24, minutes % 60) {
        (0, 0, minutes) => format!("{minutes}m"),
        (0, hours, 0) => format!("{hours}h"),
        (0, hours, minutes) => format!("{hours}h {minutes}m"),
        (days, 0, _) => format!("{days}d"),
        (days, hours, _) => format!("{days}d {hours}h"),
    }
}

/// The items with commas between them; a long list ends with how many more there are.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(MAX_LIST_ITEMS)
        .map(|item| excerpt(&item.to_string()).into())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The candidate that `word` most likely misspells, if one is close. The first wins a tie.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_EXCERPT_CHARS {
        return None;
    }
    let word = word.to_lowercase();
    let max_distance = word.chars().count().div_ceil(3).min(4);
    let mut best = None;
    let mut best_distance = max_distance + 1;
    for candidate in candidates {
        if candidate.len().abs_diff(word.len()) > max_distance {
            continue;
        }
        let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
        if distance < best_distance {
            best = Some(candidate);
            best_distance = distance;
        }
        if best_distance == 0 {
            break;
        }
    }
    best
}

/// `word` as one argument of a command that the user may paste into a shell.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(&escape_controls(word))
        .map(Cow::into_owned)
        .unwrap_or_default()
}

/// `text` with no Markdown link left in it. Some editors make one in a notice clickable, even one
/// to a command.
pub fn without_links(text: &str) -> String {
    text.replace("](", "] (")
}
