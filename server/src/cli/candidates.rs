//! What a shell is offered for the arguments that name something.

use clap_complete::CompletionCandidate;

use crate::disk;
use crate::rules::catalog::RULES;
use crate::text::{excerpt, shell_word};
use crate::workspace::Shared;

pub fn rule_codes() -> Vec<CompletionCandidate> {
    let mut candidates = Vec::new();
    for rule in RULES {
        candidates.extend(candidate(rule.code, rule.summary()));
    }
    candidates
}

pub fn slugs() -> Vec<CompletionCandidate> {
    let mut candidates = Vec::new();
    if let Some(shared) = own_root() {
        for slug in shared.slugs.iter() {
            candidates.extend(candidate(slug, ""));
        }
    }
    candidates
}

fn own_root() -> Option<Shared> {
    let root = disk::default_root(&disk::working_directory().ok()?).ok()?;
    Some(disk::load_shared(&root))
}

/// None for a word that would need quotes: Bash puts a candidate on the line as it is, and an id
/// comes from a file.
fn candidate(word: &str, help: &str) -> Option<CompletionCandidate> {
    if shell_word(word) != word {
        return None;
    }
    let candidate = CompletionCandidate::new(word);
    if help.is_empty() {
        return Some(candidate);
    }
    Some(candidate.help(Some(excerpt(help).into_owned().into())))
}
