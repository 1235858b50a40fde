//! `human/journal.jsonl`: what a person decided through us. `docs/journal.md` has the format.
//!
//! Agents and editors write back stale copies of `questions.md`, and nothing can stop them. The
//! journal is only ever appended to, so it still has the answer afterwards.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::agreements::{Agreement, Agreements, JOURNAL_VERSION};
use super::questions::{Name, Question, QuestionList, Status};
use super::time::{self, SAME_WRITE};
use crate::text::{Span, excerpt, is_same_but_for_format, one_line, without_format};

/// Its path in a workspace. The engine passes over a subfolder, and no digest covers it.
pub const JOURNAL: &str = "human/journal.jsonl";
pub const JOURNAL_FOLDER: &str = "human";

/// Far more than one answer is ever changed. It ends a cycle of `supersedes`.
const MAX_CHANGES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    pub entries: Vec<JournalEntry>,
    pub agreements: Agreements,
}

/// The line of an answer or a drop.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JournalEntry {
    pub version: u32,
    pub kind: EntryKind,
    pub id: String,
    pub question: Option<String>,
    pub text: String,
    pub at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raised_at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overturns: Option<Overturn>,
}

/// What the agent had gone by until a person answered otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Overturn {
    pub text: String,
    /// How often the agent's files named the question by then. One that it had built on may well be
    /// cited already, so only a further mention shows that it has seen the answer.
    pub mentions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Answered,
    Dropped,
}

/// A person's decision that `questions.md` no longer has.
#[derive(Clone, Copy, Debug)]
pub struct LostAnswer<'a> {
    /// It is open again, or closed with another text.
    pub question: &'a Question<'a>,
    pub entry: &'a JournalEntry,
}

impl LostAnswer<'_> {
    /// What has happened, with the answer quoted.
    pub fn describe(&self) -> String {
        let now = if self.question.is_open() {
            "is open again"
        } else {
            "now says otherwise"
        };
        let decided = match self.entry.kind {
            EntryKind::Answered => "answered",
            EntryKind::Dropped => "dropped it with",
        };
        format!(
            "{} {now}, though a person {decided} \"{}\"",
            excerpt(self.question.id),
            excerpt(&one_line(&self.entry.text))
        )
    }
}

impl Journal {
    /// A line that is torn, or of a kind or version that we do not know, is passed over.
    pub fn parse(text: &str) -> Self {
        let mut journal = Self::default();
        for line in text.lines() {
            // A merge or an editor may leave a BOM at the start of any line.
            let line = line.trim_start_matches(|c| c != '{');
            if let Ok(entry) = serde_json::from_str::<JournalEntry>(line)
                && entry.version == JOURNAL_VERSION
                && !entry.text.trim().is_empty()
            {
                journal.entries.push(entry);
            } else if let Ok(agreement) = serde_json::from_str::<Agreement>(line)
                && agreement.version == JOURNAL_VERSION
            {
                journal.agreements.add(agreement);
            }
        }
        journal
    }

    pub fn has_overturns(&self) -> bool {
        self.entries.iter().any(|entry| entry.overturns.is_some())
    }

