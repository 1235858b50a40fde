//! From the form of a `resolve` to its request.

use super::dialog::{Dialog, Ending};
use super::option_number::clarify_all;
use super::recorder::{Recorder, again_request};
use super::text_source::{follows_two_dashes, given_text};
use super::{batch, picker};
use crate::cli::arguments::ResolveOptions;
use crate::cli::output::{CliError, Exit};
use crate::cli::prompts::cancelled;
use crate::cli::prompts::is_interactive;
use crate::cli::question_choice::{Purpose, choose_question, point_elsewhere};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::disk;
use crate::model::questions::{Question, Status};
use crate::model::records::file_of_record;
use crate::resolve::{Request, Texts};
use crate::text::{excerpt, listed};

pub fn run(options: &ResolveOptions) -> Result<Exit, CliError> {
    let recorder = Recorder::new(options);
    if let Some(file) = &options.batch {
        return batch::run(file, recorder);
    }
    let Some(written_id) = &options.id else {
        if !is_interactive() {
            return Err(bad_request(
                "there is no terminal to pick a question on; give its ID and an ANSWER \
                 (`devrites-lsp inbox` lists the questions)",
            ));
        }
        return picker::run(recorder);
    };

    // Bad usage is told before anything else, so a given text is judged first.
    let request = given_request(options)?;
    let purpose = if options.clear_pause {
        Purpose::ClearPause
    } else if options.again {
        Purpose::Restore
    } else if options.supersede {
        Purpose::Supersede
    } else {
        Purpose::Close
    };
    let (mut choice, id) = choose_question(written_id, options.workspace.as_deref(), purpose)?;
    record(&mut choice, id, request, recorder).map_err(|error| point_elsewhere(error, &choice, id))
}

fn record(
    choice: &mut WorkspaceChoice,
    id: &str,
    request: Option<Request>,
    recorder: Recorder,
) -> Result<Exit, CliError> {
    let options = recorder.options;
    if let Some(mut request) = request {
        request.id = id.into();
        request.supersedes = options.supersede;
        if !follows_two_dashes() {
            clarify_all(choice, std::slice::from_mut(&mut request))?;
        }
        recorder.record_one(choice, |_| Ok(request.clone()))
    } else if options.again {
        recorder.record_one(choice, |texts| again_request(&choice.folder, texts, id))
    } else if let Some(number) = options.option {
        recorder.record_one(choice, |texts| {
            with_question(texts, id, |question| option_request(question, number))
        })
    } else if options.edit {
        Dialog::open(choice, id, recorder)?.edit()
    } else {
        record_typed_or_ask(choice, id, recorder)
    }
}

/// The request, but for its id, if it does not depend on what the files say.
fn given_request(options: &ResolveOptions) -> Result<Option<Request>, CliError> {
    if options.clear_pause {
        return Ok(Some(Request::clear_pause("")));
    }
    let status = options.status();
    let request = match given_text(options)? {
        Some(given) if given.keeps_lines => Request::close_keeping_lines("", status, &given.text)?,
        Some(given) => Request::close("", status, &given.text)?,
        None if options.drop && !options.edit => Request::close("", status, "")?,
        None => return Ok(None),
    };
    Ok(Some(request))
}

fn option_request(question: &Question, number: usize) -> Result<Request, CliError> {
    let id = excerpt(question.id);
    let items = question.option_items();
    let choices = question.listed_choices();
    if let Some(choice) = choices.iter().find(|it| it.number == Some(number)) {
        return Ok(Request::close(question.id, Status::Answered, &choice.text)?);
    }
    let message = match items.iter().find(|item| item.number == number) {
        Some(item) => format!(
            "option {number} of {id}, `{}`, is no answer; give your own words instead",
            excerpt(&item.text)
        ),
        None if choices.is_empty() => format!("{id} lists no options; give your answer in words"),
        None => {
            let numbers = listed(choices.iter().filter_map(|choice| choice.number));
            format!("{id} has no option {number}, only {numbers}")
        }
    };
    Err(bad_request(&message))
}

fn record_typed_or_ask(
    choice: &mut WorkspaceChoice,
    id: &str,
    recorder: Recorder,
) -> Result<Exit, CliError> {
    let texts = disk::read_settled_texts(&choice.folder, choice.deadline)?;
    // A decision or an assumption is not in questions.md, so nothing can be typed there for it.
    let is_record = recorder.options.supersede && file_of_record(id).is_some();
    let is_typed = !is_record && with_question(&texts, id, |it| Ok(it.typed_answer().is_some()))?;
    if is_typed {
        let mut request = with_question(&texts, id, typed_request)?;
        clarify_all(choice, std::slice::from_mut(&mut request))?;
        if request.is_option {
            return recorder.record_one(choice, |_| Ok(request.clone()));
        }
        return recorder.record_one(choice, |texts| with_question(texts, id, typed_request));
    }
    if !is_interactive() {
        return Err(bad_request(&format!(
            "{} has no answer typed in, and there is no terminal to ask on; give one as an \
             argument, or with --option, --file or -",
            excerpt(id)
        )));
    }
    match Dialog::open(choice, id, recorder)?.ask()? {
        Ending::Recorded => Ok(Exit::Success),
        Ending::Cancelled => Err(cancelled()),
    }
}

fn typed_request(question: &Question) -> Result<Request, CliError> {
    Ok(Request::typed(question, Status::Answered)?)
}

fn with_question<T>(
    texts: &Texts,
    id: &str,
    read: impl FnOnce(&Question) -> Result<T, CliError>,
) -> Result<T, CliError> {
    texts.read(id, read)?
}

fn bad_request(message: &str) -> CliError {
    CliError::new(Exit::BadRequest, message)
}
