//! The `log` command.

use serde::Serialize;

use super::arguments::{LogOptions, TextOrJson};
use super::json_list;
use super::output::{self, CliError, Exit};
use super::places::Places;
use super::style::{BOLD, GREEN, PLAIN, paragraph};
use super::worktrees::find_worktrees;
use crate::disk::clock;
use crate::model::time;
use crate::project::log::{ClosedQuestion, Log, LogEntry};
use crate::text::escape_controls;
use crate::workspace::layout::{name_of, project_holding};

#[derive(Serialize)]
struct LogJson {
    version: u32,
    /// They are put in as the document is printed.
    entries: [(); 0],
}

#[derive(Serialize)]
struct EntryJson<'a> {
    at: String,
    project: String,
    slug: String,
    kind: &'static str,
    text: &'a str,
    #[serde(flatten)]
    question: Option<&'a ClosedQuestion>,
}

impl<'a> EntryJson<'a> {
    fn new(entry: &'a LogEntry) -> Self {
        Self {
            at: time::format(entry.time),
            project: project_holding(&entry.folder).display().to_string(),
            slug: name_of(&entry.folder),
            kind: entry.kind,
            text: &entry.text,
            question: entry.question.as_ref(),
        }
    }
}

pub fn run(options: &LogOptions) -> Result<Exit, CliError> {
    let log = Log::read(&find_worktrees()?, options.since);
    for gap in &log.gaps {
        output::note(&format!("warning: {}", escape_controls(gap)));
    }
    match options.format {
        TextOrJson::Json => {
            let document = LogJson {
                version: 1,
                entries: [],
            };
            let entries = Vec::from_iter(&log.entries);
            json_list::print(&document, "entries", &entries, EntryJson::new)?;
        }
        TextOrJson::Text if log.entries.is_empty() => {
            let since = clock::local_time(options.since);
            output::print(&format!("Nothing is recorded since {since}.\n"))?;
        }
        TextOrJson::Text => {
            let places = Places::new();
            output::print_each(&log.entries, |entry| entry_text(entry, &places))?;
        }
    }
    Ok(Exit::Success)
}

/// When and where on one line, and what happened below it, so that no name crowds the text out.
fn entry_text(entry: &LogEntry, places: &Places) -> String {
    let time = format!("{}  ", clock::local_time(entry.time));
    let mut text = paragraph(BOLD, &time, &places.name(&entry.folder));
    let Some(closed) = &entry.question else {
        return text + &paragraph(PLAIN, "  ", &entry.text);
    };
    let mut event = format!("{} {}", closed.id, entry.kind);
    if let Some(author) = &closed.answered_by {
        event += &format!(" by {author}");
    }
    text += &paragraph(GREEN, "  ", &event);
    if let Some(question) = &closed.question {
        text += &paragraph(PLAIN, "  Q: ", question);
    }
    text + &paragraph(PLAIN, "  A: ", &entry.text)
}
