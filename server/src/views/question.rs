//! A question as it is shown. The commands and `devrites/question` give all of a [`QuestionView`];
//! the server's status and inbox give only a [`QuestionBrief`].

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::model::journal::{JournalEntry, LostAnswer};
use crate::model::questions::{Gate, Name, Question, QuestionList, Status};
use crate::model::records::Record;
use crate::model::time;
use crate::text::one_line;
use crate::workspace::Workspace;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct QuestionView {
    pub id: String,
    pub gate: Option<&'static str>,
    pub question: Option<String>,
    /// The recommended one comes first.
    pub options: Vec<OptionView>,
    pub proposed: Option<String>,
    pub raised_at: Option<String>,
    /// A person's answer that the file has lost.
    pub earlier_answer: Option<String>,
    /// Whether that was an answer or a drop.
    pub earlier_status: Option<&'static str>,
    pub slice: Option<String>,
    pub impact: Option<String>,
    pub status: Option<&'static str>,
    pub answer: Option<String>,
    pub answered_at: Option<String>,
    pub answered_by: Option<String>,
    /// What is typed into an open question, and not yet recorded.
    pub typed_answer: Option<String>,
    pub supersedes: Option<String>,
    pub superseded_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OptionView {
    pub text: String,
    pub recommended: bool,
    pub rationale: Option<String>,
    /// None for a proposal that is not among the listed options.
    pub number: Option<usize>,
}

/// As much of a [`QuestionView`] as a list shows. A status may have thousands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QuestionBrief {
    pub id: String,
    pub gate: Option<&'static str>,
    pub question: Option<String>,
    pub raised_at: Option<String>,
    pub earlier_answer: Option<String>,
    pub earlier_status: Option<&'static str>,
}

impl QuestionView {
    /// A decision or an assumption, as the prompt for its replacement shows it.
    pub fn of_record(record: &Record) -> Self {
        Self {
            id: record.id.clone(),
            question: Some(one_line(&record.text)),
            ..Self::default()
        }
    }

    pub fn brief(&self) -> QuestionBrief {
        QuestionBrief {
            id: self.id.clone(),
            gate: self.gate,
            question: self.question.clone(),
            raised_at: self.raised_at.clone(),
            earlier_answer: self.earlier_answer.clone(),
            earlier_status: self.earlier_status,
        }
    }

    pub fn raised_time(&self) -> Option<Timestamp> {
        time::parse(self.raised_at.as_deref()?)
    }

    pub fn answered_time(&self) -> Option<Timestamp> {
        let (time, _remark) = time::split(self.answered_at.as_deref()?)?;
        Some(time)
    }
}

/// Makes the views of the questions of one workspace. What they say of each other is looked up
/// once, so that to show all of them takes linear time.
pub struct QuestionViews<'a> {
    list: QuestionList<'a>,
    successors: HashMap<&'a str, &'a Question<'a>>,
    earlier_answers: HashMap<&'a str, &'a JournalEntry>,
}

impl<'a> QuestionViews<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self::of_list(workspace.question_list(), &workspace.lost_answers())
    }

    /// For questions that are not those on disk, as when unsaved edits are merged in.
    pub fn of_list(list: QuestionList<'a>, lost_answers: &[LostAnswer<'a>]) -> Self {
        let mut earlier_answers = HashMap::new();
        for lost in lost_answers {
            earlier_answers.insert(lost.question.id, lost.entry);
        }
        Self {
            list,
            successors: list.successors(),
            earlier_answers,
        }
    }

    pub fn has_lost_answer(&self, question: &Question) -> bool {
        self.earlier_answers.contains_key(question.id)
    }

    pub fn view(&self, question: &'a Question<'a>) -> QuestionView {
        let mut options = Vec::new();
        for choice in question.choices() {
            options.push(OptionView {
                text: choice.text,
                recommended: choice.recommended,
                rationale: choice.rationale,
                number: choice.number,
            });
        }
        let earlier = self.earlier_answers.get(question.id);
        let mut view = QuestionView {
            id: question.id.into(),
            gate: question.gate().map(Gate::as_str),
            question: question.text(Name::Question),
            options,
            proposed: question.text(Name::Proposed),
            raised_at: question.text(Name::RaisedAt),
            earlier_answer: earlier.map(|entry| entry.text.clone()),
            earlier_status: earlier.map(|entry| entry.status().as_str()),
            slice: question.text(Name::Slice),
            impact: question.text(Name::Impact),
            status: question.status().map(Status::as_str),
            answer: None,
            answered_at: None,
            answered_by: None,
            typed_answer: question.typed_answer_with_lines(),
            supersedes: self.list.predecessor_of(question).map(|it| it.id.into()),
            superseded_by: self.successors.get(question.id).map(|it| it.id.into()),
        };
        if !question.is_open() {
            view.answer = question.answer_with_lines();
            view.answered_at = question.text(Name::AnsweredAt);
            view.answered_by = question.answered_by();
        }
        view
    }
}
