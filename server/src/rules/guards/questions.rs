//! The guards against losing what was asked and decided: `edited-history` and `removed-question`.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::revision::{Revision, Tool};
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{Gate, Name, Question, QuestionList, Questions, Status};
use crate::rules::catalog::{EDITED_HISTORY, REMOVED_QUESTION};
use crate::rules::finding::{Finding, Subject};
use crate::text::{excerpt, without_format};
use crate::workspace::{ChangeKind, Document, Location, Parsed, change_to};

pub(super) fn check(revision: &Revision, findings: &mut Vec<Finding>) {
    if !revision.has_changed(QUESTIONS) {
        return;
    }
    let after = Survivors::new(revision);
    let mut before = QuestionList::default();
    // Whoever resolves a merge conflict must throw one side away.
    if let Some(document) = revision.before.document(QUESTIONS)
        && document.conflict_markers().is_empty()
    {
        before = revision.before.question_list();
        after.report_losses(document, before.with_repeats(), findings);
    }

    // What an earlier call has hidden or removed is judged by the text from before that call.
    let as_it_was = Partners::new(before);
    let mut judged = HashSet::new();
    for earlier in revision.earlier_texts(QUESTIONS) {
        let Some(file) = Parsed::<Questions>::new(&earlier.document) else {
            continue;
        };
        let mut hidden = Vec::new();
        for old in file.model.question_list(None).with_repeats() {
            let is_in_sight = as_it_was.find(old).is_some_and(|it| it.status().is_some());
            if !is_in_sight && judged.insert(old.id) && after.is_news(old, earlier.is_of_this_turn)
            {
                hidden.push(old);
            }
        }
        after.report_losses(&earlier.document, hidden.into_iter(), findings);
    }
}

/// Whether a question of the `earlier` text is damaged or gone in the `present` one.
pub(super) fn has_lost_something(
    earlier: &Arc<Document>,
    present: Option<&Arc<Document>>,
    or_changed: bool,
) -> bool {
    let Some(earlier) = Parsed::<Questions>::new(earlier) else {
        return false;
    };
    let present = present.filter(|document| document.conflict_markers().is_empty());
    let partners = Partners::new(match present.and_then(Parsed::<Questions>::new) {
        Some(file) => file.model.question_list(None),
        None => QuestionList::default(),
    });
    let mut questions = earlier.model.question_list(None).with_repeats();
    questions.any(|old| {
        let new = partners.find(old).filter(|new| new.status().is_some());
        old.status().is_some() && (new.is_none() || (or_changed && change_to(old, new).is_some()))
    })
}

/// Finds a question again in another version of its file.
pub(super) struct Partners<'a> {
    questions: QuestionList<'a>,
    /// Where an id is repeated, only their wording tells the questions apart.
    by_wording: HashMap<(&'a str, String), &'a Question<'a>>,
}

impl<'a> Partners<'a> {
    pub fn new(questions: QuestionList<'a>) -> Self {
        let mut by_wording = HashMap::new();
        for question in questions.with_repeats() {
            let first = questions.get(question.id);
            if first.is_some_and(|first| !first.repeats.is_empty()) {
                let key = (question.id, plain(question, Name::Question));
                by_wording.entry(key).or_insert(question);
            }
        }
        Self {
            questions,
            by_wording,
        }
    }

    pub fn find(&self, old: &Question) -> Option<&'a Question<'a>> {
        let first = self.questions.get(old.id)?;
        if first.repeats.is_empty() {
            return Some(first);
        }
        let key = (first.id, plain(old, Name::Question));
        self.by_wording.get(&key).copied()
    }
}

/// What a copy must have in common with its original, besides the id.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Content {
    status: Option<&'static str>,
    question: String,
    /// The recorded or the typed one.
    answer: String,
    /// Of a closed question, whether a person decided it. Of another, whether it stops the agent.
    weighs: bool,
}

impl Content {
    fn new(question: &Question) -> Self {
        let (answer, weighs) = match question.outcome() {
            Some(_) => (question.text(Name::Answer), question.human_mark().is_some()),
            None => (
                question.typed_answer(),
                question.gate() >= Some(Gate::Blocking),
            ),
        };
        Self {
            status: question.status().map(Status::as_str),
            question: plain(question, Name::Question),
            answer: without_format(&answer.unwrap_or_default()).collect(),
            weighs,
        }
    }
}

