//! Telling a typed answer from other unsaved edits.

use super::edit_lines;
use crate::model::State;
use crate::model::questions::{Name, Questions};
use crate::text::{Edit, Span, same_content};

/// Whether two versions of `questions.md` are the same but for the answer of question `id`.
pub fn differs_only_in_typed_answer(edited: &str, base: &str, id: &str) -> bool {
    // Any block is a question once a pause names it.
    let pause = format!("qid: {id}");
    let state = State::parse(&pause);
    same_content(&without_answer(edited, &state, id), &without_answer(base, &state, id))
}

fn without_answer(text: &str, state: &State, id: &str) -> String {
    edit_lines(text, |text| {
        let questions = Questions::parse(text);
        let Some(question) = questions.roster(Some(state)).get(id) else { return Vec::new() };
        let field = question.block.as_ref().and_then(|block| block.get(Name::Answer));
        let lines = field.map(|field| Span::of(field.first.whole, text).to(Span::of(field.last.whole, text)));
        let cell = question.row.as_ref().and_then(|row| row.cells.get(row.column(Name::Answer)?));
        lines.into_iter().chain(cell.map(|cell| Span::of(cell, text))).map(Edit::delete).collect()
    })
}
