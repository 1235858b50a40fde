//! The `log` command.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::arguments::{LogOptions, TextOrJson};
use super::output::{self, CliError, Exit};
use super::places::Places;
use super::style::{BOLD, GREEN, PLAIN, paragraph};
use super::worktrees::find_worktrees;
use crate::disk::clock;
use crate::project::log::{Log, LogEntry};
use crate::text::escape_controls;
use crate::workspace::layout::{ROOT, WORK};

#[derive(Serialize)]
struct JsonLog<'a> {
    version: u32,
    entries: &'a [LogEntry],
}

pub fn run(options: &LogOptions) -> Result<Exit, CliError> {
    let log = Log::read(&find_worktrees()?, options.since);
    for gap in &log.gaps {
        output::note(&format!("warning: {}", escape_controls(gap)));
    }
    let text = match options.format {
        TextOrJson::Json => output::json(&JsonLog {
            version: 1,
            entries: &log.entries,
        }),
        TextOrJson::Text if log.entries.is_empty() => {
            format!(
                "Nothing is recorded since {}.\n",
                clock::local_time(options.since)
            )
        }
        TextOrJson::Text => {
            let places = Places::new();
            let entries = log.entries.par_iter();
            entries.map(|it| entry_text(it, &places)).collect()
        }
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

/// When and where on one line, and what happened below it, so that no name crowds the text out.
fn entry_text(entry: &LogEntry, places: &Places) -> String {
    let work = Path::new(&entry.project).join(ROOT).join(WORK);
    let time = format!("{}  ", clock::local_time(entry.time));
    let mut text = paragraph(BOLD, &time, &places.name(&work.join(&entry.slug)));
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
