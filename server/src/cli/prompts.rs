//! Asking a person at a terminal: whether there is one, and the menus and prompts. What is typed into
//! one is shown again if it is abandoned.

use std::cell::Cell;

use inquire::{Confirm, InquireError, MultiSelect, Select, Text};

use super::interruption;
use super::output::{CliError, Exit};
use super::style::{menu_row, terminal_size};
use crate::disk::process;
use crate::text::one_line;

/// What the hosts of coding agents set for the commands that they run, some of them on a
/// pseudo-terminal. `CODEX_HOME` and the like are absent, since people set those in their own shells.
const AGENT_VARIABLES: [&str; 11] = [
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLINE_ACTIVE",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_THREAD_ID",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "OPENCODE",
];

pub fn is_person_at_terminal() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    process::is_terminal(std::io::stdin()) && !AGENT_VARIABLES.into_iter().any(is_set)
}

/// Whether a prompt can be shown. It is drawn on stderr, so it works in `resolve ... | tee log`.
pub fn can_prompt() -> bool {
    process::is_terminal(std::io::stdin()) && process::is_terminal(std::io::stderr())
}

/// Whether there is someone to ask, who sees all that we print.
pub fn is_interactive() -> bool {
    can_prompt() && process::is_terminal(std::io::stdout())
}

const MAX_PAGE_SIZE: usize = 12;
const TYPED_ROW: &str = "Answer with what you typed";

/// What the user takes from a menu of answers.
pub enum Selection {
    Row(usize),
    Typed(String),
}

pub fn cancelled() -> CliError {
    CliError::new(Exit::Failure, "cancelled; this answer is not recorded")
}

/// Lets the user choose among `labels`, and returns the index. None if they press Escape.
pub fn select(message: &str, labels: &[String], help: &str) -> Result<Option<usize>, CliError> {
    let rows = labels.iter().map(|label| menu_row(label)).collect();
    let rank = |input: &str, _: &String, _: &str, index: usize| {
        is_match(&labels[index], input).then_some(-(index as i64))
    };
    let menu = new_menu(message, rows, help).with_scorer(&rank);
    Ok(run(|| menu.raw_prompt())?.map(|row| row.index))
}

/// Lets the user untick any of `labels`, and returns the indexes of the rest. Escape takes none.
pub fn select_several(message: &str, labels: Vec<&str>) -> Result<Vec<usize>, CliError> {
    let menu = MultiSelect::new(message, labels)
        .with_all_selected_by_default()
        .without_filtering()
        .with_page_size(MAX_PAGE_SIZE)
        .with_help_message("Space ticks or unticks, Enter goes ahead, Escape leaves");
    let rows = run(|| menu.raw_prompt())?.unwrap_or_default();
    Ok(rows.iter().map(|row| row.index).collect())
}

/// A page has no more rows than fit the terminal, even if all are as high as the highest.
fn new_menu<'a>(message: &'a str, rows: Vec<String>, help: &'a str) -> Select<'a, String> {
    let highest = rows.iter().map(|row| row.lines().count()).max();
    let free_lines = terminal_size()
        .map_or(24, |(_, lines)| lines)
        .saturating_sub(3);
    let page_size = free_lines / highest.unwrap_or(1).max(1);
    Select::new(message, rows)
        .with_page_size(page_size.clamp(1, MAX_PAGE_SIZE))
        .with_help_message(help)
}

/// The filter looks at the whole label, and not at what is drawn of it.
fn is_match(label: &str, filter: &str) -> bool {
    label.to_lowercase().contains(&filter.to_lowercase())
}

/// Like [`select`], but the text that narrows the list can itself be chosen, in a last row. People
/// type their answer wherever they see a cursor.
pub fn select_or_type(
    message: &str,
    labels: &[String],
    help: &str,
) -> Result<Option<Selection>, CliError> {
    let mut rows: Vec<String> = labels
        .iter()
        .map(|label| menu_row(&one_line(label)))
        .collect();
    rows.push(TYPED_ROW.into());
    // The menu gives away its text only to the function that ranks the rows.
    let typed = Cell::new(String::new());
    let rank = |input: &str, _: &String, _: &str, index: usize| {
        let is_listed = if index == labels.len() {
            typed.set(input.into());
            interruption::set_input(input);
            !input.trim().is_empty()
        } else {
            is_match(&labels[index], input)
        };
        is_listed.then_some(-(index as i64))
    };
    let menu = new_menu(message, rows, help).with_scorer(&rank);
    Ok(match run(|| menu.raw_prompt())? {
        Some(row) if row.index == labels.len() => Some(Selection::Typed(typed.take())),
        Some(row) => Some(Selection::Row(row.index)),
        None => None,
    })
}

/// None if the user presses Escape.
pub fn read_line(message: &str) -> Result<Option<String>, CliError> {
    // The prompt gives away an unfinished text only to the function that completes it.
    let prompt = Text::new(message).with_autocomplete(|input: &str| {
        interruption::set_input(input);
        Ok(Vec::new())
    });
    run(|| prompt.prompt())
}

pub fn confirm(message: &str) -> Result<bool, CliError> {
    let prompt = Confirm::new(message).with_default(true);
    Ok(run(|| prompt.prompt())? == Some(true))
}

/// Escape gives None. Ctrl-C, or a terminal that has gone, ends the command.
fn run<T>(prompt: impl FnOnce() -> Result<T, InquireError>) -> Result<Option<T>, CliError> {
    interruption::watch_signals();
    let result = prompt();
    if matches!(result, Err(InquireError::IO(_) | InquireError::NotTTY)) {
        interruption::keep_unrecorded();
    }
    let input = interruption::take_input();
    if result.is_err() && !input.trim().is_empty() {
        interruption::tell_unrecorded(&input);
    }
    let mut error = match result {
        Ok(value) => return Ok(Some(value)),
        Err(InquireError::OperationCanceled) => return Ok(None),
        Err(InquireError::OperationInterrupted) => cancelled(),
        Err(error) => CliError::new(Exit::Failure, error),
    };
    error.is_interruption = true;
    Err(error)
}

/// An agent's command may run on a terminal too, where a prompt would hang.
pub fn can_ask_a_person() -> bool {
    is_interactive() && is_person_at_terminal()
}
