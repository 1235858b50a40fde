//! What stands after a gate's `EVIDENCE:`.

use std::collections::HashSet;

use crate::model::digest::is_digest;
use crate::text::{is_digits, words};

/// How the evidence starts that the engine writes after it has run a gate.
pub(super) const AUTOMATIC_EVIDENCE: &str = "automatic-evidence=";

/// Words that say nothing of what was seen.
const EMPTY_WORDS: [&str; 21] = [
    "n",
    "a",
    "na",
    "tbd",
    "todo",
    "later",
    "ok",
    "okay",
    "done",
    "yes",
    "pass",
    "passed",
    "true",
    "0",
    "pending",
    "none",
    "verified",
    "not",
    "applicable",
    "see",
    "above",
];

/// The record of a successful run.
#[derive(Clone, Copy, Debug)]
pub struct RunEvidence<'a> {
    /// The digest of the gate as it was defined then.
    pub definition: &'a str,
    pub output_digest: &'a str,
    pub output_bytes: &'a str,
    /// The digest of the files that `INPUTS` named then.
    pub inputs_digest: Option<&'a str>,
}

impl<'a> RunEvidence<'a> {
    pub fn parse(evidence: &'a str) -> Option<Self> {
        let rest = evidence
            .strip_prefix(AUTOMATIC_EVIDENCE)?
            .strip_prefix("v1; def=")?;
        let (definition, rest) = rest.split_once("; exit=0; expect=matched; output-sha256=")?;
        let (output_digest, rest) = rest.split_once("; output-bytes=")?;
        let (rest, time) = rest.split_once("; at=")?;
        let (output_bytes, inputs_digest) = match rest.split_once("; inputs=") {
            Some((output_bytes, digest)) => (output_bytes, Some(digest)),
            None => (rest, None),
        };
        let is_valid = is_digest(output_digest)
            && is_digits(output_bytes)
            && inputs_digest.is_none_or(is_digest)
            && !time.is_empty()
            && !time.contains(char::is_whitespace);
        is_valid.then_some(Self {
            definition,
            output_digest,
            output_bytes,
            inputs_digest,
        })
    }
}

/// The folder, from the workspace's own, in which the engine keeps the output of the runs of `name`.
pub(super) fn transcript_folder(name: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-');
    let name: String = name
        .chars()
        .map(|c| if is_safe(c) { c } else { '_' })
        .collect();
    format!("references/gates/{name}")
}

/// Whether the `evidence` of a manual gate only repeats its `id` and `title`, or says "done".
pub(super) fn is_placeholder(evidence: &str, id: &str, title: &str) -> bool {
    let evidence = without_last_remark(evidence).to_lowercase();
    let title = title.to_lowercase();
    let title_words: HashSet<&str> = words(&title).collect();
    let id: String = words(&id.to_lowercase()).collect();

    let all_words: Vec<&str> = words(&evidence).collect();
    let mut rest = &all_words[..];
    while let Some(word) = rest.first() {
        if let Some(count) = words_that_spell(&id, rest) {
            rest = &rest[count..];
        } else if title_words.contains(word) || EMPTY_WORDS.contains(word) {
            rest = &rest[1..];
        } else {
            return false;
        }
    }
    true
}

/// `done` for `done (by Ana)`.
fn without_last_remark(evidence: &str) -> &str {
    match evidence.rsplit_once('(') {
        Some((before, remark)) if remark.ends_with(')') && !before.trim().is_empty() => before,
        _ => evidence,
    }
}

/// How many of the first `words` together are `id`, as `ac` and `001` are `ac001`.
fn words_that_spell(id: &str, words: &[&str]) -> Option<usize> {
    let mut rest = id;
    for (index, word) in words.iter().enumerate() {
        rest = rest.strip_prefix(word)?;
        if rest.is_empty() {
            return Some(index + 1);
        }
    }
    None
}
