//! What an agent has decided without a person, for that person to go through.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use serde::Serialize;

use super::context::Reference;
use super::question::{OptionView, QuestionViews};
use crate::model::Phase;
use crate::model::agreements::Subject;
use crate::model::artifact::{ASSUMPTIONS, DECISIONS};
use crate::model::questions::{Gate, Name, Question};
use crate::model::records::Record;
use crate::workspace::{BuiltSlices, Links, Location, Workspace, layout};

/// The riskiest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DecisionKind {
    /// A question that was closed without the mark of a person.
    Picked,
    /// An open question on whose recommendation the agent has built.
    Assumed,
    Assumption,
    Decision,
}

/// One thing that was decided without a person, as it stands in the files.
pub struct Decision<'a> {
    pub kind: DecisionKind,
    pub id: &'a str,
    /// The answer, or the entry.
    pub text: Cow<'a, str>,
    pub wording: Option<String>,
    pub source: Source<'a>,
    /// Its lines.
    pub at: Location,
    /// Whether a person has agreed to it, or has put something else in its place.
    pub is_settled: bool,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Question(&'a Question<'a>),
    Record(&'a Record<'a>),
}

impl<'a> Decision<'a> {
    /// All those of `workspace`, settled or not, in the order of its files. What is done or archived
    /// has none, since it is too late to change it.
    pub fn list(workspace: &'a Workspace) -> Vec<Self> {
        let mut decisions = Vec::new();
        let is_live = workspace.state().is_some() && workspace.unreadable.is_none();
        if !is_live
            || workspace.phase() == Some(Phase::Done)
            || layout::is_archived(&workspace.folder)
        {
            return decisions;
        }
        Self::add_questions(workspace, &mut decisions);
        Self::add_records(workspace, &mut decisions);
        for decision in &mut decisions {
            decision.is_settled |= workspace.journal.agreements.is_agreed(decision.subject());
        }
        decisions
    }

    /// Those that are still to be reviewed.
    pub fn unreviewed(workspace: &'a Workspace) -> Vec<Self> {
        let mut decisions = Self::list(workspace);
        decisions.retain(|decision| !decision.is_settled);
        decisions
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject {
            id: self.id,
            question: self.wording.as_deref(),
            text: &self.text,
        }
    }

    /// The same in every copy of its workspace.
    pub fn key(&self) -> DecisionKey {
        let mut hasher = DefaultHasher::new();
        (self.id, &self.wording, &self.text).hash(&mut hasher);
        DecisionKey(hasher.finish())
    }

    fn add_questions(workspace: &'a Workspace, decisions: &mut Vec<Self>) {
        let Some(file) = workspace.questions() else {
            return;
        };
        let questions = workspace.question_list();
        let successors = questions.successors();
        let built = BuiltSlices::new(workspace);
        let earlier_answers = workspace.earlier_answers();
        // A row of a table has no place for the mark, so only the journal has it.
        let by_a_person = workspace.journal.answered_ids(questions);
        for question in questions.iter() {
            // A damaged question has a finding, and a lost answer an item in the inbox.
            let is_sound = !question.id.is_empty()
                && question.repeats.is_empty()
                && question.merged_at().is_none()
                && !earlier_answers.contains_key(question.id);
            if !is_sound || question.is_answered_by_human() || by_a_person.contains(question.id) {
                continue;
            }
            let (kind, text) = if question.outcome().is_some() {
                (
                    DecisionKind::Picked,
                    question.answer_with_lines().unwrap_or_default(),
                )
            } else if question.is_open()
                && let Some(recommendation) = built.assumed_answer(question)
            {
                (DecisionKind::Assumed, recommendation)
            } else {
                continue;
            };
            decisions.push(Self {
                kind,
                id: question.id,
                text: text.into(),
                wording: question.text(Name::Question),
                source: Source::Question(question),
                at: file.at(question.extents().next().unwrap_or(question.anchor())),
                is_settled: successors.contains_key(question.id),
            });
        }
    }

