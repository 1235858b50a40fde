//! The exit status for each way in which a resolve can fail.

use crate::cli::output::{CliError, Exit};
use crate::disk::WriteError;
use crate::model::artifact::QUESTIONS;
use crate::resolve::ResolveError;

impl From<ResolveError> for CliError {
    fn from(error: ResolveError) -> Self {
        let exit = match error {
            ResolveError::MergeConflict { .. }
            | ResolveError::MergedQuestions { .. }
            | ResolveError::NotAStatus { .. }
            | ResolveError::Reworded { .. }
            | ResolveError::WithdrawnOption { .. }
            | ResolveError::TwoTypedAnswers(_)
            | ResolveError::UnclearEnd { .. }
            | ResolveError::TooLarge(_)
            | ResolveError::Unreadable { .. }
            | ResolveError::ChangesOthers { .. }
            | ResolveError::SurplusCells { .. }
            | ResolveError::WouldLoseText { .. } => Exit::Failure,
            ResolveError::UnknownQuestion { .. } | ResolveError::InvalidSchema { .. } => {
                Exit::NoSuchQuestion
            }
            ResolveError::Closed { .. }
            | ResolveError::NothingToSupersede(_)
            | ResolveError::Superseded { .. }
            | ResolveError::DuplicatedId { .. }
            | ResolveError::InvalidStatus { .. } => Exit::NotOpen,
            ResolveError::BlankAnswer
            | ResolveError::Placeholder(_)
            | ResolveError::NulInText
            | ResolveError::LineWithMeaning { .. }
            | ResolveError::NoColon
            | ResolveError::NothingLost(_)
            | ResolveError::StillOpen(_)
            | ResolveError::NotPaused(_) => Exit::BadRequest,
            ResolveError::Drift { .. } => Exit::Drift,
        };
        Self::new(exit, error)
    }
}

impl From<WriteError> for CliError {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Refused(refusal) => refusal.into(),
            WriteError::NoWorkspace(_) | WriteError::Absent(_) => {
                Self::new(Exit::CannotStart, error)
            }
            WriteError::Empty(ref path) if path.ends_with(QUESTIONS) => {
                Self::new(Exit::NoSuchQuestion, error)
            }
            _ => Self::new(Exit::Failure, error),
        }
    }
}
