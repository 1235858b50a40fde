//! Naming a question in a message.

use std::borrow::Cow;

use crate::model::questions::Question;
use crate::text::excerpt;

/// The question's id, or "this row" for a row that has none.
pub(super) fn display_name<'a>(question: &Question<'a>) -> Cow<'a, str> {
    if question.id.is_empty() {
        Cow::Borrowed("this row")
    } else {
        excerpt(question.id)
    }
}
