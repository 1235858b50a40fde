//! `questions.md`: blocks and register rows, joined by id.

mod answer;
mod block;
mod choice;
mod field;
mod field_reader;
mod heading;
mod list;
mod question;
mod register;
mod replacement;
mod scan;
mod tables;
mod unread_fields;
mod vocabulary;

pub use answer::{BatchLine, Outcome};
pub use block::Block;
pub use field::{BlockField, Spelling, value_on_one_line};
pub use list::{QuestionList, Questions, has_question_after_cr};
pub use question::Question;
pub use register::RegisterRow;
pub use replacement::replacement_wording;
pub use vocabulary::{Gate, Name, Status, is_placeholder};
