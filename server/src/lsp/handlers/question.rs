//! `devrites/question` and `devrites/answers`: what a prompt shows, and the decisions that the user may
//! want to change. These functions read the disk, and must run in the background.

use std::cmp::Reverse;
use std::path::Path;

use jiff::Timestamp;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::command::Buffers;
use super::search::WORKSPACES_PER_BATCH;
use crate::disk;
use crate::lsp::ext::{Answer, AnswersResult, QuestionResult};
use crate::lsp::snapshot::RootSnapshot;
use crate::model::State;
use crate::model::questions::Questions;
use crate::resolve::Texts;
use crate::views::{QuestionView, QuestionViews, Reference};
use crate::workspace::Links;
use crate::workspace::layout::WORK;

const MAX_ANSWERS: usize = 50;

pub fn question(folder: &Path, id: &str, buffers: &Buffers) -> Option<QuestionResult> {
    let workspace = disk::load_for_context(folder);
    let on_disk = Texts::saved_in(&workspace);
    // The command will ask about edits that cannot be merged. Until then the disk counts, unless the
    // question is one that the user has only just written.
    let texts = match buffers.merged(&on_disk, &[]) {
        Ok((merged, _)) => merged,
        Err(_) if on_disk.read(id, |_| ()).is_ok() => on_disk,
        Err(_) => buffers.laid_over(on_disk),
    };
    let state = State::parse(&texts.state);
    let questions = Questions::parse(&texts.questions);
    let list = questions.question_list(Some(&state));
    let lost_answers = workspace.journal.lost_answers(list);
    let view = match list.get(id) {
        Some(question) => QuestionViews::of_list(list, &lost_answers).view(question),
        None => QuestionView::of_record(workspace.record(id)?),
    };

    // Clients store drafts under this key, so it must stay the same from one release to the next.
    let identity = (
        folder.to_string_lossy(),
        id,
        &view.question,
        &view.raised_at,
    );
    let draft_key = hex(&Sha256::digest(serde_json::to_vec(&identity).ok()?)[..16]);
    Some(QuestionResult {
        view,
        draft_key,
        is_entry: list.get(id).is_none(),
        context: Reference::around(&Links::new(&workspace), id),
    })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The latest answers in all the `roots`, newest first.
pub fn latest_answers(roots: &[RootSnapshot]) -> AnswersResult {
    let mut answers = Vec::new();
    for root in roots {
        let folders = disk::workspace_folders(&root.project.shared.root.join(WORK));
        for batch in folders.chunks(WORKSPACES_PER_BATCH) {
            answers.par_extend(batch.par_iter().flat_map_iter(|it| answers_in(root, it)));
            answers.sort_by_key(|(time, _)| Reverse(*time));
            answers.truncate(MAX_ANSWERS);
        }
    }
    let answers = answers.into_iter().map(|(_, answer)| answer).collect();
    AnswersResult { answers }
}

/// The answers of the workspace in `folder` with their times, from the end of the file to its start.
fn answers_in(root: &RootSnapshot, folder: &Path) -> Vec<(Option<Timestamp>, Answer)> {
    let workspace = disk::load_cursor_files(folder);
    let views = QuestionViews::new(&workspace);
    let uri = root.converter.uri(folder);
    let root_uri = root.converter.uri(&root.project.shared.root);
    let mut answers = Vec::new();
    for question in workspace.question_list().iter() {
        if question.outcome().is_none() || question.id.is_empty() {
            continue;
        }
        let view = views.view(question);
        if view.superseded_by.is_none() {
            let time = view.answered_time();
            let answer = Answer {
                uri: uri.clone(),
                root: root_uri.clone(),
                slug: workspace.slug.clone(),
                view,
            };
            answers.push((time, answer));
        }
    }
    answers.reverse();
    answers
}
