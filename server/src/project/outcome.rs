//! What the user is told after a resolve, in the shell and in the editors alike.

use std::path::Path;

use super::next::{Advisor, REPAIR};
use crate::disk::{self, Committed};
use crate::model::artifact::{Artifact, QUESTIONS, STATE};
use crate::model::budget::Overrun;
use crate::model::ids::{self, Family};
use crate::model::questions::{Name, Question, Status};
use crate::resolve::Step;
use crate::text::{escape_controls, excerpt};
use crate::workspace::{File, Workspace};

const PLAN_CHANGES: &str = "the answer changes acceptance criteria, scope or architecture";

#[derive(Debug, Default)]
pub struct ResolveOutcome {
    /// For each request a sentence on what happened, then sentences with the details.
    pub steps: Vec<Vec<String>>,
    pub budget_warning: Option<String>,
    /// The question that still holds the pause.
    pub paused_on: Option<String>,
    /// The command to run first.
    pub command: String,
    /// The whole recommendation, starting with that command.
    pub advice: String,
}

impl ResolveOutcome {
    /// `is_default` says that a bare `resolve` would pick the workspace in `folder`.
    pub fn new(folder: &Path, committed: &Committed, is_default: bool) -> Self {
        let resolution = &committed.resolution;
        // The agent may be writing again by now, so the two files count as the resolve left them.
        let mut workspace = disk::load_workspace(folder);
        for (name, text) in [
            (QUESTIONS, &resolution.texts.questions),
            (STATE, &resolution.texts.state),
        ] {
            workspace
                .files
                .insert(name.into(), File::read(folder.join(name), Ok(text.clone())));
        }
        let mut outcome = Self {
            steps: resolution
                .steps
                .iter()
                .map(|step| describe(step, &workspace.slug))
                .collect(),
            budget_warning: budget_warning(
                &committed.before.questions,
                &resolution.texts.questions,
            ),
            ..Self::default()
        };
        if let Some(advisor) = Advisor::new(&workspace, is_default) {
            outcome.paused_on = advisor.paused_on().map(|question| question.id.into());
            outcome.recommend(advisor, &workspace, &resolution.steps);
        }
        outcome
    }

    fn recommend(&mut self, advisor: Advisor, workspace: &Workspace, steps: &[Step]) {
        let next = advisor.after_resolve();
        let then = &next.command;
        let mut answered: Vec<&str> = steps
            .iter()
            .filter(|step| step.status == Status::Answered)
            .map(|step| step.id.as_str())
            .collect();
        answered.sort_unstable();
        answered.dedup();
        let criterion = answered
            .iter()
            .find_map(|id| named_criterion(workspace.question_list().get(id)?));
        (self.command, self.advice) = match (&next.reason, criterion) {
            (Some(reason), _) => (then.clone(), format!("{then} ({reason})")),
            _ if answered.is_empty() || !advisor.has_plan() => (then.clone(), then.clone()),
            (None, Some(id)) => (
                REPAIR.into(),
                format!("{REPAIR} first if {PLAN_CHANGES} (it concerns {id}), then {then}"),
            ),
            (None, None) => (
                then.clone(),
                format!("{then} (but {REPAIR} comes first if {PLAN_CHANGES})"),
            ),
        };
    }

    /// The lines that end the report of a resolve.
    pub fn closing_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(id) = &self.paused_on {
            lines.push(format!("{} still holds the pause.", excerpt(id)));
        }
        lines.push(format!("Next: {}", self.advice));
        lines
    }
}

fn describe(step: &Step, slug: &str) -> Vec<String> {
    let (slug, id, status) = (excerpt(slug), excerpt(&step.id), step.status.as_str());
    let mut sentences = vec![match (step.closed, step.cleared_pause) {
        (true, true) => format!("{slug}: {id} is {status}, and its pause is cleared."),
        (true, false) => format!("{slug}: {id} is {status}."),
        (false, true) => {
            format!("{slug}: {id} was already {status}; its pause in state.md is now cleared.")
        }
        (false, false) => {
            format!("{slug}: {id} is already applied: it is {status} with this text.")
        }
    }];
    if let Some(text) = &step.recorded {
        sentences.push(format!("Recorded: \"{}\"", escape_controls(text)));
    }
    if let Some(question) = &step.question {
        sentences.push(format!("Question: \"{}\"", excerpt(question)));
    }
    if step.joined_lines {
        sentences.push("Its lines were joined into one.".into());
    }
    if step.kept_draft {
        sentences.push("Another answer was typed in, and is kept as `draft:`.".into());
    }
    sentences
}

fn budget_warning(before: &str, after: &str) -> Option<String> {
    let artifact = Artifact::named(QUESTIONS)?;
    if Overrun::find(artifact, before).is_some() {
        return None;
    }
    Overrun::find(artifact, after)?;
    Some(format!(
        "{QUESTIONS} is now over its budget, which blocks the gate; see `devrites-lsp explain over-budget`."
    ))
}

/// The first `AC-` or `REQ-` id in the question, its impact or its answer.
fn named_criterion(question: &Question) -> Option<String> {
    for name in [Name::Question, Name::Impact, Name::Answer] {
        let in_row = question.row.as_ref().and_then(|row| row.text(name));
        for text in question.text(name).into_iter().chain(in_row) {
            let mut mentions = ids::scan(&text);
            if let Some(found) = mentions
                .find(|found| matches!(found.id.family, Family::Criterion | Family::Requirement))
            {
                return Some(found.id.to_string());
            }
        }
    }
    None
}
