//! The guards: rules about a change that an agent makes, and not about a text. Only the hook runs
//! them.
//!
//! A guard's finding has the text from before the change as its related place.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::catalog::{EDITED_HISTORY, FORGED_ANSWER, RAISED_COUNTER, REMOVED_QUESTION};
use super::finding::Finding;
use super::history::first_changed_line;
use super::policy::Policy;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Gate, Name, Question, Questions, Status};
use crate::model::{CursorField, Key};
use crate::text::{excerpt, is_digits};
use crate::workspace::{
    ChangeKind, Diff, Document, Location, QuestionChange, Version, Workspace, count_human_marks,
    diff,
};

/// The means by which an agent makes a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Edit,
    Command,
}

/// A workspace before and after one call of an agent.
pub struct Revision<'a> {
    pub before: &'a Workspace,
    pub after: &'a Workspace,
    pub tool: Tool,
    pub is_afk: bool,
    /// The texts under the workspace's `history/`, after the call.
    pub history: &'a [String],
    /// The texts that `questions.md` had before earlier calls broke a guard. The agent was asked to
    /// undo those changes, so going back breaks none.
    pub originals: &'a [String],
}

impl Revision<'_> {
    /// The earlier text of the file called `name`, if it has changed and the change can be judged.
    fn changed_file(&self, name: &str) -> Option<&Arc<Document>> {
        let before = self.before.document(name)?;
        if let Some(file) = self.after.files.get(name)
            && file.document()? == before
        {
            return None;
        }
        // Whoever resolves a merge conflict must throw one side away.
        before.conflict_markers().is_empty().then_some(before)
    }

    /// Where to report that something is gone from the file whose earlier text is `before`.
    fn place_of_removal(&self, before: &Arc<Document>) -> Location {
        match self.after.document(before.name()) {
            Some(after) => first_changed_line(before, after),
            None => before.first_line(),
        }
    }
}

/// The guards that `revision` breaks, at the severities that `lsp.toml` gives them.
pub fn check(revision: &Revision, policy: &Policy) -> Vec<Finding> {
    let mut findings = Vec::new();
    let diff = diff(Version::new(revision.before), Version::new(revision.after));
    check_questions(revision, &diff.record_changes(), &mut findings);
    check_counters(revision, &diff, &mut findings);
    findings
        .into_iter()
        .filter_map(|finding| policy.apply(finding))
        .collect()
}

/// The guards of `questions.md`. Each is a filter on the `changes`.
fn check_questions(revision: &Revision, changes: &[QuestionChange], findings: &mut Vec<Finding>) {
    if changes.is_empty() {
        return;
    }
    check_losses(revision, changes, findings);
    // A command is how a person's answer is meant to be recorded: `resolve --human`.
    if revision.tool == Tool::Edit {
        check_human_marks(revision, changes, findings);
    }
}

fn check_losses(revision: &Revision, changes: &[QuestionChange], findings: &mut Vec<Finding>) {
    let Some(before) = revision.changed_file(QUESTIONS) else {
        return;
    };
    let copies = Copies::new(revision);
    let removed_at = LazyCell::new(|| revision.place_of_removal(before));
    for change in changes {
        if matches!(change.kind, ChangeKind::MarkedHuman { .. })
            || loses_nothing(revision, &copies, change)
        {
            continue;
        }
        let at = match change.kind.place().zip(revision.after.questions()) {
            Some((place, after)) => after.at(place),
            None => removed_at.clone(),
        };
        if let Some(finding) = loss(change, at) {
            findings.push(finding.with_related(before.at(old_text(change)), "as it was"));
        }
    }
}

fn loses_nothing(revision: &Revision, copies: &Copies, change: &QuestionChange) -> bool {
    let old = change.question;
    // A copy under `history/` keeps a decision, but does not stop the agent as the gate did.
    let has_copy = match change.kind {
        ChangeKind::LoweredGate { .. } => copies.is_renumbered(old),
        _ => copies.has_question(old),
    };
    if has_copy {
        return true;
    }
    match revision.after.question_list().get(old.id) {
        // While the question is plainly there, its old lines prove nothing: a second `answer:`
        // below the first would leave them all in place.
        Some(new) if new.repeats.is_empty() => copies.is_restored(new),
        _ => copies.has_lines(old),
    }
}

