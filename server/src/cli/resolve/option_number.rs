//! An answer that is only an option's number. From a person, `2` mostly means the second option,
//! but it may be the answer to "How many?".

use crate::cli::output::{CliError, Exit};
use crate::cli::prompts::{can_prompt, is_person_at_terminal};
use crate::cli::prompts::{cancelled, select};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::disk::{self, Deadline};
use crate::model::questions::{Name, Question, Status};
use crate::resolve::Request;
use crate::text::excerpt;

/// Asks a person about each of the `requests` that may mean an option, and makes it what they meant.
pub fn clarify_all(choice: &mut WorkspaceChoice, requests: &mut [Request]) -> Result<(), CliError> {
    if clarify_or_back_out(choice, requests)? {
        Ok(())
    } else {
        Err(cancelled())
    }
}

/// Like [`clarify_all`], but false if the user presses Escape.
pub fn clarify_or_back_out(
    choice: &mut WorkspaceChoice,
    requests: &mut [Request],
) -> Result<bool, CliError> {
    if !is_person_at_terminal() || requests.iter().all(|it| bare_number(it).is_none()) {
        return Ok(true);
    }
    let texts = disk::read_settled_texts(&choice.folder, choice.deadline)?;
    for request in requests {
        let Some(number) = bare_number(request) else {
            continue;
        };
        // An unknown question is for the resolve to refuse, in its turn.
        let id = request.id.clone();
        if let Ok(result) = texts.read(&id, |question| clarify(question, number, request))
            && !result?
        {
            return Ok(false);
        }
    }
    choice.deadline = Deadline::from_now();
    Ok(true)
}

/// The number in an answer such as `2`, `2.` or `2)`.
fn bare_number(request: &Request) -> Option<usize> {
    let outcome = request.outcome.as_ref()?;
    if outcome.status != Status::Answered || request.is_option {
        return None;
    }
    let digits = outcome
        .text
        .strip_suffix(['.', ')'])
        .unwrap_or(&outcome.text);
    if digits.starts_with('+') {
        return None;
    }
    digits.parse().ok()
}

fn clarify(question: &Question, number: usize, request: &mut Request) -> Result<bool, CliError> {
    let text = request.outcome.as_ref().map_or("", |it| it.text.as_str());
    let items = question.option_items();
    let Some(item) = items.iter().find(|item| item.number == number) else {
        return Ok(true);
    };
    // An item such as "Something else" has a number too, but is no answer.
    let choices = question.listed_choices();
    let option = choices.iter().find(|it| it.number == Some(number));
    let is_bound_to_fail = question.is_open() == request.supersedes && !request.may_repeat;
    if option.is_some_and(|it| it.text == text) || is_bound_to_fail {
        return Ok(true);
    }
    let id = excerpt(question.id);
    if !can_prompt() {
        let message = format!(
            "`{text}` may mean option {number} of {id}, and there is no terminal to ask on; give \
             `--option {number}` for that option, or `-- {number}` for the text"
        );
        return Err(CliError::new(Exit::BadRequest, message));
    }
    let first_row = match option {
        Some(option) => format!("Option {number}: {}", option.text),
        None => format!(
            "Cancel, to give your own words for option {number}: {}",
            item.text
        ),
    };
    let rows = [first_row, format!("The text \"{text}\"")];
    let message = format!("What does {text} mean for {id}?");
    match (
        select(&message, &rows, "Enter to choose, Esc to cancel")?,
        option,
    ) {
        (None, _) | (Some(0), None) => return Ok(false),
        (Some(0), Some(option)) => {
            request.outcome = Request::close(question.id, Status::Answered, &option.text)?.outcome;
            request.is_option = true;
            request.is_typed = false;
        }
        _ => {}
    }
    request.shown_question = Some(question.text(Name::Question).unwrap_or_default());
    Ok(true)
}
