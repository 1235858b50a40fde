//! Finding the ids that a text mentions.

use std::collections::HashSet;

use super::{Family, Id, is_word_byte};
use crate::text::Span;

/// One more than the letters of the longest prefix.
const MAX_PREFIX_LETTERS: usize = 6;

/// What may stand between two ids. All but the slash make a range.
const SEPARATORS: [&str; 13] = [
    "/",
    "–",
    "—",
    "...",
    "..",
    "…",
    "-",
    " – ",
    " .. ",
    " … ",
    " to ",
    " through ",
    " thru ",
];

/// One place where an id is written.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub id: Id,
    pub span: Span,
    /// Whether only the number is written, as in the second half of `REQ-002/003`.
    pub is_shorthand: bool,
    /// The start of the range that this id ends, with the offset at which that range starts. Ranges
    /// are never expanded, since `AC-001–AC-999999999` would take gigabytes.
    pub range_from: Option<(Id, usize)>,
}

impl Mention {
    const fn new(id: Id, start: usize, length: usize) -> Self {
        Self {
            id,
            span: Span::new(start, start + length),
            is_shorthand: false,
            range_from: None,
        }
    }

    /// Whether `id` lies strictly inside the range that this mention ends.
    pub fn encloses(&self, id: Id) -> bool {
        self.range_from
            .is_some_and(|(first, _)| first < id && id < self.id)
    }

    /// The whole range that this mention ends, or else the mention itself.
    pub fn extent(&self) -> Span {
        match self.range_from {
            Some((_, start)) => Span::new(start, self.span.end),
            None => self.span,
        }
    }
}

/// Every id in `text` that has a dash after its prefix, in order. Look-alikes such as `OPS-DEC-012`
/// are left out.
pub fn scan(text: &str) -> impl Iterator<Item = Mention> {
    let mut mentions = Vec::new();
    let mut scanned_to = 0;
    for dash in memchr::memchr_iter(b'-', text.as_bytes()) {
        // Most dashes are in dates, bullets and table rules, and follow no capital.
        if dash <= scanned_to || !text.as_bytes()[dash - 1].is_ascii_uppercase() {
            continue;
        }
        let Some(first) = mention_around(text, dash) else {
            continue;
        };
        let mut next = mention_after(text, first);
        let is_part_of_word =
            matches!(&text.as_bytes()[first.span.end..], [b'-', byte, ..] if is_word_byte(byte));
        // `AC-001-draft` is no id, while `AC-001-003` is a range.
        if is_part_of_word && next.is_none() {
            continue;
        }
        mentions.push(first);
        scanned_to = first.span.end;
        while let Some(mention) = next {
            mentions.push(mention);
            scanned_to = mention.span.end;
            next = mention_after(text, mention);
        }
    }
    mentions.into_iter()
}

/// The ids of `family` that the `mentions` name, each once. Only a range of standard ids is filled
/// in, since that has fewer than a thousand.
pub fn expand(mentions: &[Mention], family: Family) -> Vec<Id> {
    let mut ids = Vec::new();
    let mut seen = HashSet::new();
    for mention in mentions.iter().filter(|it| it.id.family == family) {
        let last = mention.id;
        let first = match mention.range_from {
            Some((first, _)) if last.is_standard() => first,
            _ => last,
        };
        for number in first.number..=last.number {
            let id = Id { number, ..last };
            if seen.insert(id) {
                ids.push(id);
            }
        }
    }
    ids
}

/// Every test id such as `T1` in `text`. The form is so common that only navigation relies on it.
pub fn scan_tests(text: &str) -> impl Iterator<Item = Mention> {
    memchr::memchr_iter(b'T', text.as_bytes()).filter_map(|start| test_mention_at(text, start))
}

fn test_mention_at(text: &str, start: usize) -> Option<Mention> {
    let follows_word = match &text.as_bytes()[..start] {
        // The second id of `T1-T3` counts, and that of `UNIT-T3` does not.
        [.., before, b'-'] => before.is_ascii_alphabetic(),
        [.., before] => is_word_byte(before),
        [] => false,
    };
    if follows_word {
        return None;
    }
    let (id, digits) = Id::from_number(Family::Test, &text[start + 1..])?;
    Some(Mention::new(id, start, 1 + digits))
}

/// The id whose prefix ends in the dash at this offset.
fn mention_around(text: &str, dash: usize) -> Option<Mention> {
    let bytes = text.as_bytes();
    let before_dash = bytes[..dash].iter().rev().take(MAX_PREFIX_LETTERS);
    let start = dash
        - before_dash
            .take_while(|byte| byte.is_ascii_uppercase())
            .count();
    let follows_word = match &bytes[..start] {
        [.., before, b'-'] | [.., before] => is_word_byte(before),
        [] => false,
    };
    if follows_word {
        return None;
    }
    let (id, length) = Id::at_start(&text[start..])?;
    Some(Mention::new(id, start, length))
}

/// The id that follows `previous` as the end of a range, or after a slash.
fn mention_after(text: &str, previous: Mention) -> Option<Mention> {
    let separator = separator_at_start(&text[previous.span.end..])?;
    let start = previous.span.end + separator.len();
    let rest = &text[start..];

    // A bare number after a word, as in "AC-001 to 200 users", is no id.
    let shorthand = if separator.starts_with(' ') {
        None
    } else {
        Id::from_number(previous.id.family, rest)
    };
    let (id, length) = shorthand.or_else(|| Id::at_start(rest))?;
    if id.family != previous.id.family || id.digits != previous.id.digits {
        return None;
    }

    let mut mention = Mention::new(id, start, length);
    mention.is_shorthand = shorthand.is_some();
    if separator != "/" {
        if id <= previous.id {
            return None;
        }
        mention.range_from = Some((previous.id, previous.span.start));
    }
    Some(mention)
}

fn separator_at_start(text: &str) -> Option<&'static str> {
    let first_byte = text.bytes().next()?;
    SEPARATORS
        .iter()
        .find(|separator| separator.as_bytes()[0] == first_byte && text.starts_with(**separator))
        .copied()
}
