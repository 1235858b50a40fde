//! The command line's grammar.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::ArgValueCandidates;
use jiff::{Span, SpanRelativeTo, Timestamp};

use super::completions;
use super::plan::{PlanFormat, PlanOptions, TraceFormat};
use crate::disk::clock;
use crate::model::questions::Status;
use crate::model::time;

const EXAMPLES: &str = "\
Examples:
  devrites-lsp init                           Set up your agents, editors and shell
  devrites-lsp inbox                          What needs you, in every worktree
  devrites-lsp resolve                        Answer the questions, one after another
  devrites-lsp review                         Go through what was decided without you
  devrites-lsp status                         Where each workspace stands, and what to run next
  devrites-lsp check                          Check the project that you are in
  devrites-lsp check --gate .devrites/work/x  Would the engine let workspace x leave its phase?
  devrites-lsp explain stub-section           Read about a rule

With no command it shows the inbox on a terminal, and otherwise is a language server on stdin and
stdout, for an editor to start. `-C ~/src` covers every project in that folder.

check exits 0 with no error, 1 with one or more, and 2 if it could not check.";

/// clap puts `Usage: ` before the first line, so the others are indented to match.
const RESOLVE_USAGE: &str = "\
devrites-lsp resolve [OPTIONS] [ID]
       devrites-lsp resolve [OPTIONS] ID (ANSWER | --option N | --file FILE | --edit | -)
       devrites-lsp resolve [OPTIONS] --drop ID [REASON]
       devrites-lsp resolve [OPTIONS] --supersede ID [ANSWER]
       devrites-lsp resolve [OPTIONS] --again ID
       devrites-lsp resolve [OPTIONS] --clear-pause ID
       devrites-lsp resolve [OPTIONS] --batch FILE";

const RESOLVE_EXAMPLES: &str = "\
Examples:
  devrites-lsp resolve                           Pick from the questions of every worktree
  devrites-lsp resolve q-2026-03-05-001 \"A note on the shed board\"
  devrites-lsp resolve seed-swap/q-2026-03-05-001 --option 2
  devrites-lsp resolve --drop q-2026-03-05-002 \"asked twice\"
  devrites-lsp resolve q-2026-03-05-001 --again  Restore your answer, if it was overwritten
  devrites-lsp resolve --batch answers.batch     Lines are `ID: answer` or `--drop ID: reason`

Exit status:
  0 done                        4 the question is not open
  1 cannot read or write        5 bad usage
  2 no such workspace or file   6 state.md and questions.md disagree (drift)
  3 no such question";

const WATCH_EXAMPLES: &str = "\
Example:
  devrites-lsp watch -C ~/src --exec 'notify-send -- \"$DEVRITES_SUMMARY\"'";

/// See what your DevRites agents need, answer them, and check the files under .devrites/
#[derive(Debug, Parser)]
#[command(
    name = "devrites-lsp",
    version,
    after_help = EXAMPLES
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Run as if started in this folder; it may also follow the command
    #[arg(short = 'C', value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directories: Vec<PathBuf>,
    /// Serve an editor on stdin and stdout (the default, except on a terminal)
    #[arg(long)]
    pub stdio: bool,
    /// Some editors pass this; it is ignored
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<String>,
}

