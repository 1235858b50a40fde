//! Shell completion. The script that a shell loads calls this program back at each Tab, so the
//! candidates are those of the moment.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap_complete::env::Shells;
use clap_complete::{CompleteEnv, CompletionCandidate, Shell};

use super::output::{self, CliError, Exit};
use super::question_choice::all_workspaces;
use super::workspace_choice::default_slug;
use super::worktrees::find_worktrees;
use crate::disk;
use crate::model::questions::{Name, Question};
use crate::model::records::file_of_record;
use crate::project::review::Review;
use crate::rules::catalog::RULES;
use crate::text::one_line;
use crate::text::{excerpt, shell_word};
use crate::views::ReviewItem;
use crate::workspace::Shared;

/// The script sets this variable to its shell's name when it calls back.
const VARIABLE: &str = "DEVRITES_COMPLETE";
const PROGRAM: &str = env!("CARGO_PKG_NAME");

pub fn print_script(shell: Shell) -> Result<Exit, CliError> {
    let shells = Shells::builtins();
    let Some(completer) = shells.completer(&shell.to_string()) else {
        let message = format!("there are no completions for {shell}");
        return Err(CliError::new(Exit::CannotStart, message));
    };
    let mut script = Vec::new();
    completer
        .write_registration(VARIABLE, PROGRAM, PROGRAM, PROGRAM, &mut script)
        .map_err(|error| CliError::new(Exit::CannotStart, error))?;
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Success)
}

/// Prints the candidates if it is the script that has started this process, and says whether it is.
pub fn answer_shell(grammar: fn() -> clap::Command) -> bool {
    if std::env::var_os(VARIABLE).is_none() {
        return false;
    }
    let words = typed_words();
    // The last word is still being typed, so it is not yet a folder to go to.
    for triple in words.windows(3) {
        if triple[0] == "-C" {
            disk::change_directory(&expand_folder(&triple[1])).ok();
        }
    }
    let here = disk::working_directory().ok();
    // An error means that there is nothing to offer, and a message would spoil the user's line.
    CompleteEnv::with_factory(|| grammar().mut_arg("directories", |it| it.global(true)))
        .var(VARIABLE)
        .try_complete(words, here.as_deref())
        .unwrap_or(true)
}

/// The line that is being completed, as clap needs it. The script has told clap which word the
/// cursor is in, so each stays in its place.
fn typed_words() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    for index in 1..words.len().saturating_sub(1) {
        if words[index] == "--check" {
            // clap completes a command's options only after its plain name.
            words[index] = "check".into();
        } else if words[index] == "=" {
            // Bash gives `--workspace=x` as three words. An option that does nothing fills the gap.
            words[index] = std::mem::replace(&mut words[index - 1], "-C.".into());
        }
    }
    words
}

/// A shell hands over each word as it was typed, with its quotes.
fn unquote(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    match shlex::split(&word) {
        // In PowerShell a backslash is no escape.
        Some(mut words) if words.len() == 1 && cfg!(unix) => words.remove(0),
        _ => word.trim_matches(['"', '\'']).into(),
    }
}

/// The folder that the shell would make of `word`, which may start with `~` or a variable.
fn expand_folder(word: &OsStr) -> PathBuf {
    let path = PathBuf::from(unquote(word));
    let first = path.iter().next().unwrap_or_default().to_string_lossy();
    let start = match first.strip_prefix('$') {
        Some(name) => std::env::var_os(name.trim_matches(['{', '}'])).map(PathBuf::from),
        None if first == "~" => std::env::home_dir(),
        None => None,
    };
    match start {
        Some(start) => start.iter().chain(path.iter().skip(1)).collect(),
        None => path,
    }
}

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
    let supersedes = std::env::args_os().any(|it| it == "--supersede");
    let wants_closed = supersedes || std::env::args_os().any(|it| it == "--clear-pause");
    let mut candidates = question_ids(|question, is_lost| {
        if wants_closed {
            !question.is_open()
        } else {
            question.is_open() || is_lost
        }
    });
    if supersedes {
        candidates.extend(decision_ids(|item| file_of_record(&item.id).is_some()));
    }
    candidates
}

pub fn unreviewed_ids() -> Vec<CompletionCandidate> {
    decision_ids(|_| true)
}

/// `SLUG/ID` for each of the decisions that are left to review.
fn decision_ids(is_wanted: impl Fn(&ReviewItem) -> bool) -> Vec<CompletionCandidate> {
    let mut candidates = Vec::new();
    for item in Review::read(&find_worktrees().unwrap_or_default(), None).items {
        if is_wanted(&item) {
            let help = item.question.as_deref().unwrap_or(&item.text);
            candidates.extend(candidate(
                &format!("{}/{}", item.slug, item.id),
                &one_line(help),
            ));
        }
    }
    candidates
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
    for folder in all_workspaces(&find_worktrees().unwrap_or_default()) {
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
    let mut words = typed_words().into_iter().map(|word| unquote(&word));
    while let Some(word) = words.next() {
        if word == "--workspace" {
            return words.next();
        }
        if let Some(slug) = word.strip_prefix("--workspace=") {
            return Some(slug.into());
        }
    }
    None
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
