//! The `wait` and `watch` commands.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::arguments::{TextOrJson, WaitOptions, WatchOptions};
use super::inbox::{self, ItemJson};
use super::output::{self, CliError, Exit};
use super::style::{PLAIN, paint, paragraph, state_style};
use super::worktrees::{find_worktrees, project_label, starting_point};
use crate::disk::{self, clock, process};
use crate::project::inbox::Follower;
use crate::text::{escape_controls, one_line};
use crate::views::InboxItem;
use crate::views::inbox::Counts;
use crate::workspace::layout::{self, project_holding};

/// How long a command holds up the next. One that waits for a click must not keep the news back.
const COMMAND_TIME: Duration = Duration::from_secs(2);
/// The system refuses to start a command whose variables are too long.
const MAX_SUMMARY_CHARS: usize = 1000;

pub fn wait(options: &WaitOptions) -> Result<Exit, CliError> {
    let deadline = options
        .timeout
        .and_then(|timeout| Instant::now().checked_add(timeout));
    let mut follower = follow(options.new)?;
    if follower.next_items(deadline).is_none() {
        output::note("Timed out: nothing came up that needs you.");
        return Ok(Exit::Failure);
    }
    inbox::print(&follower.inbox(), options.format)
}

pub fn watch(options: &WatchOptions) -> Result<Exit, CliError> {
    let mut follower = follow(true)?;
    let states = follower.inbox().items.into_iter().map(|item| item.state);
    match Counts::new(states).short().as_str() {
        "" => output::note("Watching. No agent needs you now."),
        counts => output::note(&format!("Watching. In the inbox already: {counts}.")),
    }
    while let Some(items) = follower.next_items(None) {
        for (item, json) in items.iter().zip(ItemJson::list(&items)) {
            let line = match options.format {
                TextOrJson::Text => as_text(item),
                TextOrJson::Json => serde_json::to_string(&json).unwrap_or_default(),
            };
            let has_reader = output::print_to_reader(&format!("{line}\n"))?;
            if let Some(command) = &options.exec {
                run_command(command, item, options.format);
            } else if !has_reader {
                return Ok(Exit::Success);
            }
        }
    }
    Ok(Exit::Success)
}

/// Fails if no worktree has a root: that is more likely the wrong folder than a long wait.
fn follow(only_new: bool) -> Result<Follower, CliError> {
    find_worktrees()?;
    Ok(Follower::new(&starting_point()?, only_new))
}

fn as_text(item: &InboxItem) -> String {
    // A long watch may outlast the folder in which it began. Paths are then given in full.
    let here = disk::working_directory().unwrap_or_default();
    let project = project_label(&item.folder, &here);
    let place = match &item.slug {
        Some(slug) => format!("{slug} in {project}"),
        None => project,
    };
    let start = format!(
        "{}  {}  {}:",
        clock::local_time(clock::current_time()),
        paint(state_style(item.state), item.state.as_str()),
        paint(PLAIN, &place),
    );
    let detail = item.detail();
    let detail = one_line(&detail);
    // A program that reads this counts on one line for each item.
    if process::is_terminal(std::io::stdout()) {
        format!("{start}\n{}", paragraph(PLAIN, "  ", &detail).trim_end())
    } else {
        format!("{start} {}", paint(PLAIN, &detail))
    }
}

/// As in `seed-swap waits for you: Who gets the packet?`.
fn summary(item: &InboxItem) -> String {
    let project = || layout::name_of(project_holding(&item.folder));
    let name = item.slug.clone().unwrap_or_else(project);
    let summary = format!("{}: {}", item.headline(&name), item.detail());
    let line = one_line(&summary);
    escape_controls(&line)
        .chars()
        .take(MAX_SUMMARY_CHARS)
        .collect()
}

/// An agent wrote the item's text, so it goes into variables and never into the command. A command
/// that fails is mentioned, and the watch goes on.
fn run_command(text: &str, item: &InboxItem, format: TextOrJson) {
    let mut command = shell_command(text);
    command
        .env("DEVRITES_STATE", item.state.as_str())
        .env("DEVRITES_KIND", item.kind.as_str())
        .env("DEVRITES_SLUG", item.slug.as_deref().unwrap_or_default())
        .env("DEVRITES_PROJECT", project_holding(&item.folder))
        .env("DEVRITES_SUMMARY", summary(item))
        .stdin(Stdio::null());
    // Whoever reads the JSON expects nothing else.
    if matches!(format, TextOrJson::Json) {
        command.stdout(std::io::stderr());
    }
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || {
        match command.status() {
            Ok(status) if status.success() => {}
            Ok(status) => output::note(&format!("warning: the command ended with {status}")),
            Err(error) => output::note(&format!("warning: cannot start the command: {error}")),
        }
        sender.send(()).ok();
    });
    ended.recv_timeout(COMMAND_TIME).ok();
}

#[cfg(not(windows))]
fn shell_command(text: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", text]);
    command
}

/// `cmd` pastes a `%VARIABLE%` into the command before it reads that, so an `&` in a question would
/// start another. With `/V:ON` it also has `!VARIABLE!`, which stays text.
#[cfg(windows)]
fn shell_command(text: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command
        .args(["/D", "/V:ON", "/S", "/C"])
        .raw_arg(format!("\"{text}\""));
    command
}
