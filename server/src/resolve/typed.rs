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
        let mut edits = Vec::new();
        if let Some(block) = &question.block
            && let Some(field) = block.get(Name::Answer)
        {
            let first = Span::locate(field.first.whole, text);
            edits.push(Edit::delete(first.to(Span::locate(field.last.whole, text))));
        }
        let Some(row) = &question.row else {
            return edits;
        };
        if let Some(column) = row.column(Name::Answer)
            && let Some(cell) = row.cells.get(column)
        {
            edits.push(Edit::delete(Span::locate(cell, text)));
        }
        // A row with no cell for the answer gets a block to type it in.
        if let Some(block) = &question.block
            && block.heading.text.strip_prefix("## ") == Some(id)
        {
            edits.push(Edit::delete(Span::locate(block.heading.whole, text)));
        }
        edits
    })
}
