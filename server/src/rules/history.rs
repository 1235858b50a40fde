//! Decisions that an unsaved edit is about to undo, that a stale copy has undone, or that the agent
//! has yet to act on.

use std::cell::LazyCell;
use std::sync::Arc;

use super::catalog::{EDITED_HISTORY, LOST_ANSWER, UNAPPLIED_ANSWER};
use super::context::RuleContext;
use super::finding::Finding;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::Questions;
use crate::text::{Edit, excerpt, shell_word};
use crate::workspace::{Document, Location, Parsed, Version, Workspace, diff, layout};

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let workspace = context.workspace;
    let Some(before) = questions_before_edits(workspace) else {
        return;
    };
    let Some(after) = workspace.questions() else {
        return;
    };
    // A removed question has no place of its own. Comparing the texts is done once for them all.
    let removed_at = LazyCell::new(|| first_changed_line(before.document, after.document));
    let edits = diff(
        Version::from_questions(before.question_list(None)),
        Version::from_questions(workspace.question_list()),
    );
    for change in edits.record_changes() {
        let Some(outcome) = change.question.outcome() else {
            continue;
        };
        if !change.kind.is_loss() {
            continue;
        }
        let at = match change.kind.place() {
            Some(place) => after.at(place),
            None => removed_at.clone(),
        };
        let problem = format!(
            "{} is already {}, and this edit {}",
            excerpt(change.question.id),
            outcome.as_str(),
            change.kind.describe()
        );
        let help = "undo it, and use \"Change answer\" instead";
        findings.push(Finding::new(&EDITED_HISTORY, at, problem, help));
    }
}

pub(super) fn check_lost_answers(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(file) = context.workspace.questions() else {
        return;
    };
    for lost in context.workspace.lost_answers() {
        let help = format!(
            "use \"Record it again\" in your editor, or `devrites-lsp resolve {} --again`",
            shell_word(&format!(
                "{}/{}",
                context.workspace.slug,
                excerpt(lost.question.id)
            ))
        );
        let at = file.at(lost.question.anchor());
        let finding = Finding::new(&LOST_ANSWER, at, lost.describe(), help);
        findings.push(finding.for_agent(
            "that decision stands: work by it, and tell the user, who can record it again",
        ));
    }
}

pub(super) fn check_unapplied_answers(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(file) = context.workspace.questions() else {
        return;
    };
    if layout::is_archived(&context.workspace.folder) {
        return;
    }
    for changed in context.workspace.unapplied_answers() {
        let id = shell_word(&format!(
            "{}/{}",
            context.workspace.slug,
            excerpt(changed.question.id)
        ));
        let problem = format!(
            "{}, and the agent has not dealt with that",
            changed.describe()
        );
        let help = format!(
            "tell it, or if nothing needs to change, run `devrites-lsp review --agree {id}`"
        );
        let at = file.at(changed.question.anchor());
        findings.push(Finding::new(&UNAPPLIED_ANSWER, at, problem, help));
    }
}

fn questions_before_edits(workspace: &Workspace) -> Option<Parsed<'_, Questions<'_>>> {
    Parsed::new(workspace.files.get(QUESTIONS)?.base()?)
}

pub(super) fn first_changed_line(before: &Document, after: &Arc<Document>) -> Location {
    let difference = Edit::difference(before.text(), after.text());
    after.locate(after.line_around(difference.span.start))
}
