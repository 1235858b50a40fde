//! `devrites/question`: all that a prompt shows. This reads the disk, and must run in the background.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::command::Buffers;
use crate::disk;
use crate::lsp::ext::QuestionResult;
use crate::model::State;
use crate::model::questions::{Name, Questions, Status};
use crate::project::status::OptionStatus;
use crate::resolve::Texts;

pub fn question(folder: &Path, id: &str, buffers: &Buffers) -> Option<QuestionResult> {
    let workspace = disk::load_cursor_files(folder);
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
    let question = list.get(id)?;
    let lost_answers = workspace.journal.lost_answers(list);
    let lost = lost_answers.iter().find(|lost| lost.question.id == id);

    let wording = question.text(Name::Question);
    // Clients store drafts under this key, so it must stay the same from one release to the next.
    let identity = (
        folder.to_string_lossy(),
        id,
        &wording,
        question.text(Name::RaisedAt),
    );
    let draft_key = hex(&Sha256::digest(serde_json::to_vec(&identity).ok()?)[..16]);
    Some(QuestionResult {
        id: id.into(),
        question: wording,
        options: OptionStatus::list(question),
        status: question.status().map(Status::as_str),
        typed_answer: question.typed_answer_with_lines(),
        answer: question.outcome().and(question.answer_with_lines()),
        superseded_by: list.successors().get(id).map(|it| it.id.into()),
        earlier_answer: lost.map(|lost| lost.entry.text.clone()),
        earlier_status: lost.map(|lost| lost.entry.status().as_str()),
        draft_key,
    })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
