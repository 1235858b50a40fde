//! Why a request is turned down. In each case nothing is written.

use crate::text::excerpt;

/// A reason that lies in the request or in the two texts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResolveError {
    #[error("the answer is blank; give its text, or drop the question")]
    BlankAnswer,
    #[error("the text has a NUL character, which would make questions.md unreadable")]
    NulInText,
    #[error("the line has no colon; write `ID: answer` or `--drop ID: reason`")]
    NoColon,
    #[error("the schema `{}` in state.md is not one that this tool can write to; correct it, or upgrade", excerpt(.0))]
    InvalidSchema(String),
    #[error("there is no question `{}` in questions.md{}", excerpt(id), suggestion(nearest.as_deref()))]
    UnknownQuestion { id: String, nearest: Option<String> },
    #[error("two questions in questions.md have the id {}; give the newer one the next free id", excerpt(.0))]
    DuplicatedId(String),
    #[error(
        "{} is already {status}, and history is never overwritten; to decide anew, supersede it: \
         add a new question with `supersedes: {0}` and resolve that",
        excerpt(id)
    )]
    Closed { id: String, status: &'static str },
    #[error("{} is not open: its status in questions.md is absent, unknown or contradicted; mend that first", excerpt(.0))]
    InvalidStatus(String),
    #[error("{} is still open, so its pause stays; resolve or drop it instead", excerpt(.0))]
    StillOpen(String),
    #[error("no pause in state.md names {}, so there is nothing to clear", excerpt(.0))]
    NotPaused(String),
    #[error(
        "state.md and questions.md have drifted apart: the status is awaiting_human, \
         but no pause names an open question; run /rite-plan repair"
    )]
    Drift,
    #[error("{0} would grow past the limit of 1 MiB; shorten the text or the file")]
    TooLarge(&'static str),
    #[error(
        "the answer would not read back from questions.md; \
         close a code fence that is left open in it, or give the table an `Answer` column"
    )]
    Unreadable,
    #[error(
        "the answer would change other questions in questions.md; \
         close a code fence that is left open in it, start each question with `## `, or indent its table's rows alike"
    )]
    ChangesOthers,
    #[error("the row of {} has more cells than its header, so its answer is unclear; write `|` in a cell as `\\|`", excerpt(.0))]
    SurplusCells(String),
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map(|id| format!("; did you mean {}?", excerpt(id))).unwrap_or_default()
}
