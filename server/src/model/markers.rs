//! The markers with which an agent notes what is still undecided.

use crate::markdown::Scan;
use crate::text::find;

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
