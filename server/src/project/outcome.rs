//! What the user is told after a resolve, in the shell and in the editors alike.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::check::Project;
use crate::disk::{self, Committed, clock};
use crate::markdown::Scan;
use crate::model::artifact::{Artifact, QUESTIONS, SPEC};
use crate::model::budget::{Overrides, Overrun, Size};
use crate::model::journal::JOURNAL;
use crate::resolve::Step;
use crate::text::{counted, escape_controls, excerpt};
use crate::views::{Advice, Advisor, GateOutlook, NextStep, Spelling};
use crate::workspace::{RequiredInputs, Workspace, layout};

/// The lines of about three questions.
const LITTLE_ROOM: usize = 45;

#[derive(Debug, Default)]
pub struct ResolveOutcome {
    /// For each request a sentence on what happened, then sentences with the details. One that
    /// quotes an answer keeps its lines.
    pub steps: Vec<Vec<String>>,
    pub warnings: Vec<String>,
    /// The question that still holds the pause.
    pub paused_on: Option<String>,
    /// What the status of the workspace now recommends. None if it has no cursor.
    pub next: Option<Advice>,
}

impl ResolveOutcome {
    pub fn new(folder: &Path, committed: &Committed) -> Self {
        let resolution = &committed.resolution;
        // The agent may be writing again by now, so the two files count as the resolve left them.
        let mut workspace = disk::load_with_texts(folder, &resolution.texts);
        // The journal has only a person's answers, but the agent must hear of any that overturns.
        let overturning = resolution.overturning_entries(&clock::now());
        Arc::make_mut(&mut workspace.journal)
            .entries
            .extend(overturning);
        let mut outcome = Self::default();
        for step in &resolution.steps {
            let mut sentences = describe(step, &workspace.slug);
            sentences.extend(leftover_marker(&workspace, &step.id));
            outcome.steps.push(sentences);
        }
        let (before, after) = (&committed.before.questions, &resolution.texts.questions);
        let has_grown = resolution.steps.iter().any(|it| it.superseded.is_some());
        outcome
            .warnings
            .extend(budget_warning(before, after, has_grown));
        if let Some(error) = &committed.journal_error {
            outcome.warnings.push(format!(
                "The answer is recorded, but it could not be added to {JOURNAL} ({error}), so it \
                 cannot be restored from there."
            ));
        }
        let project = Project::open_for_status(layout::root_of(folder).unwrap_or(folder));
        let outlook = LazyCell::new(|| {
            let required = RequiredInputs::new(&project.shared, &workspace, false);
            let external = project.read_external(&workspace, &required, None);
            GateOutlook::new(&workspace, &project.check_workspace(&workspace, &external))
        });
        if let Some(advisor) = Advisor::new(&project.situation(&workspace), &|| *outlook) {
            let ids: BTreeSet<&str> = resolution.steps.iter().map(|it| it.id.as_str()).collect();
            let questions = workspace.question_list();
            let closed = Vec::from_iter(ids.iter().filter_map(|id| questions.get(id)));
            outcome.paused_on = advisor.paused_on().map(|question| question.id.into());
            outcome.next = Some(advisor.advise_after(&closed));
        }
        outcome
    }

    /// The command to run first.
    pub fn command(&self, spelling: Spelling) -> String {
        let Some(advice) = &self.next else {
            return String::new();
        };
        match &advice.plan_repair {
            Some(repair) if repair.criterion.is_some() => repair.command.to_string(),
            _ => spelling.command(&advice.step),
        }
    }

    /// The whole recommendation, starting with that command.
    pub fn advice(&self, spelling: Spelling) -> String {
        let Some(advice) = &self.next else {
            return String::new();
        };
        let mut text = spelling.command(&advice.step);
        let mut remarks = Vec::from_iter(advice.reason.clone());
        match &advice.plan_repair {
            Some(repair) if repair.criterion.is_some() => {
                // The repair has made the workspace the active one already.
                if let NextStep::Agent(command) = &advice.step {
                    text = command.messages().pop().unwrap_or_default();
                }
                text = format!("{}, then {text}", repair.remark());
            }
            Some(repair) => remarks.push(format!("but {}", repair.remark())),
            None => {}
        }
        if !remarks.is_empty() {
            text += &format!(" ({})", remarks.join("; "));
        }
        text
    }

    /// The lines that end the report of a resolve.
    pub fn closing_lines(&self, spelling: Spelling) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(id) = &self.paused_on {
            lines.push(format!("{} still holds the pause.", excerpt(id)));
        }
        lines.push(format!("Next: {}", self.advice(spelling)));
        lines
    }
}

fn describe(step: &Step, slug: &str) -> Vec<String> {
    let slug = excerpt(slug);
    let id = excerpt(&step.id);
    let status = step.status.as_str();
    let headline = match (step.closed, step.cleared_pause) {
        (true, true) => format!("{slug}: {id} is {status}, and its pause is cleared."),
        (true, false) => format!("{slug}: {id} is {status}."),
        (false, true) => {
            format!("{slug}: {id} was already {status}; its pause in state.md is now cleared.")
        }
        (false, false) => {
            format!(
                "{slug}: {id} is already applied: it is {status} with this text, so nothing is recorded."
            )
        }
    };
    let mut sentences = vec![headline];
    if let Some(earlier) = &step.superseded {
        sentences.push(format!("It supersedes {}.", excerpt(earlier)));
    }
    if let Some(text) = &step.recorded {
        let lines = Vec::from_iter(text.lines().map(escape_controls));
        sentences.push(format!("Recorded: \"{}\"", lines.join("\n")));
    }
    if let Some(question) = &step.question {
        sentences.push(format!("Question: \"{}\"", excerpt(question)));
    }
    if step.joined_lines {
        sentences.push("The answer's lines were joined into one.".into());
    }
    if step.is_left_unmarked {
        sentences.push(
            "It lacks `answered_by: human`, and history is never edited; to add that mark, \
             supersede it with the same text."
                .into(),
        );
    }
    if step.kept_draft {
        sentences.push("Another answer was typed in, and is kept as `draft:`.".into());
    }
    sentences
}

/// A reminder if the spec still marks the question `id` as undecided.
fn leftover_marker(workspace: &Workspace, id: &str) -> Option<String> {
    let spec = workspace.document(SPEC)?;
    let markers = spec.markers();
    let marker = markers.iter().find(|it| it.question_id == Some(id))?;
    Some(format!(
        "Line {} of {SPEC} still has {}; write the decision in its place.",
        spec.at(marker.written).line_number(),
        excerpt(marker.written)
    ))
}

/// A warning if this resolve is what took `questions.md` over its budget, or if it `has_grown` by a
/// question and has room for few more.
fn budget_warning(before: &str, after: &str, has_grown: bool) -> Option<String> {
    let artifact = Artifact::named(QUESTIONS)?;
    let room = artifact.line_limit().saturating_sub(after.lines().count());
    let warning = if Overrun::find(artifact, Size::new(before)).is_some() {
        return None;
    } else if Overrun::find(artifact, Size::new(after)).is_some() {
        format!("{QUESTIONS} is now over its budget of lines, which blocks the phase gate")
    } else if has_grown && room <= LITTLE_ROOM {
        let room = counted(room, "more line");
        format!("{QUESTIONS} is near its budget: {room} would block the phase gate")
    } else {
        return None;
    };
    let has_override = Overrides::read(&Scan::new(after)).has_any();
    (!has_override).then(|| format!("{warning}; see `devrites-lsp explain over-budget`."))
}