#[derive(Debug, Args)]
pub struct CheckOptions {
    /// A project, a .devrites folder, a workspace or a file to check [default: the nearest
    /// .devrites]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Report as an error whatever would block the phase gate
    #[arg(long)]
    pub gate: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Fix what can be fixed safely, then check
    #[arg(long)]
    pub fix: bool,
    /// Print what --fix would change instead of the findings, and write nothing
    #[arg(long)]
    pub diff: bool,
    /// For the pre-commit hook: check the whole workspace of each PATH, and of each file whose
    /// deletion is staged
    #[arg(long)]
    pub pre_commit: bool,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Format {
    /// With the source lines, as a compiler does
    #[default]
    Full,
    /// One line for each finding
    Concise,
    /// One JSON object
    Json,
    /// GitHub Actions annotations
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List what needs you, in every worktree of this repository
    Inbox {
        /// How to print it
        #[arg(long, value_enum, default_value_t)]
        format: InboxFormat,
    },
    /// Agree to or change what the agents have decided without you
    Review(ReviewOptions),
    /// Print a question, criterion, slice or decision, and what is linked to it
    Show(ShowOptions),
    /// Answer or drop a question, and clear its pause
    Resolve(ResolveOptions),
    /// Wait until an agent needs you, then print the inbox
    Wait(WaitOptions),
    /// Keep running, and print a line or run a command whenever an agent needs you
    Watch(WatchOptions),
    /// List the recent answers, drops and log lines of every worktree
    Log(LogOptions),
    /// Show each workspace's phase, progress, open questions and next command
    Status {
        /// Show only this workspace
        #[arg(add = ArgValueCandidates::new(completions::slugs))]
        slug: Option<String>,
        /// How to print it
        #[arg(long, value_enum, default_value_t)]
        format: TextOrJson,
    },
    /// Draw the slices of a workspace, with the state of each
    Plan(PlanOptions<PlanFormat>),
    /// Show which criteria are proven, and by what
    Trace(PlanOptions<TraceFormat>),
    /// Report what is wrong with the files
    #[command(long_flag = "check", display_name = "devrites-lsp", version)]
    Check(CheckOptions),
    /// Print a rule's page, or list the rules
    Explain {
        /// A rule's code, such as stub-section
        #[arg(add = ArgValueCandidates::new(completions::rule_codes))]
        code: Option<String>,
    },
    /// Set up your agents' hosts, editors and shell, or see whether they are
    Init(super::init::InitOptions),
    /// Check the work of Claude Code or Codex as it is done; `init` sets it up
    Hook(super::hook::HookOptions),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// For an editor's plugin: say whether this folder needs a server
    #[command(hide = true)]
    Worktrees,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum InboxFormat {
    /// Each item with its question, options and command
    #[default]
    Text,
    /// One JSON object
    Json,
    /// One line for a shell prompt, or nothing if no agent is held up
    Short,
}

#[derive(Debug, Args)]
pub struct ShowOptions {
    /// The id of a question, criterion, slice or the like; SLUG/ID for one in any worktree or the
    /// archive
    #[arg(value_name = "ID", add = ArgValueCandidates::new(completions::all_ids))]
    pub id: String,
    /// The workspace of an ID that has no SLUG/ [default: as for resolve]
    #[arg(
        long,
        value_name = "SLUG",
        allow_hyphen_values = true,
        add = ArgValueCandidates::new(completions::slugs)
    )]
    pub workspace: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    pub format: TextOrJson,
}

#[derive(Debug, Args)]
pub struct WaitOptions {
    /// Ignore what is in the inbox at the start
    #[arg(long)]
    pub new: bool,
    /// Exit 1 after this long, such as 90s, 15m or 8h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
    /// How to print the inbox
    #[arg(long, value_enum, default_value_t)]
    pub format: InboxFormat,
}

#[derive(Debug, Args)]
#[command(after_help = WATCH_EXAMPLES)]
pub struct WatchOptions {
    /// Run this shell command for each new item. It finds the item in the variables DEVRITES_STATE,
    /// DEVRITES_KIND, DEVRITES_SLUG, DEVRITES_PROJECT and DEVRITES_SUMMARY
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString)]
    pub exec: Option<String>,
    /// How to print each item
    #[arg(long, value_enum, default_value_t)]
    pub format: TextOrJson,
}

#[derive(Debug, Args)]
pub struct LogOptions {
    /// How far to look back, such as 8h, 3d or 2026-03-05
    #[arg(long, value_name = "DURATION|DATE", default_value = "24h", value_parser = parse_since)]
    pub since: Timestamp,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    pub format: TextOrJson,
}

#[derive(Debug, Args)]
pub struct ReviewOptions {
    /// Review only this workspace
    #[arg(add = ArgValueCandidates::new(completions::slugs))]
    pub slug: Option<String>,
    /// Agree to these: ID, or SLUG/ID for one in any worktree. An open question is answered with its
    /// recommendation
    #[arg(
        long,
        value_name = "ID",
        num_args = 1..,
        conflicts_with_all = ["agree_all", "format"],
        add = ArgValueCandidates::new(completions::unreviewed_ids)
    )]
    pub agree: Vec<String>,
    /// Agree to everything but the open questions, where agreeing would answer them
    #[arg(long, conflicts_with = "format")]
    pub agree_all: bool,
    /// Print the list, even on a terminal
    #[arg(long, value_enum)]
    pub format: Option<TextOrJson>,
}