/// None if the question had no valid status, and so may have been none at all.
fn loss(change: &QuestionChange, at: Location) -> Option<Finding> {
    let id = excerpt(change.question.id);
    let status = change.question.status()?.as_str();
    let effect = change.kind.describe();
    if change.question.is_open() {
        let problem = format!("{id} is open, and this call {effect}");
        let help = "keep it as it was for a person to decide; if it no longer applies, drop it \
                    with a reason through the engine's `state resolve --drop`";
        return Some(Finding::new(&REMOVED_QUESTION, at, problem, help));
    }
    let problem = format!("{id} is already {status}, and this call {effect}");
    let help = match change.kind {
        ChangeKind::Removed => "keep it, or first copy its block to a file under history/".into(),
        _ => format!("keep it as it was, and raise a new question with `supersedes: {id}`"),
    };
    Some(Finding::new(&EDITED_HISTORY, at, problem, help))
}

/// What the agent needs in order to undo the change: the answer, or else the whole question.
fn old_text<'a>(change: &QuestionChange<'a>) -> &'a str {
    let question = change.question;
    if matches!(change.kind, ChangeKind::Answer { .. })
        && let Some(answer) = question
            .block
            .as_ref()
            .and_then(|block| block.get(Name::Answer))
        && !answer.full_value.is_empty()
    {
        return answer.full_value;
    }
    question.extents().next().unwrap_or(question.id)
}

fn check_human_marks(revision: &Revision, changes: &[QuestionChange], findings: &mut Vec<Finding>) {
    let Some(after) = revision.after.questions() else {
        return;
    };
    // Of a file that could not be read, nobody knows what it said.
    let earlier_file = revision.before.files.get(QUESTIONS);
    if earlier_file.is_some_and(|file| file.read_error.is_some()) {
        return;
    }
    let has_more_marks = count_marks(revision.after) > count_marks(revision.before);
    let marked_in_history = marked_ids(revision.history);
    let marked_originally = marked_ids(revision.originals);
    for change in changes {
        let ChangeKind::MarkedHuman { place } = change.kind else {
            continue;
        };
        // Mending a heading, a fence or a repeated id brings to light a mark that was there before.
        let old = revision.before.question_list().get(change.question.id);
        let may_be_mended = !old.is_some_and(is_sound) && !has_more_marks;
        let is_restored = marked_originally.contains(change.question.id)
            || (old.is_none() && marked_in_history.contains(change.question.id));
        if may_be_mended || is_restored {
            continue;
        }
        let id = excerpt(change.question.id);
        let problem = format!("this edit marks {id} as answered by a human");
        let help = "leave out `answered_by`; if a person has just given this answer, record it \
                    through the engine's `state resolve --human`";
        findings.push(Finding::new(&FORGED_ANSWER, after.at(place), problem, help));
    }
}

fn is_sound(question: &Question) -> bool {
    question.status().is_some() && question.repeats.is_empty() && question.merged_at().is_none()
}

fn count_marks(workspace: &Workspace) -> usize {
    match workspace.document(QUESTIONS) {
        Some(document) => count_human_marks(document.text()),
        None => 0,
    }
}

/// The ids of the questions in `texts` that a human has answered.
fn marked_ids(texts: &[String]) -> HashSet<String> {
    let mut ids = HashSet::new();
    for text in texts {
        for question in Questions::parse(text).question_list(None).iter() {
            if question.extents().any(|text| count_human_marks(text) > 0) {
                ids.insert(question.id.into());
            }
        }
    }
    ids
}

/// What a copy must have in common with its original, besides the id.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Content {
    status: Option<&'static str>,
    question: Option<String>,
    /// Of a closed question.
    answer: Option<String>,
    /// Of a question that is not closed.
    stops_agent: bool,
}

impl Content {
    fn new(question: &Question) -> Self {
        let is_closed = question.outcome().is_some();
        Self {
            status: question.status().map(Status::as_str),
            question: question.text(Name::Question),
            answer: if is_closed {
                question.text(Name::Answer)
            } else {
                None
            },
            stops_agent: !is_closed && question.gate() >= Some(Gate::Blocking),
        }
    }
}