    fn add_records(workspace: &'a Workspace, decisions: &mut Vec<Self>) {
        let questions = workspace.question_list().iter();
        let replaced: HashSet<String> = questions
            .filter_map(|question| Some(question.replaced_record()?.0))
            .collect();
        for (name, kind) in [
            (ASSUMPTIONS, DecisionKind::Assumption),
            (DECISIONS, DecisionKind::Decision),
        ] {
            let Some(document) = workspace.document(name) else {
                continue;
            };
            for record in document.records() {
                // Such a decision only repeats an answer, which is reviewed as that.
                if record.is_retired() || (name == DECISIONS && record.cites_a_question()) {
                    continue;
                }
                decisions.push(Self {
                    kind,
                    id: &record.id,
                    text: Cow::Borrowed(&record.text),
                    wording: None,
                    source: Source::Record(record),
                    at: document.at(record.extent),
                    is_settled: replaced.contains(&record.id),
                });
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecisionKey(u64);

/// A [`Decision`] with all that is shown of it, in the public JSON shape of `review`. It outlives
/// the files that it was read from.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewItem {
    pub project: String,
    pub slug: String,
    pub kind: DecisionKind,
    pub id: String,
    /// What kind it is, in words.
    pub label: &'static str,
    pub text: String,
    pub question: Option<String>,
    pub gate: Option<&'static str>,
    pub options: Vec<OptionView>,
    /// The other fields of an entry, as in `Confidence: low`.
    pub notes: Vec<String>,
    pub path: String,
    pub line: usize,
    pub affects: Vec<Reference>,
    /// The built slices that rest on it, also by way of a criterion.
    pub built_on_it: Vec<String>,
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub key: DecisionKey,
}

impl ReviewItem {
    pub fn list(workspace: &Workspace, decisions: &[Decision]) -> Vec<Self> {
        let mut items = Vec::new();
        if decisions.is_empty() {
            return items;
        }
        let (links, views) = (Links::new(workspace), QuestionViews::new(workspace));
        let project = layout::project_holding(&workspace.folder);
        let folder = layout::relative(&workspace.folder, project);
        let project = project.display().to_string();
        for decision in decisions {
            let mut slices = links.slices_resting_on(decision.id);
            slices.retain(|slice| slice.is_built() == Some(true));
            let mut item = Self {
                project: project.clone(),
                slug: workspace.slug.clone(),
                kind: decision.kind,
                id: decision.id.into(),
                label: label(decision),
                text: decision.text.to_string(),
                question: decision.wording.clone(),
                gate: None,
                options: Vec::new(),
                notes: Vec::new(),
                path: [&folder, "/", decision.at.document.name()].concat(),
                line: decision.at.line_number(),
                affects: Reference::around(&links, decision.id),
                built_on_it: slices.iter().map(|slice| slice.id.clone()).collect(),
                folder: workspace.folder.clone(),
                key: decision.key(),
            };
            match decision.source {
                Source::Question(question) => {
                    let view = views.view(question);
                    (item.gate, item.options) = (view.gate, view.options);
                }
                Source::Record(record) => item.notes.clone_from(&record.notes),
            }
            items.push(item);
        }
        items
    }

    /// Riskiest first: by kind, then blocking gates, then whatever has most built on it.
    pub fn sort(items: &mut [Self]) {
        items.sort_by_cached_key(|item| {
            let blocks = item.gate.and_then(Gate::parse) >= Some(Gate::Blocking);
            let weight = (blocks, item.built_on_it.len(), item.affects.len());
            (item.kind, std::cmp::Reverse(weight))
        });
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject {
            id: &self.id,
            question: self.question.as_deref(),
            text: &self.text,
        }
    }
}

/// An older DevRites leaves a person's answer unmarked too, so we cannot be sure who gave it.
fn label(decision: &Decision) -> &'static str {
    match (decision.kind, decision.source) {
        (DecisionKind::Picked, Source::Question(question)) if question.is_dropped() => {
            "dropped, and not marked as yours"
        }
        (DecisionKind::Picked, _) => "answered, and not marked as yours",
        (DecisionKind::Assumed, _) => "still open, but already built on",
        (DecisionKind::Assumption, _) => "the agent's assumption",
        (DecisionKind::Decision, _) => "the agent's decision",
    }
}
