//! Finding a question's id in a heading, a cell or a pause, whatever was written around it.

use crate::markdown::unwrap_markup;
use crate::text::split_while;

/// The words that people put before an id, as in `## Question q-1` or `## [x] q-1`.
const LABELS: [&str; 12] = [
    "x",
    "question",
    "qid",
    "id",
    "no",
    "open",
    "answered",
    "dropped",
    "advisory",
    "validating",
    "blocking",
    "escalating",
];

/// The labels that say no more than that an id follows, so that a fix may drop them.
pub const ID_LABELS: &str = "question qid id no";

/// Whether `id` starts as DevRites' own question ids do.
pub fn has_question_prefix(id: &str) -> bool {
    id.starts_with("q-") || id.starts_with("Q-")
}

/// Each word of `text` that is written as DevRites writes a question's id. `Q-learning` is none.
pub fn question_ids_in(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut end = 0;
    memchr::memchr2_iter(b'q', b'Q', bytes).filter_map(move |start| {
        let is_word_start = start == 0 || !bytes[start - 1].is_ascii_alphanumeric();
        let has_number = matches!(bytes[start + 1..], [b'-', b'0'..=b'9', ..]);
        if start < end || !is_word_start || !has_number {
            return None;
        }
        let (word, _) = split_while(&text[start..], |c| c.is_ascii_alphanumeric() || c == '-');
        end = start + word.len();
        Some(word.trim_end_matches('-'))
    })
}

/// The id that `title` starts with. It is the first word, unless that only decorates an id after
/// it.
pub fn id_in_title(title: &str) -> &str {
    // Nearly every title is a bare id.
    if has_question_prefix(title)
        && title
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'q' | b'Q'))
    {
        return title;
    }
    let (first_word, _) = split_while(title, |c| c != ':' && !c.is_whitespace());
    let word = unwrap_markup(first_word);
    if has_question_prefix(word) {
        return word.trim_end_matches([',', ';', '.']);
    }
    leading_id(title).unwrap_or(word)
}

/// The `q-` id in `text`, if only symbols and labels stand before it: `❓ q-1`, `[q-1]`,
/// `Question 2: q-1`.
///
/// `Notes on q-1` has none, since that text is about the question and does not name itself after
/// it.
pub fn leading_id(text: &str) -> Option<&str> {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        if has_question_prefix(rest) {
            break;
        }
        let (word, after) = split_while(rest, char::is_alphanumeric);
        if !is_label(word) {
            return None;
        }
        rest = after;
    }
    let (word, _) = split_while(rest, |c| {
        c.is_alphanumeric() || matches!(c, '-' | '_' | '.')
    });
    let id = word.trim_end_matches(['-', '_', '.']);
    if has_question_prefix(id) {
        Some(id)
    } else {
        None
    }
}

fn is_label(word: &str) -> bool {
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_number || LABELS.iter().any(|label| label.eq_ignore_ascii_case(word))
}

/// The id inside a `value` that should be only that id, such as `q-1 (asked today)`. None if it is
/// bare already.
///
/// `q-1, q-2` has none: to take the first would lose the second.
pub fn decorated_id(value: &str) -> Option<&str> {
    let is_one_bare_word = has_question_prefix(value) && !value.contains(char::is_whitespace);
    if is_one_bare_word {
        return None;
    }
    let id = leading_id(value)?;
    let words = value.split(|c: char| !c.is_alphanumeric() && c != '-');
    let id_count = words.filter(|word| has_question_prefix(word)).count();
    if id_count > 1 { None } else { Some(id) }
}
