//! What to recommend once a question is closed.

use std::collections::HashSet;

use super::Step;
use crate::model::ids::{self, Family};
use crate::model::questions::{Name, Question, Roster, Status};
use crate::model::{Phase, State};
use crate::text::{excerpt, shell_word};

const REPAIR: &str = "/rite-plan repair";
const RESOLVE: &str = "devrites-lsp resolve ";

/// A recommendation. Nothing runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Next {
    /// The command to run first.
    pub command: String,
    /// The whole recommendation, starting with that command.
    pub advice: String,
    /// The question that still holds the pause.
    pub paused_on: Option<String>,
}

impl Next {
    /// Answering the question that holds the pause or else blocks, or failing that, resuming the phase.
    pub fn in_workspace(state: &State, roster: Roster) -> Self {
        let paused = roster.sound_pauses(state).next().map(|(_, question)| question);
        let blocking = || roster.iter().find(|question| question.blocks() && !question.id.is_empty());
        let command = match paused.or_else(blocking) {
            Some(question) => format!("{RESOLVE}{} \"<answer>\"", shell_word(question.id)),
            None => state.phase().unwrap_or(Phase::Build).resume_command().unwrap_or("/rite-status".into()),
        };
        Self { advice: command.clone(), command, paused_on: paused.map(|question| question.id.into()) }
    }

    pub(super) fn after(state: &State, roster: Roster, steps: &[Step]) -> Self {
        let plain = Self::in_workspace(state, roster);
        let mut seen = HashSet::new();
        let mut answered =
            steps.iter().filter(|step| step.status == Status::Answered && seen.insert(&step.id)).peekable();
        if answered.peek().is_none() {
            return plain;
        }
        let (change, then) = ("the answer changes acceptance criteria, scope or architecture", &plain.command);
        match answered.find_map(|step| named_criterion(roster.get(&step.id)?)) {
            Some(id) => {
                let advice = format!("{REPAIR} first if {change} (it concerns {id}), then {then}");
                Self { command: REPAIR.into(), advice, ..plain }
            }
            None => Self { advice: format!("{then} (but {REPAIR} comes first if {change})"), ..plain },
        }
    }

    /// The same, with any `resolve` command aimed at the workspace `slug`. Ids repeat from one workspace to the next,
    /// so without that the command could answer another question, in the active workspace.
    pub fn aimed_at(self, slug: &str) -> Self {
        let aim = |text: String| text.replacen(RESOLVE, &format!("{RESOLVE}--workspace {} ", shell_word(slug)), 1);
        Self { command: aim(self.command), advice: aim(self.advice), ..self }
    }

    /// The same, aimed at `slug` unless that is the `active` workspace.
    pub fn aimed_unless_active(self, slug: &str, active: Option<&str>) -> Self {
        if active == Some(slug) { self } else { self.aimed_at(slug) }
    }

    /// The lines that end the report of a resolve.
    pub fn closing_lines(&self) -> impl Iterator<Item = String> {
        let paused = self.paused_on.iter().map(|id| format!("{} still holds the pause.", excerpt(id)));
        paused.chain([format!("Next: {}", self.advice)])
    }
}

/// The first `AC-` or `REQ-` id in the question, its impact or its answer.
fn named_criterion(question: &Question) -> Option<String> {
    let in_row = |name| question.values(name)[1].map(String::from);
    let mut texts =
        [Name::Question, Name::Impact, Name::Answer].into_iter().flat_map(|name| [question.text(name), in_row(name)]);
    texts.find_map(|text| {
        let text = text?;
        ids::scan(&text)
            .find(|found| matches!(found.id.family, Family::Criterion | Family::Requirement))
            .map(|found| found.id.to_string())
    })
}
