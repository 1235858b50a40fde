//! Whether a buffer is safe to save, and how to save it if the disk has changed too.

use std::collections::HashMap;

use crate::markdown::section_title;
use crate::model::State;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Questions, changed_questions};
use crate::text::{excerpt, same_content, strip_bom, with_lf};

/// A merge can take time in the square of the lines, so larger files are left to the user.
const MAX_MERGED_LINES: usize = 10_000;

/// What a client must do with a modified buffer before it runs a command.
#[derive(Debug, PartialEq, Eq)]
pub enum SavePlan {
    /// The buffer holds nothing of the user's.
    Reload,
    /// The disk has not changed.
    Save { warning: Option<String> },
    /// Both have changed, and `text` has both sets of edits.
    Merge {
        text: String,
        warning: Option<String>,
    },
    /// Both have changed the same lines.
    Conflict,
}

/// The text from which the edits in a buffer started.
#[derive(Clone, Copy, Debug)]
pub enum Base<'a> {
    Seen(&'a str),
    /// The buffer came with its edits, as after a window reload, so it may never have had this
    /// text.
    Guessed(&'a str),
    Unknown,
}

/// Plans the saving of the file called `name`.
pub fn plan_save(name: &str, buffer: &str, base: Base, disk: &str) -> SavePlan {
    let (Base::Seen(base_text) | Base::Guessed(base_text)) = base else {
        return plan_without_base(name, buffer, disk);
    };
    if same_content(buffer, disk) || same_content(buffer, base_text) {
        return SavePlan::Reload;
    }
    let has_seen_disk = matches!(base, Base::Seen(_));
    if same_content(base_text, disk) {
        return SavePlan::Save {
            warning: loss(name, disk, buffer, has_seen_disk),
        };
    }
    // A buffer that lacks the end of its guessed base may be older than that, and a merge would
    // take the lines that were appended in between for lines that the user has deleted.
    let last_line = base_text.lines().rfind(|line| !line.trim().is_empty());
    if !has_seen_disk
        && let Some(line) = last_line
        && !buffer.contains(line.trim_end())
    {
        return SavePlan::Conflict;
    }
    let merged = merge(
        &normalized(base_text),
        &normalized(buffer),
        &normalized(disk),
    );
    let Some(text) = merged else {
        return SavePlan::Conflict;
    };
    let warning = loss(name, disk, &text, has_seen_disk);
    SavePlan::Merge { text, warning }
}

/// With no base, a line that only the disk has may be the agent's or one that the user has deleted.
fn plan_without_base(name: &str, buffer: &str, disk: &str) -> SavePlan {
    if same_content(buffer, disk) {
        return SavePlan::Reload;
    }
    // A warning names what would be lost, and stops the save just as a conflict does.
    if let warning @ Some(_) = loss(name, disk, buffer, false) {
        return SavePlan::Save { warning };
    }
    let mut buffer_lines = strip_bom(buffer).lines();
    for disk_line in strip_bom(disk).lines() {
        let found = buffer_lines.find(|line| *line == disk_line);
        if found.is_none() {
            return SavePlan::Conflict;
        }
    }
    SavePlan::Save { warning: None }
}

/// `text` with LF line endings, a last newline and no BOM, so that none of these counts as an edit.
fn normalized(text: &str) -> String {
    let mut text = with_lf(strip_bom(text));
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

fn merge(base: &str, buffer: &str, disk: &str) -> Option<String> {
    let is_small = [base, buffer, disk]
        .iter()
        .all(|text| text.lines().count() <= MAX_MERGED_LINES);
    if is_small && let Ok(merged) = diffy::merge(base, buffer, disk) {
        return Some(merged);
    }
    if has_changes_of_disk(base, buffer, disk) {
        return Some(buffer.into());
    }
    // Two files that were begun apart would each bring a title of their own.
    if base.is_empty() {
        return None;
    }
    // To a three-way merge, an answer typed on the last line touches the question that the agent
    // appends after it. That is the commonest case of all, and there is no doubt about the order.
    let appended = disk.strip_prefix(base)?;
    let first_new_line = appended.lines().find(|line| !line.trim().is_empty());
    if let Some(line) = first_new_line
        && count(buffer, line) > count(base, line)
    {
        // The user has copied some of the new lines already, and they would be there twice.
        return None;
    }
    Some(format!("{buffer}{appended}"))
}

fn count(text: &str, wanted: &str) -> usize {
    text.lines().filter(|line| *line == wanted).count()
}

/// Whether the user has merged by hand: `buffer` has every line that the disk gained, and none that
/// it lost.
fn has_changes_of_disk(base: &str, buffer: &str, disk: &str) -> bool {
    // Lines such as `answer: yes` recur, so each counts together with the id of its question.
    let mut counts: HashMap<(&str, &str), [usize; 3]> = HashMap::new();
    for (index, text) in [base, buffer, disk].into_iter().enumerate() {
        let mut section = "";
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if let Some(title) = section_title(line) {
                section = title.split(' ').next().unwrap_or_default();
            }
            counts.entry((section, line)).or_default()[index] += 1;
        }
    }
    let mut has_gained = false;
    for [in_base, in_buffer, on_disk] in counts.into_values() {
        let lacks_added_line = on_disk > in_base && in_buffer < on_disk;
        let keeps_removed_line = on_disk < in_base && in_buffer > on_disk;
        if lacks_added_line || keeps_removed_line {
            return false;
        }
        if on_disk > in_base {
            has_gained = true;
        }
    }
    has_gained
}

/// What the user would not want to lose by saving `text` over `disk`.
///
/// A buffer that never agreed with the disk, as after a window reload, may simply never have had an
/// open question or a pause. Only if it `has_seen_disk` is their absence the user's own edit.
fn loss(name: &str, disk: &str, text: &str, has_seen_disk: bool) -> Option<String> {
    if name == STATE && !has_seen_disk {
        let before = State::parse(disk);
        let after = State::parse(text);
        let lost = before
            .pauses
            .iter()
            .find(|pause| !after.is_paused_on(pause.id))?;
        return Some(format!(
            "state.md on disk has a pause on {}, and saving removes it",
            excerpt(lost.id)
        ));
    }
    if name != QUESTIONS {
        return None;
    }
    let before = Questions::parse(disk);
    let after = Questions::parse(text);
    for change in changed_questions(before.question_list(None), after.question_list(None)) {
        if !change.kind.is_loss() {
            continue;
        }
        let id = excerpt(change.question.id);
        let effect = change.kind.describe();
        if let Some(outcome) = change.question.outcome() {
            return Some(format!(
                "{id} is already {}, and saving questions.md {effect}",
                outcome.as_str()
            ));
        }
        if !has_seen_disk {
            return Some(format!(
                "questions.md on disk has the question {id}, and saving {effect}"
            ));
        }
    }
    None
}