fn plain(question: &Question, name: Name) -> String {
    without_format(&question.text(name).unwrap_or_default()).collect()
}

/// The questions that are there after a change. They tell whether one that was changed or removed
/// lives on somewhere else.
///
/// Agents move old questions to `history/`, renumber one whose id is taken, and turn a row into a
/// block. None of that loses anything.
struct Survivors<'a> {
    revision: &'a Revision<'a>,
    partners: Partners<'a>,
    by_id: HashSet<(String, Content)>,
    /// Those whose id is new to the file.
    renumbered: HashSet<Content>,
    /// Those of the file, under whichever id.
    contents: HashSet<Content>,
    /// The closed questions of the earlier texts. The agent was asked to put those back.
    earlier: HashSet<(String, Content)>,
    /// The ids that a person has decided during the call, or whose lost answer it restores.
    decided: HashSet<&'a str>,
    lines_before: HashSet<&'a str>,
    /// Every line of the file and of `history/`, trimmed.
    lines: HashSet<&'a str>,
}

impl<'a> Survivors<'a> {
    fn new(revision: &'a Revision<'a>) -> Self {
        let (before, after) = (revision.before, revision.after);
        let text_before = before.document(QUESTIONS).map_or("", |it| it.body());
        let text = after.document(QUESTIONS).map_or("", |it| it.body());
        let mut survivors = Self {
            revision,
            partners: Partners::new(after.question_list()),
            by_id: HashSet::new(),
            renumbered: HashSet::new(),
            contents: HashSet::new(),
            earlier: HashSet::new(),
            decided: decided_by_a_person(revision),
            lines_before: text_before.lines().map(str::trim).collect(),
            lines: text.lines().map(str::trim).collect(),
        };
        for question in after.question_list().with_repeats() {
            survivors.by_id.insert(key(question));
            survivors.contents.insert(Content::new(question));
            if before.question_list().get(question.id).is_none() {
                survivors.renumbered.insert(Content::new(question));
            }
        }
        for text in revision.history {
            let questions = Questions::parse(text);
            let copies = questions.question_list(None).with_repeats();
            survivors.by_id.extend(copies.map(key));
            survivors.lines.extend(text.lines().map(str::trim));
        }
        for earlier in revision.earlier_texts(QUESTIONS) {
            if let Some(file) = Parsed::<Questions>::new(&earlier.document) {
                let questions = file.model.question_list(None).with_repeats();
                let closed = questions.filter(|question| question.outcome().is_some());
                survivors.earlier.extend(closed.map(key));
            }
        }
        survivors
    }

    /// Whether this call does something to `old`, which was out of sight before it. Its mere
    /// absence is the doing of an earlier call.
    fn is_news(&self, old: &Question, is_of_this_turn: bool) -> bool {
        if self.contents.contains(&Content::new(old)) {
            return false;
        }
        let was_only_hidden = lines_of(old).all(|line| self.lines_before.contains(line))
            || self.revision.before.question_list().get(old.id).is_some();
        match self.partners.find(old) {
            Some(new) => new.status().is_some() && (was_only_hidden || is_of_this_turn),
            None => was_only_hidden,
        }
    }

    /// Reports what has become of the `questions` of `document`.
    fn report_losses<'q>(
        &self,
        document: &Arc<Document>,
        questions: impl Iterator<Item = &'q Question<'q>>,
        findings: &mut Vec<Finding>,
    ) {
        let removed_at = LazyCell::new(|| self.revision.place_of_removal(document));
        for old in questions {
            let new = self.partners.find(old);
            // With no valid status, it may have been no question at all.
            let (Some(status), Some(kind)) = (old.status(), change_to(old, new)) else {
                continue;
            };
            if self.loses_nothing(old, new, kind) {
                continue;
            }
            let at = match kind.place().zip(self.revision.after.questions()) {
                Some((place, after)) => after.at(place),
                None => removed_at.clone(),
            };
            let finding = loss(old.id, status, kind, at).about(Subject::Id(old.id.into()));
            findings.push(finding.with_related(document.at(old_text(old, kind)), "as it was"));
        }
    }

    fn loses_nothing(&self, old: &Question, new: Option<&Question>, kind: ChangeKind) -> bool {
        if self.decided.contains(old.id) || self.renumbered.contains(&Content::new(old)) {
            return true;
        }
        let Some(new) = new else {
            // A stray fence may hide it, which has a finding of its own.
            let has_lines = lines_of(old).all(|line| self.lines.contains(line));
            return has_lines || self.by_id.contains(&key(old));
        };
        match kind {
            // A copy under `history/` keeps a decision, but does not stop the agent.
            ChangeKind::LoweredGate { .. } => false,
            // It is far likelier that a person went on typing while the command ran.
            ChangeKind::TypedAnswer { .. }
                if self.revision.tool == Tool::Command && new.typed_answer().is_some() =>
            {
                true
            }
            _ => {
                self.by_id.contains(&key(old))
                    || self.earlier.contains(&key(new))
                    || is_only_untangled(old, new)
            }
        }
    }
}

