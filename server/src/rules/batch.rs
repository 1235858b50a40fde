//! The lines of a batch file that `resolve --batch` would refuse.

use std::collections::HashMap;
use std::sync::Arc;

use super::catalog::INVALID_BATCH_LINE;
use super::context::RuleContext;
use super::finding::{Finding, SuggestionBudget, did_you_mean};
use crate::model::BatchLine;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{Name, Outcome, Question, QuestionList, Questions};
use crate::text::excerpt;
use crate::workspace::{Document, Location, Model, Parsed};

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let mut checker = BatchChecker::new(context);
    for document in context.workspace.documents() {
        if let Model::Batch(lines) = document.model() {
            checker.check_file(document, lines, findings);
        }
    }
}

/// What all batch files of a workspace share, so that the work does not grow with the number of
/// files times the size of `questions.md`.
struct BatchChecker<'a> {
    file: Option<Parsed<'a, Questions<'a>>>,
    questions: QuestionList<'a>,
    has_unreadable_questions: bool,
    recorded_answers: HashMap<&'a str, RecordedAnswer<'a>>,
    suggestions: SuggestionBudget,
}

/// What `questions.md` holds for a closed question.
struct RecordedAnswer<'a> {
    text: Option<String>,
    /// The slice of `questions.md` to point at.
    place: &'a str,
}

impl<'a> RecordedAnswer<'a> {
    fn new(question: &Question<'a>) -> Self {
        let [in_block, in_row] = question.values(Name::Answer);
        Self {
            text: question.text(Name::Answer),
            place: in_block.or(in_row).unwrap_or(question.anchor()),
        }
    }
}

impl<'a> BatchChecker<'a> {
    fn new(context: &RuleContext<'a>) -> Self {
        let workspace = context.workspace;
        let file = workspace.questions();
        Self {
            file,
            questions: workspace.question_list(),
            has_unreadable_questions: file.is_none() && workspace.files.contains_key(QUESTIONS),
            recorded_answers: HashMap::new(),
            suggestions: SuggestionBudget::default(),
        }
    }

    fn check_file(
        &mut self,
        document: &Arc<Document>,
        lines: &[BatchLine],
        findings: &mut Vec<Finding>,
    ) {
        // For each id, the first line of this file that closes it, and how.
        let mut first_lines: HashMap<&str, (&str, Outcome)> = HashMap::new();
        for line in lines {
            let at = document.at(line.line);
            let Some(text) = line.text else {
                let help = "write `ID: answer` or `--drop ID: reason`";
                findings.push(invalid_line(at, "this line has no colon", help));
                continue;
            };
            let Some(outcome) = Outcome::new(line.outcome, text) else {
                let problem = format!("the answer to {} is blank", excerpt(line.id));
                findings.push(invalid_line(at, &problem, "write it after the colon"));
                continue;
            };
            let Some(question) = self.questions.get(line.id) else {
                if !self.has_unreadable_questions {
                    findings.push(self.unknown_question(at, line.id));
                }
                continue;
            };
            if let Some(finding) = self.closed_differently(&at, question, &outcome) {
                findings.push(finding);
                continue;
            }
            let Some((first_line, first_outcome)) = first_lines.get(line.id) else {
                first_lines.insert(line.id, (line.line, outcome));
                continue;
            };
            if *first_outcome != outcome {
                let problem = format!("an earlier line already closes {}", excerpt(line.id));
                let finding = invalid_line(at, &problem, "keep one of the two");
                findings.push(finding.with_related(document.at(first_line), "closed here"));
            }
        }
    }

    fn unknown_question(&mut self, at: Location, id: &str) -> Finding {
        let suggestion = self.suggestions.suggest(|| self.questions.nearest(id));
        let problem = format!("there is no question `{}`", excerpt(id));
        let help = did_you_mean(suggestion, "use the id of an open question");
        invalid_line(at, &problem, &help)
    }

    /// A line that repeats the recorded outcome is fine: a batch may be applied twice.
    fn closed_differently(
        &mut self,
        at: &Location,
        question: &Question<'a>,
        outcome: &Outcome,
    ) -> Option<Finding> {
        let status = question.outcome()?;
        let recorded = self
            .recorded_answers
            .entry(question.id)
            .or_insert_with(|| RecordedAnswer::new(question));
        if status == outcome.status && recorded.text.as_ref() == Some(&outcome.text) {
            return None;
        }
        let id = excerpt(question.id);
        let problem = format!("{id} is already {} with another outcome", status.as_str());
        let help = "remove the line, or supersede the question";
        let recorded_at = self.file.map(|file| file.at(recorded.place));
        Some(invalid_line(at.clone(), &problem, help).with_related(recorded_at, "recorded here"))
    }
}

fn invalid_line(at: Location, problem: &str, help: &str) -> Finding {
    Finding::new(&INVALID_BATCH_LINE, at, problem, help)
}
