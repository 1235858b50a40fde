//! The lines of the journal that say what a person has agreed to. `docs/journal.md` has the format.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::text::is_same_but_for_format;

/// That of every line of the journal, be it an agreement or an answer.
pub const JOURNAL_VERSION: u32 = 1;

/// One line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub version: u32,
    pub kind: AgreementKind,
    pub id: String,
    /// The wording, if the id is a question's.
    pub question: Option<String>,
    /// The answer or the entry, as it was agreed to.
    pub text: String,
    pub at: String,
    /// How many lines about the same text came before it. An agreement may be taken back within
    /// the second, and a merge may reorder the lines, so nothing else tells which is the latest.
    #[serde(default)]
    pub round: u32,
}

/// Within one round a withdrawal wins, so that in doubt the person is asked again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AgreementKind {
    Agreed,
    Withdrawn,
}

/// What an agreement is about. It holds for this very text.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    pub id: &'a str,
    pub question: Option<&'a str>,
    pub text: &'a str,
}

/// The lines by their ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agreements(HashMap<String, Vec<Agreement>>);

impl Agreements {
    pub fn add(&mut self, line: Agreement) {
        self.0.entry(line.id.clone()).or_default().push(line);
    }

    pub fn is_agreed(&self, subject: Subject) -> bool {
        let latest = self.latest(subject);
        latest.is_some_and(|line| line.kind == AgreementKind::Agreed)
    }

    /// The line that says `kind` of `subject` from the time `at` on.
    pub fn next_line(&self, subject: Subject, kind: AgreementKind, at: &str) -> Agreement {
        let latest = self.latest(subject);
        Agreement {
            version: JOURNAL_VERSION,
            kind,
            id: subject.id.into(),
            question: subject.question.map(String::from),
            text: subject.text.into(),
            at: at.into(),
            round: latest.map_or(0, |line| line.round.saturating_add(1)),
        }
    }

    fn latest(&self, subject: Subject) -> Option<&Agreement> {
        let wording = subject.question.unwrap_or_default();
        let lines = self.0.get(subject.id)?.iter().filter(|line| {
            is_same_but_for_format(&line.text, subject.text)
                && is_same_but_for_format(line.question.as_deref().unwrap_or_default(), wording)
        });
        lines.max_by_key(|line| (line.round, line.kind))
    }
}