/// Whether a value of `old` had run into the next heading or field, and has only been parted from
/// it. It seemed to go on, as in `Seven days.## q-2`, and now ends where the other began.
fn is_only_untangled(old: &Question, new: &Question) -> bool {
    let new_text = String::from_iter(new.extents().flat_map(without_format));
    let is_next_field = |rest: &str| {
        let key = rest.split_once(':').and_then(|(key, _)| Name::parse(key));
        key.is_some() && new_text.contains(rest)
    };
    let is_next_heading =
        |rest: &str| old.merged_at().is_some() && rest.starts_with(['#', '|', '\u{feff}']);
    let mut is_cut = false;
    for name in [Name::Question, Name::Answer] {
        let (old, new) = (plain(old, name), plain(new, name));
        match old.strip_prefix(&new) {
            _ if old.is_empty() => {}
            Some("") => {}
            Some(rest) if is_next_heading(rest) || is_next_field(rest) => is_cut = true,
            _ => return false,
        }
    }
    let keeps_mark = old.human_mark().is_none() || new.human_mark().is_some();
    is_cut && keeps_mark && old.status() == new.status()
}

fn key(question: &Question) -> (String, Content) {
    (question.id.into(), Content::new(question))
}

fn lines_of<'a>(question: &Question<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let lines = question.extents().flat_map(str::lines).map(str::trim);
    lines.filter(|line| !line.is_empty())
}

/// The ids whose present outcome the journal vouches for, though it did not before the call.
pub(super) fn decided_by_a_person<'a>(revision: &Revision<'a>) -> HashSet<&'a str> {
    let mut ids = HashSet::new();
    if revision.tool == Tool::Command {
        let added = revision
            .after
            .journal
            .entries_not_in(&revision.before.journal);
        ids.extend(added.iter().map(|entry| entry.id.as_str()));
    }
    for lost in revision.before.lost_answers() {
        let question = revision.after.question_list().get(lost.question.id);
        if question.is_some_and(|question| lost.entry.is_recorded_in(question)) {
            ids.insert(lost.question.id);
        }
    }
    ids
}

fn loss(id: &str, status: Status, kind: ChangeKind, at: Location) -> Finding {
    let (id, effect) = (excerpt(id), kind.describe());
    if status == Status::Open {
        let problem = format!("{id} is open, and this call {effect}");
        let help = match kind {
            ChangeKind::TypedAnswer { .. } => {
                "keep that text as it was: a person typed it, and will record it"
            }
            _ => "keep it as it was for a person to decide; if it no longer applies, tell them so",
        };
        return Finding::new(&REMOVED_QUESTION, at, problem, help);
    }
    let problem = format!(
        "{id} is already {}, and this call {effect}",
        status.as_str()
    );
    let help = match kind {
        ChangeKind::Removed => "keep it, or first copy its block to a file under history/".into(),
        _ => format!(
            "keep it as it was; to ask it anew, raise a new question with `supersedes: {id}`"
        ),
    };
    Finding::new(&EDITED_HISTORY, at, problem, help)
}

/// What the agent needs in order to undo the change: the answer, or else the whole question.
fn old_text<'a>(question: &Question<'a>, kind: ChangeKind) -> &'a str {
    if matches!(kind, ChangeKind::Answer { .. })
        && let Some(answer) = question.block.as_ref().and_then(|it| it.get(Name::Answer))
        && !answer.full_value.is_empty()
    {
        return answer.full_value;
    }
    question.extents().next().unwrap_or(question.id)
}
