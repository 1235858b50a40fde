//! The lines of a batch file that `resolve --batch` would refuse.

use std::collections::HashMap;

use super::catalog::INVALID_BATCH_LINE;
use super::finding::did_you_mean;
use super::{Finding, MAX_SUGGESTIONS};
use crate::model::BatchLine;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{Name, Outcome, Status};
use crate::text::excerpt;
use crate::workspace::{Document, Model, Workspace};

/// How a question was closed, and where that stands. Read once, however many lines name the question.
type Record<'a> = (Status, Option<String>, &'a str);

pub(super) fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    for document in workspace.documents() {
        if let Model::Batch(lines) = document.model() {
            check_file(workspace, document, lines, findings);
        }
    }
}

fn check_file(
    workspace: &Workspace,
    document: &std::sync::Arc<Document>,
    lines: &[BatchLine],
    findings: &mut Vec<Finding>,
) {
    let (file, question_list) = (workspace.questions(), workspace.question_list());
    let is_unreadable = file.is_none() && workspace.files.contains_key(QUESTIONS);
    let mut earlier: HashMap<&str, (Outcome, &str)> = HashMap::new();
    let mut records: HashMap<&str, Option<Record>> = HashMap::new();
    let mut suggestions = 0..MAX_SUGGESTIONS;
    for line in lines {
        let invalid = |problem: String, help: &str| {
            Finding::new(&INVALID_BATCH_LINE, document.at(line.line), problem, help)
        };
        let id = excerpt(line.id);
        let Some(text) = line.text else {
            findings.push(invalid(
                "this line has no colon".into(),
                "write `ID: answer` or `--drop ID: reason`",
            ));
            continue;
        };
        let Some(outcome) = Outcome::new(line.outcome, text) else {
            findings.push(invalid(
                format!("the answer to {id} is blank"),
                "write it after the colon",
            ));
            continue;
        };
        let Some(question) = question_list.get(line.id) else {
            let guess = suggestions
                .next()
                .and_then(|_| question_list.nearest(line.id));
            let help = did_you_mean(guess, "use the id of an open question");
            findings.extend(
                (!is_unreadable).then(|| invalid(format!("there is no question `{id}`"), &help)),
            );
            continue;
        };
        let record = records.entry(line.id).or_insert_with(|| {
            let place = question
                .values(Name::Answer)
                .into_iter()
                .flatten()
                .next()
                .unwrap_or(question.anchor());
            Some((question.outcome()?, question.text(Name::Answer), place))
        });
        let is_other = |(status, text, _): &&Record| {
            *status != outcome.status || text.as_ref() != Some(&outcome.text)
        };
        if let Some(&(status, _, recorded)) = record.as_ref().filter(is_other) {
            let problem = format!("{id} is already {} with another outcome", status.as_str());
            let finding = invalid(problem, "remove the line, or supersede the question");
            findings.push(finding.related(file.map(|file| file.at(recorded)), "recorded here"));
        } else if let Some((_, first)) = earlier.get(line.id).filter(|(first, _)| *first != outcome)
        {
            let finding = invalid(
                format!("an earlier line already closes {id}"),
                "keep one of the two",
            );
            findings.push(finding.related(document.at(first), "closed here"));
        } else {
            earlier.entry(line.id).or_insert((outcome, line.line));
        }
    }
}