    /// Those of the `questions` whose present answer a person gave.
    pub fn answered_ids<'a>(&self, questions: QuestionList<'a>) -> HashSet<&'a str> {
        let mut ids = HashSet::new();
        for entry in &self.entries {
            let question = questions.get(&entry.id).filter(|it| entry.stands_in(it));
            ids.extend(question.map(|question| question.id));
        }
        ids
    }

    /// The entries that the `other` version of this journal lacks.
    pub fn entries_not_in(&self, other: &Self) -> Vec<&JournalEntry> {
        let known: HashSet<&JournalEntry> = other.entries.iter().collect();
        let entries = self.entries.iter();
        entries.filter(|entry| !known.contains(entry)).collect()
    }

    /// Whether a person decided something at about this `time`.
    pub fn has_entry_near(&self, time: Timestamp) -> bool {
        let mut times = self.entries.iter().filter_map(|it| time::parse(&it.at));
        times.any(|at| time.duration_since(at).abs() <= SAME_WRITE)
    }

    /// Each of the `questions` that lacks the last thing which a person decided about it.
    pub fn lost_answers<'a>(&'a self, questions: QuestionList<'a>) -> Vec<LostAnswer<'a>> {
        let mut lost = Vec::new();
        if self.entries.is_empty() {
            return lost;
        }
        let latest = self.latest_entries(questions);
        for question in questions.iter() {
            let Some((_, entries)) = latest.get(question.id) else {
                continue;
            };
            // A question with a broken status or a repeated id has a finding of its own.
            let is_clear = question.status().is_some()
                && question.repeats.is_empty()
                && question.merged_at().is_none();
            if is_clear
                && !entries.iter().any(|entry| entry.is_recorded_in(question))
                && let Some(entry) = entries.last()
            {
                lost.push(LostAnswer { question, entry });
            }
        }
        if !lost.is_empty() {
            let successors = questions.successors();
            lost.retain(|answer| !successors.contains_key(answer.question.id));
        }
        lost
    }

    /// For each question, the entries with the latest rank. The order of the lines counts for
    /// nothing, since a merge may have changed it.
    fn latest_entries<'a>(
        &'a self,
        questions: QuestionList<'a>,
    ) -> HashMap<&'a str, (Rank<'a>, Vec<&'a JournalEntry>)> {
        let mut predecessors = HashMap::new();
        for entry in &self.entries {
            if let Some(earlier) = &entry.supersedes {
                predecessors.insert(entry.id.as_str(), earlier.as_str());
            }
        }
        let mut latest: HashMap<&str, (Rank, Vec<&JournalEntry>)> = HashMap::new();
        for entry in &self.entries {
            let Some((question, changes)) = entry.find_question(questions, &predecessors) else {
                continue;
            };
            let rank = (entry.at.as_str(), changes);
            let (best, entries) = latest.entry(question.id).or_default();
            if rank > *best {
                *best = rank;
                entries.clear();
            }
            if rank == *best {
                entries.push(entry);
            }
        }
        latest
    }
}

/// An entry's time, and within one second, how many changes of mind lie between it and its question.
type Rank<'a> = (&'a str, usize);

impl JournalEntry {
    pub const fn status(&self) -> Status {
        match self.kind {
            EntryKind::Answered => Status::Answered,
            EntryKind::Dropped => Status::Dropped,
        }
    }

    /// Whether `question`, which has this id, is this very one and still has this outcome.
    pub fn stands_in(&self, question: &Question) -> bool {
        self.has_wording_of(question)
            && self.was_raised_with(question)
            && self.is_recorded_in(question)
    }

    /// The question that this decides. A stale copy lacks a superseding question altogether, so then
    /// it is the one that was superseded, and the number says how many steps back that is.
    fn find_question<'a>(
        &self,
        questions: QuestionList<'a>,
        predecessors: &HashMap<&str, &str>,
    ) -> Option<(&'a Question<'a>, usize)> {
        if let Some(question) = questions.get(&self.id)
            && self.has_wording_of(question)
            && self.was_raised_with(question)
        {
            return Some((question, 0));
        }
        let mut id = self.supersedes.as_deref()?;
        for changes in 1..=MAX_CHANGES {
            match questions.get(id) {
                Some(question) if self.has_wording_of(question) => {
                    return Some((question, changes));
                }
                _ => id = predecessors.get(id)?,
            }
        }
        None
    }

    /// Ids start anew each day and in each branch, so the id alone does not make the same question.
    fn has_wording_of(&self, question: &Question) -> bool {
        let wording = question.text(Name::Question).unwrap_or_default();
        is_same_but_for_format(self.question.as_deref().unwrap_or_default(), &wording)
    }

    fn was_raised_with(&self, question: &Question) -> bool {
        match (&self.raised_at, question.text(Name::RaisedAt)) {
            (Some(noted), Some(present)) => *noted == present,
            _ => true,
        }
    }

    pub fn is_recorded_in(&self, question: &Question) -> bool {
        let answer = question.text(Name::Answer).unwrap_or_default();
        question.status() == Some(self.status())
            && (is_same_but_for_format(&self.text, &answer)
                || self.is_wrapped_in(question, &answer))
    }

    /// Whether a formatter has moved the end of the text to the margin, where it is no part of the
    /// `answer` any more but still follows it.
    fn is_wrapped_in(&self, question: &Question, answer: &str) -> bool {
        let Some(block) = &question.block else {
            return false;
        };
        let Some(field) = block.get(Name::Answer) else {
            return false;
        };
        let from_answer = &block.extent[Span::locate(field.value, block.extent).start..];
        let text: String = without_format(&self.text).collect();
        let answer: String = without_format(answer).collect();
        let written: String = without_format(from_answer).collect();
        text.starts_with(answer.trim_start_matches('|'))
            && written.trim_start_matches('|').starts_with(&text)
    }
}
