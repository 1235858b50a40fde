//! Unsaved edits to what was already decided.

use super::Finding;
use super::catalog::EDITED_HISTORY;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{Name, Question, Questions};
use crate::text::{Edit, excerpt};
use crate::workspace::{Location, Parsed, Workspace};

pub(super) fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let before = workspace.files.get(QUESTIONS).and_then(|file| Parsed::<Questions>::new(file.base()?));
    let Some((before, now)) = before.zip(workspace.questions()) else { return };
    let roster = workspace.roster();
    let mut first_change = None;
    for old in before.roster(None).iter().filter(|old| !old.id.is_empty()) {
        let Some(outcome) = old.outcome() else { continue };
        let (at, change): (Location, &str) = match roster.get(old.id).map(|new| changed_part(old, new)) {
            Some(None) => continue,
            Some(Some((part, change))) => (now.at(part), change),
            None => {
                let offset = || Edit::difference(before.document.text(), now.document.text()).span.start;
                (now.document.locate(now.document.line_around(*first_change.get_or_insert_with(offset))), "removes it")
            }
        };
        let problem = format!("{} is already {}, and this edit {change}", excerpt(old.id), outcome.as_str());
        findings.push(Finding::new(&EDITED_HISTORY, at, problem, "undo it, and use \"Supersede question\" instead"));
    }
}

/// The part of `new` that differs from `old`, and what the edit does.
fn changed_part<'a>(old: &Question, new: &Question<'a>) -> Option<(&'a str, &'static str)> {
    let differing = |name: Name, same: fn(&str, &str) -> bool| {
        let mut pairs = old.values(name).into_iter().zip(new.values(name));
        pairs.find(|(old, new)| old.is_some_and(|old| !old.is_empty() && !new.is_some_and(|new| same(old, new))))
    };
    let point = |value: Option<&'a str>| value.filter(|value| !value.is_empty()).unwrap_or(new.anchor());
    if let Some((_, value)) = differing(Name::Status, str::eq_ignore_ascii_case) {
        return Some((point(value), "changes its status"));
    }
    let in_first_line = differing(Name::Answer, |old, new| old == new).map(|(_, value)| value);
    let answer_differs = old.text(Name::Answer).is_some_and(|answer| Some(answer) != new.text(Name::Answer));
    let only_row_differs = old.block.is_some() && old.values(Name::Answer)[0] == new.values(Name::Answer)[0];
    (answer_differs || (only_row_differs && in_first_line.is_some()))
        .then(|| (point(in_first_line.unwrap_or(new.values(Name::Answer)[0])), "changes its answer"))
}
