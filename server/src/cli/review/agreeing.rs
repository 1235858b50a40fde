//! Agreeing: to what has some ids, to all, or to what is on the screen.

use std::collections::BTreeMap;
use std::path::Path;

use crate::cli::output::{self, CliError, Exit};
use crate::cli::places::Places;
use crate::cli::question_choice::{Purpose, choose_question, point_elsewhere};
use crate::cli::style::{GREEN, PLAIN, paragraph};
use crate::disk::{Deadline, Plan, Transaction};
use crate::model::agreements::AgreementKind;
use crate::model::questions::Status;
use crate::project::agreement::{AgreeError, Choice, record_agreements};
use crate::resolve::Request;
use crate::text::counted;
use crate::views::{DecisionKind, ReviewItem};

/// Each id is tried, whatever becomes of the others. The exit status is that of the first failure.
pub fn agree_to_ids(ids: &[String], slug: Option<&str>) -> Result<Exit, CliError> {
    let places = Places::new();
    let mut failure = None;
    for written in ids {
        let agreed = choose_question(written, slug, Purpose::Agree).and_then(|(choice, id)| {
            agree(&choice.folder, Choice::Id(id)).map_err(|it| point_elsewhere(it, &choice, id))?;
            Ok(places.name_with_id(&choice.folder, id))
        });
        match agreed {
            Ok(name) => output::print(&paragraph(GREEN, "", &format!("Agreed to {name}.")))?,
            Err(error) => failure = failure.or(Some(error.report())),
        }
    }
    Ok(failure.unwrap_or(Exit::Success))
}

/// To agree to an open question is to answer it, which nobody should do unseen. So those stay.
pub fn agree_to_all(items: &[ReviewItem]) -> Result<Exit, CliError> {
    let mut by_folder: BTreeMap<&Path, Vec<Choice>> = BTreeMap::new();
    let mut open_count = 0;
    for item in items {
        if item.kind == DecisionKind::Assumed {
            open_count += 1;
        } else {
            let choices = by_folder.entry(&item.folder).or_default();
            choices.push(Choice::Shown(item.subject()));
        }
    }
    let mut failure = None;
    let mut agreed_count = 0;
    for (folder, choices) in by_folder {
        let outcomes = record_agreements(folder, &choices, AgreementKind::Agreed);
        for outcome in outcomes.unwrap_or_else(|error| vec![Err(error.into())]) {
            match outcome {
                Ok(()) => agreed_count += 1,
                Err(error) => failure = failure.or(Some(CliError::from(error).report())),
            }
        }
    }
    let mut text = format!("Agreed to {}.", counted(agreed_count, "decision"));
    if open_count > 0 {
        text += &format!(
            "\nLeft: {}, since agreeing would record an answer that you have not seen. Use \
             `devrites-lsp review` for those.",
            counted(open_count, "open question")
        );
    }
    output::print(&paragraph(PLAIN, "", &text))?;
    Ok(failure.unwrap_or(Exit::Success))
}

/// An open question is answered with its recommendation. All else goes into the journal alone.
pub fn agree(folder: &Path, choice: Choice) -> Result<(), CliError> {
    match record_agreements(folder, &[choice], AgreementKind::Agreed)?.remove(0) {
        Err(AgreeError::NeedsAnswer {
            id,
            recommendation,
            wording,
        }) => answer(folder, &id, &recommendation, wording),
        outcome => Ok(outcome?),
    }
}

pub fn withdraw(item: &ReviewItem) -> Result<(), CliError> {
    let choice = Choice::Shown(item.subject());
    Ok(record_agreements(&item.folder, &[choice], AgreementKind::Withdrawn)?.remove(0)?)
}

fn answer(folder: &Path, id: &str, text: &str, wording: Option<String>) -> Result<(), CliError> {
    let request = Request {
        is_human: true,
        is_option: true,
        shown_question: Some(wording.unwrap_or_default()),
        ..Request::close(id, Status::Answered, text)?
    };
    let committed = Transaction::begin(folder, Deadline::from_now())?.commit(|texts| {
        Ok::<_, CliError>(Plan {
            texts: texts.clone(),
            requests: vec![request.clone()],
        })
    })?;
    match committed.resolution.refusal {
        Some(refusal) => Err(refusal.into()),
        None => Ok(()),
    }
}

impl From<AgreeError> for CliError {
    fn from(error: AgreeError) -> Self {
        match error {
            AgreeError::Write(error) => error.into(),
            AgreeError::Unknown { .. } => Self::new(Exit::NoSuchQuestion, error),
            AgreeError::Reworded(_) | AgreeError::NeedsAnswer { .. } => {
                Self::new(Exit::Failure, error)
            }
        }
    }
}
