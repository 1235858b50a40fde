//! Telling a typed answer from other unsaved edits.

use super::edits::edit_lines;
use crate::model::State;
use crate::model::questions::{Name, Questions};
use crate::text::{Edit, Span, same_content};

/// Whether two versions of `questions.md` are the same but for the answer of question `id`.
pub fn differs_only_in_typed_answer(edited: &str, base: &str, id: &str) -> bool {
    // Any block is a question once a pause names it.
    let pause = format!("qid: {id}");
    let state = State::parse(&pause);
    same_content(
        without_answer(edited, &state, id).trim_end(),
        without_answer(base, &state, id).trim_end(),
    )
}

fn without_answer(text: &str, state: &State, id: &str) -> String {
    edit_lines(text, |text| {
        let questions = Questions::parse(text);
        let Some(question) = questions.question_list(Some(state)).get(id) else {
            return Vec::new();
        };
        let field = question
            .block
            .as_ref()
            .and_then(|block| block.get(Name::Answer));
        let lines = field.map(|field| {
            Span::locate(field.first.whole, text).to(Span::locate(field.last.whole, text))
        });
        let cell = question
            .row
            .as_ref()
            .and_then(|row| row.cells.get(row.column(Name::Answer)?));
        // A row with no cell for the answer gets a block to type it in.
        let heading = question
            .row
            .as_ref()
            .and(question.block.as_ref())
            .map(|block| block.heading);
        let bare_heading = heading
            .filter(|line| line.text.strip_prefix("## ") == Some(id))
            .map(|line| line.whole);
        let parts = cell
            .copied()
            .into_iter()
            .chain(bare_heading)
            .map(|part| Span::locate(part, text));
        lines.into_iter().chain(parts).map(Edit::delete).collect()
    })
}
