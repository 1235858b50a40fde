//! What becomes of a buffer's unsaved edits when a command writes its file.
//!
//! They are merged with the disk and written too. If that could cost anything that is on disk, the
//! user is shown that very loss, and decides.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::merge::{OnOverlap, in_format_of, lines_of, merge};
use crate::model::State;
use crate::model::artifact::QUESTIONS;
use crate::model::journal::Journal;
use crate::model::questions::Questions;
use crate::resolve::Texts;
use crate::text::{counted, excerpt};
use crate::workspace::{ChangeKind, Version, diff};

/// No prompt has room for more.
const MAX_NAMED_LOSSES: usize = 5;

/// A buffer of `questions.md` or `state.md` that has edits.
pub struct UnsavedBuffer<'a> {
    pub name: &'static str,
    pub text: &'a str,
    /// The texts from which the edits may have started, the likeliest first.
    pub bases: Vec<&'a str>,
}

/// What the user must decide before the edits can be written.
#[derive(Debug, Serialize)]
pub struct UnsavedEditsPrompt {
    pub title: String,
    pub choices: Vec<Choice>,
}

#[derive(Debug, Serialize)]
pub struct Choice {
    pub title: String,
    /// Stands for this choice, between this very buffer and this very file.
    pub decision: String,
}

impl UnsavedBuffer<'_> {
    /// The text that the file is to have, where the two files are now `on_disk`. `decisions` are
    /// those that the user has made.
    pub fn merged(
        &self,
        on_disk: &Texts,
        decisions: &[String],
    ) -> Result<String, UnsavedEditsPrompt> {
        let disk = on_disk.get(self.name);
        let mine = merge(&self.bases, self.text, disk, OnOverlap::KeepBuffer);
        let losses = self.losses(on_disk, &mine.text);
        if mine.overlaps.is_empty() && losses.is_empty() {
            return Ok(mine.text);
        }

        let mut outcomes = Vec::new();
        let mut title = format!("Your unsaved edits to {}", self.name);
        if let Some(line) = mine.overlaps.first() {
            title += &format!(
                " overlap with a change on disk, at `{}`",
                excerpt(line.trim())
            );
            if mine.overlaps.len() > 1 {
                title += &format!(" and {}", counted(mine.overlaps.len() - 1, "other line"));
            }
            let both = merge(&self.bases, self.text, disk, OnOverlap::KeepBoth).text;
            if self.losses(on_disk, &both).is_empty() {
                outcomes.push(("Keep both versions of those lines".to_owned(), both));
            }
        }
        outcomes.push(("Discard my edits".into(), disk.into()));
        if losses.is_empty() {
            let label = "Save my version of those lines in place of the disk's";
            outcomes.push((label.into(), mine.text));
        } else {
            let losses = in_a_sentence(&losses);
            let joint = if mine.overlaps.is_empty() {
                ""
            } else {
                ", and"
            };
            title += &format!("{joint} would {losses}");
            outcomes.push((format!("Save my edits anyway, and {losses}"), mine.text));
        }

        let mut choices = Vec::new();
        for (label, text) in outcomes {
            let mut hasher = DefaultHasher::new();
            (self.name, self.text, disk, &text).hash(&mut hasher);
            let decision = format!("{:016x}", hasher.finish());
            if decisions.contains(&decision) {
                return Ok(text);
            }
            choices.push(Choice {
                title: label,
                decision,
            });
        }
        Err(UnsavedEditsPrompt { title, choices })
    }

    /// If the buffer lacks a question or has an old pause only because a reload was undone: its text
    /// with that put right, and a notice that says so. Auto Save would write it within a second.
    pub fn with_undo_taken_back(
        &self,
        on_disk: &Texts,
        journal: &Journal,
    ) -> Option<(String, String)> {
        let losses = self.losses(on_disk, self.text);
        if losses.is_empty() {
            return None;
        }
        // An answer that is undone is announced as lost, and one key restores it.
        let questions = Questions::parse(self.text);
        if self.name == QUESTIONS
            && journal.lost_answers(questions.question_list(None)).len() == losses.len()
        {
            return None;
        }
        let merged = merge(
            &self.bases,
            self.text,
            on_disk.get(self.name),
            OnOverlap::KeepBuffer,
        );
        if self.bases.is_empty()
            || !merged.overlaps.is_empty()
            || !self.losses(on_disk, &merged.text).is_empty()
        {
            return None;
        }
        let notice = format!(
            "An automatic save of {} would {}, so your undo is taken back",
            self.name,
            in_a_sentence(&losses)
        );
        Some((in_format_of(&lines_of(&merged.text), self.text), notice))
    }

    /// Whether the disk has every line of the buffer, so that a reload would cost nothing.
    pub fn adds_nothing(&self, on_disk: &Texts) -> bool {
        let disk = on_disk.get(self.name);
        merge(&self.bases, self.text, disk, OnOverlap::KeepBoth).text == disk
    }

    /// What it would do to the record if the file had this `text`. Each item follows "would".
    fn losses(&self, on_disk: &Texts, text: &str) -> Vec<String> {
        let state = State::parse(&on_disk.state);
        let questions = Questions::parse(&on_disk.questions);
        if self.name == QUESTIONS {
            lost_questions(&questions, &Questions::parse(text), &state)
        } else {
            changed_pauses(&state, &State::parse(text), &questions)
        }
    }
}

fn lost_questions(before: &Questions, after: &Questions, state: &State) -> Vec<String> {
    let diff = diff(
        Version::from_questions(before.question_list(Some(state))),
        Version::from_questions(after.question_list(Some(state))),
    );
    let mut losses = Vec::new();
    for change in diff.record_changes() {
        let id = excerpt(change.question.id);
        match (change.kind, change.question.outcome()) {
            (ChangeKind::Removed, _) => losses.push(format!("remove the question {id}")),
            (ChangeKind::Status { .. } | ChangeKind::Answer { .. }, Some(outcome)) => {
                losses.push(format!(
                    "overwrite {id}, which is already {}",
                    outcome.as_str()
                ));
            }
            _ => {}
        }
    }
    for pair in &diff.questions {
        let repeats_before = pair.before.map_or(0, |old| old.repeats.len());
        if let Some(question) = pair.after
            && question.repeats.len() > repeats_before
        {
            losses.push(format!(
                "give two questions the id {}",
                excerpt(question.id)
            ));
        }
    }
    losses
}

fn changed_pauses(before: &State, after: &State, questions: &Questions) -> Vec<String> {
    let diff = diff(Version::from_state(before), Version::from_state(after));
    let mut losses = Vec::new();
    for id in diff.removed_pauses {
        losses.push(format!("remove the pause on {}", excerpt(id)));
    }
    for id in diff.added_pauses {
        if let Some(question) = questions.question_list(Some(after)).get(id)
            && let Some(outcome) = question.outcome()
        {
            losses.push(format!(
                "bring back the pause on {}, which is already {}",
                excerpt(id),
                outcome.as_str()
            ));
        }
    }
    losses
}

fn in_a_sentence(losses: &[String]) -> String {
    let named = &losses[..losses.len().min(MAX_NAMED_LOSSES)];
    let mut sentence = named.join(", and ");
    if losses.len() > named.len() {
        sentence += &format!(", and {} more of the kind", losses.len() - named.len());
    }
    sentence
}
