//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::ArgValueCandidates;

use super::candidates;

const EXAMPLES: &str = "\
Examples:
  devrites-lsp --check                          Check the project that you are in
  devrites-lsp --check --gate .devrites/work/x  Would the engine let workspace x leave its phase?
  devrites-lsp status                           What is open, and what to run next
  devrites-lsp resolve q-2026-03-05-001 \"Yes\"   Answer a question of the active workspace
  devrites-lsp explain stub-section             Read about a rule

With no arguments it is a language server on stdin and stdout, for an editor to start.

--check exits 0 with no error, 1 with one or more, and 2 if it could not check.";

/// clap puts `Usage: ` before the first line, so the others are indented to match.
const RESOLVE_USAGE: &str = "\
devrites-lsp resolve [--workspace SLUG] [--human] QID ANSWER
       devrites-lsp resolve [--workspace SLUG] [--human] --drop QID [REASON]
       devrites-lsp resolve [--workspace SLUG] [--human] --batch FILE
       devrites-lsp resolve [--workspace SLUG] --clear-pause QID";

const RESOLVE_EXAMPLES: &str = "\
Examples:
  devrites-lsp resolve --human q-2026-03-05-001 \"A note on the shed board\"
  devrites-lsp resolve --workspace seed-swap --drop q-2026-03-05-002 \"asked twice\"
  devrites-lsp resolve --batch answers.batch     Lines are `ID: answer` or `--drop ID: reason`

Exit status:
  0 done           2 no such workspace or file   4 the question is not open   \
  6 drift between the two files
  1 cannot write   3 no such question            5 bad usage";

/// Language server and checker for the Markdown files under .devrites/
#[derive(Debug, Parser)]
#[command(
    name = "devrites-lsp",
    version,
    after_help = EXAMPLES
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directories: Vec<PathBuf>,
    /// Serve an editor on stdin and stdout (the default)
    #[arg(long)]
    stdio: bool,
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
    /// Make an error of whatever would keep a workspace in its phase
    #[arg(long)]
    pub gate: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// First apply the quick fixes that have one right outcome
    #[arg(long)]
    pub fix: bool,
    /// Print what --fix would change instead of the findings, and write nothing
    #[arg(long)]
    pub diff: bool,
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
    /// Answer or drop a question, and clear its pause
    Resolve(ResolveOptions),
    /// Show each workspace's phase, sections, open questions and next command
    Status {
        /// How to print it
        #[arg(long, value_enum, default_value_t)]
        format: StatusFormat,
    },
    /// Report what is wrong with the files
    #[command(long_flag = "check")]
    Check(CheckOptions),
    /// Print a rule's page, or list the rules
    Explain {
        /// A rule's code, such as stub-section
        #[arg(add = ArgValueCandidates::new(candidates::rule_codes))]
        code: Option<String>,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum StatusFormat {
    #[default]
    Text,
    Json,
}

#[derive(Debug, Args)]
#[command(after_help = RESOLVE_EXAMPLES, override_usage = RESOLVE_USAGE)]
pub struct ResolveOptions {
    /// The question's id
    #[arg(value_name = "QID", required_unless_present = "batch")]
    pub id: Option<String>,
    /// The answer, or the reason for a drop, as one argument; `-` reads it from standard input
    #[arg(
        value_name = "ANSWER",
        allow_hyphen_values = true,
        required_unless_present_any = ["batch", "drop", "clear_pause"]
    )]
    pub text: Option<String>,
    /// The workspace [default: DEVRITES_WORKSPACE, else the one in .devrites/ACTIVE or the one that
    /// you are in]
    #[arg(long, value_name = "SLUG", add = ArgValueCandidates::new(candidates::slugs))]
    pub workspace: Option<String>,
    /// Drop the question instead of answering it
    #[arg(long)]
    pub drop: bool,
    /// Apply the answers and drops in this file, top to bottom
    #[arg(long, value_name = "FILE", conflicts_with_all = ["id", "drop"])]
    pub batch: Option<PathBuf>,
    /// Record that a person decided this: the block gets `answered_by: human`
    #[arg(long)]
    pub human: bool,
    /// Only remove the pause that still names a closed question
    #[arg(long, conflicts_with_all = ["text", "drop", "batch", "human"])]
    pub clear_pause: bool,
}
