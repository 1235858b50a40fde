//! Recording that a person agrees with what an agent has decided, or no longer does.

use std::collections::HashMap;
use std::path::Path;

use crate::disk::{self, Deadline, WriteError, clock};
use crate::model::agreements::{Agreement, AgreementKind, Subject};
use crate::model::journal::JOURNAL;
use crate::text::{excerpt, is_same_but_for_format, nearest};
use crate::views::{Decision, DecisionKind};
use crate::workspace::Workspace;

/// Why an agreement was not recorded.
#[derive(Debug, thiserror::Error)]
pub enum AgreeError {
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("{} has been reworded since it was shown to you; look at it again", excerpt(.0))]
    Reworded(String),
    #[error("{} is not among the decisions to review{}", excerpt(.id), suggestion(.nearest))]
    Unknown { id: String, nearest: Option<String> },
    #[error("{} is an open question, so to agree is to answer it", excerpt(.id))]
    NeedsAnswer {
        id: String,
        recommendation: String,
        wording: Option<String>,
    },
}

fn suggestion(nearest: &Option<String>) -> String {
    match nearest {
        Some(id) => format!("; did you mean {}?", excerpt(id)),
        None => "; `devrites-lsp review` lists them".into(),
    }
}

/// One thing to agree to.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    /// Whatever has this id now.
    Id(&'a str),
    /// What the person was shown. It is refused if it now reads otherwise.
    Shown(Subject<'a>),
}

impl Choice<'_> {
    fn id(&self) -> &str {
        match self {
            Self::Id(id) => id,
            Self::Shown(subject) => subject.id,
        }
    }

    fn matches(&self, present: Subject) -> bool {
        let Self::Shown(shown) = self else {
            return true;
        };
        let wordings = [shown.question, present.question].map(Option::unwrap_or_default);
        is_same_but_for_format(shown.text, present.text)
            && is_same_but_for_format(wordings[0], wordings[1])
    }
}

/// Adds a line of this `kind` to the journal for each of the `choices` that can have one, under the
/// locks. Gives the outcome of each, and writes no other file.
pub fn record_agreements(
    folder: &Path,
    choices: &[Choice],
    kind: AgreementKind,
) -> Result<Vec<Result<(), AgreeError>>, WriteError> {
    let lock = disk::JournalLock::take(folder, Deadline::from_now())?;
    let workspace = disk::load_workspace(folder);
    if let Some(error) = workspace
        .unreadable_journal
        .as_ref()
        .and_then(|it| it.read_error.clone())
    {
        return Err(WriteError::Unreadable(folder.join(JOURNAL), error));
    }
    let decisions = Decision::list(&workspace);
    let mut planner = Planner::new(&workspace, &decisions, kind);
    let outcomes = choices.iter().map(|choice| planner.add(choice)).collect();
    lock.append(&planner.lines)?;
    Ok(outcomes)
}

/// Works out the lines for the journal of one workspace.
struct Planner<'a> {
    workspace: &'a Workspace,
    /// By id, with whether it is a question that is still open.
    subjects: HashMap<&'a str, Vec<(Subject<'a>, bool)>>,
    kind: AgreementKind,
    time: String,
    lines: Vec<Agreement>,
}

impl<'a> Planner<'a> {
    fn new(workspace: &'a Workspace, decisions: &'a [Decision<'a>], kind: AgreementKind) -> Self {
        let mut subjects: HashMap<_, Vec<_>> = HashMap::new();
        for decision in decisions {
            let is_open = decision.kind == DecisionKind::Assumed;
            subjects
                .entry(decision.id)
                .or_default()
                .push((decision.subject(), is_open));
        }
        // To agree to a changed answer says that the agent need not hear of it.
        for changed in workspace.unapplied_answers() {
            subjects.insert(changed.question.id, vec![(changed.subject(), false)]);
        }
        Self {
            workspace,
            subjects,
            kind,
            time: clock::now(),
            lines: Vec::new(),
        }
    }

    fn add(&mut self, choice: &Choice) -> Result<(), AgreeError> {
        let id = choice.id();
        let Some(candidates) = self.subjects.get(id) else {
            let mut ids = Vec::from_iter(self.subjects.keys().copied());
            ids.sort_unstable();
            // The id of a question that needs no review is no slip for another.
            let is_question = self.workspace.question_list().get(id).is_some();
            return Err(AgreeError::Unknown {
                id: id.into(),
                nearest: nearest(id, ids).filter(|_| !is_question).map(String::from),
            });
        };
        let agreements = &self.workspace.journal.agreements;
        let mut has_match = false;
        for &(subject, is_open) in candidates.iter().filter(|(it, _)| choice.matches(*it)) {
            if is_open {
                return Err(AgreeError::NeedsAnswer {
                    id: id.into(),
                    recommendation: subject.text.into(),
                    wording: subject.question.map(String::from),
                });
            }
            has_match = true;
            // Another review may have been quicker.
            if agreements.is_agreed(subject) != (self.kind == AgreementKind::Agreed) {
                self.lines
                    .push(agreements.next_line(subject, self.kind, &self.time));
            }
        }
        if has_match {
            Ok(())
        } else {
            Err(AgreeError::Reworded(id.into()))
        }
    }
}
