//! Unsaved edits to what was already decided.

use super::Finding;
use super::catalog::EDITED_HISTORY;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{ChangeKind, Questions, changed_questions};
use crate::text::{Edit, excerpt};
use crate::workspace::{Parsed, Workspace};

pub(super) fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let before = workspace
        .files
        .get(QUESTIONS)
        .and_then(|file| Parsed::<Questions>::new(file.base()?));
    let (Some(before), Some(now)) = (before, workspace.questions()) else {
        return;
    };
    let mut first_changed_line = None;
    for change in changed_questions(before.question_list(None), workspace.question_list()) {
        let Some(outcome) = change.old.outcome() else {
            continue;
        };
        let at = match change.kind {
            ChangeKind::Status { place } | ChangeKind::Answer { place } => now.at(place),
            ChangeKind::Removed => {
                now.document
                    .locate(*first_changed_line.get_or_insert_with(|| {
                        now.document.line_around(
                            Edit::difference(before.document.text(), now.document.text())
                                .span
                                .start,
                        )
                    }))
            }
        };
        let (id, effect) = (excerpt(change.old.id), change.kind.describe());
        let problem = format!(
            "{id} is already {}, and this edit {effect}",
            outcome.as_str()
        );
        findings.push(Finding::new(
            &EDITED_HISTORY,
            at,
            problem,
            "undo it, and use \"Supersede question\" instead",
        ));
    }
}
