//! Why a request is turned down. In each case nothing is written.

use crate::model::questions::QuestionList;
use crate::model::records::file_of_record;
use crate::text::excerpt;

/// A reason that lies in the request or in the two texts. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResolveError {
    #[error("{file} has no entry {}; `devrites-lsp review` lists those that can be changed", excerpt(.id))]
    UnknownRecord { id: String, file: &'static str },
    #[error("{} in {file} has been reworded since it was shown to you; look at it again", excerpt(.id))]
    RewordedRecord { id: String, file: &'static str },
    #[error("the answer is blank; give its text, or drop the question")]
    BlankAnswer,
    #[error("`{0}` is only a placeholder; write your answer in its place")]
    Placeholder(String),
    #[error("the text has a NUL character, which would make questions.md unreadable")]
    NulInText,
    #[error(
        "line {number} of the text, `{}`, would be read as {kind} of questions.md; reword it, or \
         put something before it",
        excerpt(text)
    )]
    LineWithMeaning {
        number: usize,
        text: String,
        kind: &'static str,
    },
    #[error("the line has no colon; write `ID: answer` or `--drop ID: reason`")]
    NoColon,
    #[error("{file} has Git's conflict markers at line {line}; finish the merge, and try again")]
    MergeConflict { file: &'static str, line: usize },
    #[error(
        "{} has run into another question at line {line} of questions.md, and one answer would go \
         to both; start each with a line of `## ` and its id, and try again",
        excerpt(id)
    )]
    MergedQuestions { id: String, line: usize },
    #[error(
        "the schema `{}` on line {line} of state.md is not one that this tool can write to; \
         correct it, or upgrade",
        excerpt(value)
    )]
    InvalidSchema { value: String, line: usize },
    #[error(
        "there is no question `{}` in questions.md{}",
        excerpt(id),
        suggestion(id, nearest.as_deref())
    )]
    UnknownQuestion { id: String, nearest: Option<String> },
    #[error(
        "two questions in questions.md have the id {}; give the one on line {line} the next free \
         id",
        excerpt(id)
    )]
    DuplicatedId { id: String, line: usize },
    #[error(
        "{} is already {status} (questions.md, line {line}), and history is never overwritten; to \
         change the answer, use `resolve --supersede`, which adds a question with \
         `supersedes: {0}` and answers that",
        excerpt(id)
    )]
    Closed {
        id: String,
        status: &'static str,
        line: usize,
    },
    #[error(
        "{} is not open: its status is absent, unknown or contradicted (questions.md, line \
         {line}); mend that first",
        excerpt(id)
    )]
    InvalidStatus { id: String, line: usize },
    #[error(
        "{} has been reworded since it was shown, and line {line} of questions.md now asks: \
         \"{}\"; read it, and answer again",
        excerpt(id),
        excerpt(question)
    )]
    Reworded {
        id: String,
        question: String,
        line: usize,
    },
    #[error(
        "{} no longer offers the option \"{}\"; read it, and answer again",
        excerpt(id),
        excerpt(option)
    )]
    WithdrawnOption { id: String, option: String },
    #[error(
        "{} has one answer typed in its block and another in its row; keep one, and try again",
        excerpt(.0)
    )]
    TwoTypedAnswers(String),
    #[error(
        "it is unclear whether line {line} of questions.md belongs to the answer typed above it; \
         indent it if it does, or else end the answer with a full stop and a blank line, \
         and try again"
    )]
    UnclearEnd { line: usize },
    #[error("{} is still open, so there is nothing to supersede; resolve it", excerpt(.0))]
    NothingToSupersede(String),
    #[error(
        "{} is already superseded by {} (questions.md, line {line}); to change the answer, supersede that one",
        excerpt(id),
        excerpt(successor)
    )]
    Superseded {
        id: String,
        successor: String,
        line: usize,
    },
    #[error("{} is still open, so its pause stays; resolve or drop it instead", excerpt(.0))]
    StillOpen(String),
    #[error(
        "the journal shows no lost answer to {}, so there is nothing to record again",
        excerpt(.0)
    )]
    NothingLost(String),
    #[error("no pause in state.md names {}, so there is nothing to clear", excerpt(.0))]
    NotPaused(String),
    #[error(
        "state.md and questions.md have drifted apart: the status on line {line} of state.md is \
         awaiting_human, but no pause names an open question; run /rite-plan repair, or if a pause \
         names a closed one, `devrites-lsp resolve --clear-pause` with its id"
    )]
    Drift { line: usize },
    #[error(
        "the engine takes line {line} of state.md for the status, but it is {kind}, which \
         `running` would overwrite; reword it, or move the cursor above it"
    )]
    NotAStatus { line: usize, kind: &'static str },
    #[error("{0} would grow past the limit of 1 MiB; shorten the text or the file")]
    TooLarge(&'static str),
    #[error(
        "the answer could not be stored readably in the question on line {line} of questions.md; \
         close a code fence that is left open in it, or give the table an `Answer` column"
    )]
    Unreadable { line: usize },
    #[error(
        "the answer would change other questions below line {line} of questions.md; close a code \
         fence that is left open in it, start each question with `## `, or indent its table's rows \
         alike"
    )]
    ChangesOthers { line: usize },
    #[error(
        "the row of {} on line {line} of questions.md has more cells than its header, so its \
         answer is unclear; write `|` in a cell as `\\|`",
        excerpt(id)
    )]
    SurplusCells { id: String, line: usize },
    #[error(
        "this would lose line {line} of {file}, `{}`; put what does not belong there on a line of \
         its own, after a blank one, and try again",
        excerpt(text)
    )]
    WouldLoseText {
        file: &'static str,
        line: usize,
        text: String,
    },
}

impl ResolveError {
    /// For an `id` that none of the `questions` has.
    pub fn unknown_question(id: &str, questions: QuestionList) -> Self {
        Self::UnknownQuestion {
            id: id.into(),
            nearest: questions.nearest(id).map(String::from),
        }
    }
}

fn suggestion(id: &str, nearest: Option<&str>) -> String {
    if file_of_record(id).is_some() {
        return "; to change a decision or an assumption, use `resolve --supersede ID ANSWER`"
            .into();
    }
    match nearest {
        Some(id) => format!("; did you mean {}?", excerpt(id)),
        None => "; `devrites-lsp inbox` lists the open ones".into(),
    }
}