#[derive(Debug, Default, Args)]
#[command(after_help = RESOLVE_EXAMPLES, override_usage = RESOLVE_USAGE)]
pub struct ResolveOptions {
    /// The question's id, or SLUG/ID for one in any workspace or worktree. With no ID, pick one
    #[arg(value_name = "ID", add = ArgValueCandidates::new(completions::resolvable_ids))]
    pub id: Option<String>,
    /// The answer, or the reason for a drop, as one argument; `-` reads it from standard input.
    /// With none, the answer that is typed into questions.md is recorded, or you are asked
    #[arg(value_name = "ANSWER", allow_hyphen_values = true, group = "source")]
    pub text: Option<String>,
    /// Answer with the listed option of this number
    #[arg(
        long,
        value_name = "N",
        group = "source",
        requires = "id",
        conflicts_with = "drop"
    )]
    pub option: Option<usize>,
    /// Answer with the text of this file, keeping its lines
    #[arg(long, value_name = "FILE", group = "source", requires = "id")]
    pub file: Option<PathBuf>,
    /// Write the answer in your editor; implies --human
    #[arg(long, group = "source", requires = "id")]
    pub edit: bool,
    /// Restore a person's answer that questions.md has lost, from the workspace's journal
    #[arg(
        long,
        group = "source",
        requires = "id",
        conflicts_with_all = ["drop", "supersede"]
    )]
    pub again: bool,
    /// The workspace of an ID that has no SLUG/ [default: DEVRITES_WORKSPACE, else the one in .devrites/ACTIVE or the
    /// one that you are in]
    #[arg(
        long,
        value_name = "SLUG",
        allow_hyphen_values = true,
        add = ArgValueCandidates::new(completions::slugs)
    )]
    pub workspace: Option<String>,
    /// Drop the question instead of answering it
    #[arg(long, requires = "id")]
    pub drop: bool,
    /// Change a closed question's answer, a decision (DEC-) or an assumption (ASM-). A new question
    /// records the change, and the old text stays
    #[arg(long, requires = "id")]
    pub supersede: bool,
    /// Apply the answers and drops in this file, top to bottom; `-` is standard input
    #[arg(
        long,
        value_name = "FILE",
        group = "source",
        conflicts_with_all = ["id", "drop", "supersede"]
    )]
    pub batch: Option<PathBuf>,
    /// Record that a person decided this: the question gets `answered_by: human`. It is implied at a
    /// terminal, unless an agent's host has started the command
    #[arg(long)]
    pub human: bool,
    /// Do not record that a person decided this, even at a terminal
    #[arg(long, conflicts_with = "human")]
    pub no_human: bool,
    /// Only remove the pause that still names a closed question
    #[arg(
        long,
        group = "source",
        requires = "id",
        conflicts_with_all = ["drop", "human", "supersede"]
    )]
    pub clear_pause: bool,
    /// Print the diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl ResolveOptions {
    /// The status that the question is to have.
    pub fn status(&self) -> Status {
        if self.drop {
            Status::Dropped
        } else {
            Status::Answered
        }
    }
}

/// A duration such as `90s`, `1h30m` or `2 days`. A bare number is seconds, as for `sleep`.
fn parse_duration(text: &str) -> Result<Duration, String> {
    let span = text
        .parse::<Span>()
        .or_else(|_| format!("{text}s").parse::<Span>());
    if let Ok(span) = span
        && let Ok(signed) = span.to_duration(SpanRelativeTo::days_are_24_hours())
        && let Ok(duration) = Duration::try_from(signed)
    {
        return Ok(duration);
    }
    Err("write a duration such as 30s, 15m, 8h, 2d or 1w".into())
}

/// A date or a time, or a duration that leads back from now.
fn parse_since(text: &str) -> Result<Timestamp, String> {
    if let Some(time) = time::parse(text) {
        return Ok(time);
    }
    match parse_duration(text) {
        Ok(duration) => Ok(clock::current_time()
            .checked_sub(duration)
            .unwrap_or(Timestamp::MIN)),
        Err(help) => Err(format!("{help}, or a date such as 2026-03-05")),
    }
}
