//! The decisions that the user may want to change. These functions read the disk, and must run in
//! the background.

use std::cmp::Reverse;
use std::path::Path;

use crate::disk;
use crate::lsp::converter::Converter;
use crate::lsp::ext::Answer;
use crate::lsp::snapshot::RootSnapshot;
use crate::model::questions::Name;
use crate::project::status::OptionStatus;
use crate::workspace::layout::{self, WORK};

const MAX_ANSWERS: usize = 50;

/// The latest answers in all the `roots`, newest first.
pub fn latest(roots: &[RootSnapshot]) -> Vec<Answer> {
    let mut answers = Vec::new();
    for root in roots {
        for folder in disk::workspace_folders(&root.project.shared.root.join(WORK)) {
            answers.extend(in_workspace(&folder, &root.converter));
            answers.sort_by_cached_key(|answer| Reverse(answer.answered_at.clone()));
            answers.truncate(MAX_ANSWERS);
        }
    }
    answers
}

/// The answers in the workspace in `folder`, from the end of the file to its start.
pub fn in_workspace(folder: &Path, converter: &Converter) -> Vec<Answer> {
    let workspace = disk::load_cursor_files(folder);
    let questions = workspace.question_list();
    let successors = questions.successors();
    let uri = converter.uri(folder);
    let root = layout::root_of(folder).and_then(|root| converter.uri(root));
    let mut answers = Vec::new();
    for question in questions.iter() {
        let Some(status) = question.outcome() else {
            continue;
        };
        if question.id.is_empty() || successors.contains_key(question.id) {
            continue;
        }
        answers.push(Answer {
            uri: uri.clone(),
            root: root.clone(),
            slug: workspace.slug.clone(),
            id: question.id.into(),
            question: question.text(Name::Question),
            status: status.as_str(),
            answer: question.answer_with_lines(),
            answered_at: question.text(Name::AnsweredAt),
            options: OptionStatus::list(question),
        });
    }
    answers.reverse();
    answers
}