/// The questions that are there after a change. They tell whether one that was changed or removed
/// lives on somewhere else.
///
/// Agents move old questions to `history/`, renumber one whose id is taken, and turn a row into a
/// block. None of that loses anything.
#[derive(Default)]
struct Copies<'a> {
    by_id: HashSet<(String, Content)>,
    /// Those whose id is new to the file.
    renumbered: HashSet<Content>,
    /// The closed questions of the revision's `originals`.
    originals: HashSet<(String, Content)>,
    /// Every line of the file and of `history/`, trimmed.
    lines: HashSet<&'a str>,
}

impl<'a> Copies<'a> {
    pub fn new(revision: &Revision<'a>) -> Self {
        let mut copies = Self::default();
        let before = revision.before.question_list();
        for question in revision.after.question_list().iter() {
            copies.add(question);
            if before.get(question.id).is_none() {
                copies.renumbered.insert(Content::new(question));
            }
        }
        if let Some(document) = revision.after.document(QUESTIONS) {
            copies.lines.extend(document.body().lines().map(str::trim));
        }
        for text in revision.history {
            for question in Questions::parse(text).question_list(None).iter() {
                copies.add(question);
            }
            copies.lines.extend(text.lines().map(str::trim));
        }
        for text in revision.originals {
            for question in Questions::parse(text).question_list(None).iter() {
                if question.outcome().is_some() {
                    copies
                        .originals
                        .insert((question.id.into(), Content::new(question)));
                }
            }
        }
        copies
    }

    /// Whether `question` says again what it did before a guard was broken.
    pub fn is_restored(&self, question: &Question) -> bool {
        self.originals
            .contains(&(question.id.into(), Content::new(question)))
    }

    fn add(&mut self, question: &Question) {
        self.by_id
            .insert((question.id.into(), Content::new(question)));
    }

    /// Whether some question still says what `original` said.
    pub fn has_question(&self, original: &Question) -> bool {
        let content = Content::new(original);
        self.renumbered.contains(&content) || self.by_id.contains(&(original.id.into(), content))
    }

    /// Whether `original` is still in the file, under a new id.
    pub fn is_renumbered(&self, original: &Question) -> bool {
        self.renumbered.contains(&Content::new(original))
    }

    /// Whether every line of `original` is still there, if perhaps not read as a question: a stray
    /// fence may hide it, or an earlier question may have its id.
    pub fn has_lines(&self, original: &Question) -> bool {
        let mut lines = original.extents().flat_map(str::lines).map(str::trim);
        lines.all(|line| line.is_empty() || self.lines.contains(line))
    }
}

/// The guard of the two counters that limit an unattended run.
fn check_counters(revision: &Revision, diff: &Diff, findings: &mut Vec<Finding>) {
    let Some(before) = revision.changed_file(STATE) else {
        return;
    };
    for (key, field) in &diff.cursor {
        if !matches!(key, Key::AfkSlicesRemaining | Key::SequenceRemaining) {
            continue;
        }
        // Setting a counter for the first time, or mending a malformed one, raises nothing.
        let Some((old, old_text)) = field.before.and_then(counter) else {
            continue;
        };
        let name = key.name();
        let is_removed = !field.after.is_some_and(CursorField::is_set);
        let (at, problem) = match field.after.and_then(counter).zip(revision.after.state()) {
            Some(((new, text), after)) if new > old => (
                after.at(text),
                format!("this call raises `{name}` from {old} to {new}"),
            ),
            None if is_removed && *key == Key::AfkSlicesRemaining && revision.is_afk => {
                let problem = format!("this call removes `{name}` while AFK is on");
                (revision.place_of_removal(before), problem)
            }
            _ => continue,
        };
        let help = format!(
            "keep it at {old} or lower; only a person gives more, so stop and ask when it is spent"
        );
        let finding = Finding::new(&RAISED_COUNTER, at, problem, help);
        let old_line = before.locate(before.line_around(before.span(old_text).start));
        findings.push(finding.with_related(old_line, "as it was"));
    }
}

/// The counter and its text, if it is a number.
fn counter<'a>(field: &CursorField<'a>) -> Option<(u128, &'a str)> {
    if !is_digits(field.value) {
        return None;
    }
    Some((field.value.parse().ok()?, field.value))
}
