//! What a shell is offered for the arguments that name something.

use std::path::PathBuf;

use clap_complete::CompletionCandidate;

use super::question_choice::all_workspaces;
use super::workspace_choice::default_slug;
use crate::disk;
use crate::model::questions::{Name, Question};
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

/// The open questions and those that have lost an answer, or the ones that an option wants.
pub fn resolvable_ids() -> Vec<CompletionCandidate> {
    if std::env::args_os().any(|it| it == "--again") {
        return question_ids(|_, is_lost| is_lost);
    }
    let wants_closed = std::env::args_os().any(|it| it == "--supersede" || it == "--clear-pause");
    question_ids(|question, is_lost| {
        if wants_closed {
            !question.is_open()
        } else {
            question.is_open() || is_lost
        }
    })
}

pub fn all_ids() -> Vec<CompletionCandidate> {
    question_ids(|_, _| true)
}

/// `QID` for the questions of the workspace that it would mean, and `SLUG/QID` for all. `is_wanted`
/// is also told whether the question has lost a person's answer.
fn question_ids(is_wanted: impl Fn(&Question, bool) -> bool) -> Vec<CompletionCandidate> {
    let named_slug = workspace_option();
    let own_folder = own_workspace(named_slug.as_deref());
    let mut candidates = Vec::new();
    for folder in all_workspaces().unwrap_or_default() {
        let workspace = disk::load_cursor_files(&folder);
        let earlier_answers = workspace.earlier_answers();
        for question in workspace.question_list().iter() {
            if !is_wanted(question, earlier_answers.contains_key(question.id)) {
                continue;
            }
            let wording = question.text(Name::Question).unwrap_or_default();
            if own_folder.as_ref() == Some(&folder) {
                candidates.extend(candidate(question.id, &wording));
            }
            if named_slug.is_none() {
                let full_id = format!("{}/{}", workspace.slug, question.id);
                candidates.extend(candidate(&full_id, &wording));
            }
        }
    }
    candidates.sort();
    candidates.dedup_by(|one, other| one.get_value() == other.get_value());
    candidates
}

/// The value of `--workspace` on the line that is being completed.
fn workspace_option() -> Option<String> {
    let mut words = std::env::args_os().skip_while(|word| word != "--workspace");
    words.nth(1)?.into_string().ok()
}

fn own_workspace(named_slug: Option<&str>) -> Option<PathBuf> {
    let shared = own_root()?;
    let here = disk::working_directory().ok()?;
    let slug = named_slug.or_else(|| default_slug(&shared, &here))?;
    Some(shared.workspace_folder(slug))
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
