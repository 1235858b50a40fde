//! Running a command that writes to the disk: resolve, drop, supersede, record again, or clear the
//! pause. The user's unsaved edits are written with it, so a client only has to reload.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use lsp_types::{ExecuteCommandParams, MessageType, VersionedTextDocumentIdentifier};
use serde_json::Value;
use tower_lsp::jsonrpc::{self, ErrorCode};

use super::driver::Driver;
use super::ext::{
    AgreementResult, Ask, CommandArgument, CommandErrorData, CommandResult, NextCommand, Step,
    VERBS, command_name,
};
use super::from_proto;
use super::handlers::command::{Buffers, CommandError, ResolveCommand};
use super::review_commands::{self, lead_to_answer, lead_to_change};
use super::scope::Address;
use super::state::{Event, Need, OpenDocument, State, WrittenFile};
use crate::disk::{Deadline, Transaction, WriteError};
use crate::ide::actions::Verb;
use crate::model::agreements::AgreementKind;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::project::ResolveOutcome;
use crate::resolve::Texts;
use crate::text::{excerpt, one_line, same_content};
use crate::views::Spelling;

/// The protocol's code for a request that was sound, but could not be carried out.
const REQUEST_FAILED: i64 = -32803;

pub async fn execute(
    driver: &Arc<Driver>,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<Option<Value>> {
    let (verb, argument) = parse(params)?;
    let Some((address, folder)) = from_proto::workspace(&argument.uri) else {
        let error = CommandError::NoWorkspace(excerpt(argument.uri.as_str()).into());
        return Err(report(driver, &error, Vec::new()).await);
    };
    let can_prompt = driver.read(State::converter).client.manages_buffers;
    match verb {
        Verb::Agree => {
            return agree(driver, folder, address, argument, AgreementKind::Agreed).await;
        }
        Verb::Withdraw => {
            return agree(driver, folder, address, argument, AgreementKind::Withdrawn).await;
        }
        Verb::Supersede if argument.text.is_none() && !can_prompt => {
            return match lead_to_change(driver, &folder, argument.id).await {
                Ok(()) => Ok(None),
                Err(error) => Err(report(driver, &error, Vec::new()).await),
            };
        }
        _ => {}
    }
    // What the user saw is noted now, before any later edit is applied.
    let command = ResolveCommand {
        verb,
        argument,
        folder: folder.clone(),
        shown: driver.read(|state| buffers(state, &folder)),
    };
    // Until its file has been read once, it is not known whether a buffer has edits.
    driver.wait_for(Need::Flush).await;
    let locked = folder.clone();
    let transaction =
        in_background(move || Transaction::begin(&locked, Deadline::from_now())).await;

    // A request that is cancelled stops at one of the waits above. From here on it cannot be, so
    // that its reply tells what was written.
    driver.writing_commands.fetch_add(1, Ordering::Relaxed);
    let task = tokio::spawn({
        let driver = driver.clone();
        async move {
            let mut reload = Vec::new();
            match run(&driver, command, transaction, address, &mut reload).await {
                Ok(result) => Ok(serde_json::to_value(result).ok()),
                Err(error) => Err(report(&driver, &error, reload).await),
            }
        }
    });
    let outcome = task.await;
    driver.writing_commands.fetch_sub(1, Ordering::Relaxed);
    outcome.unwrap_or_else(|_panic| Err(jsonrpc::Error::internal_error()))
}

/// An agreement goes into the journal alone, so no buffer is written or reloaded.
async fn agree(
    driver: &Driver,
    folder: PathBuf,
    address: Address,
    argument: CommandArgument,
    kind: AgreementKind,
) -> jsonrpc::Result<Option<Value>> {
    let message =
        match in_background(move || review_commands::agree(&folder, &argument, kind)).await {
            Ok(message) => message,
            Err(error) => return Err(report(driver, &error.into(), Vec::new()).await),
        };
    driver.wait_for(Need::Reread(address)).await;
    if !driver.read(State::converter).client.manages_buffers {
        driver.show_message(MessageType::INFO, &message).await;
    }
    Ok(serde_json::to_value(AgreementResult { message }).ok())
}

/// Copies of the buffers of the two files in `folder`.
pub fn buffers(state: &State, folder: &Path) -> Buffers {
    let mut buffers = state.buffers_at(&folder.join(QUESTIONS));
    buffers.extend(state.buffers_at(&folder.join(STATE)));
    Buffers {
        open: buffers,
        are_managed: state.converter().client.manages_buffers,
    }
}

/// The buffers that the client is to reload.
type Reload = Vec<VersionedTextDocumentIdentifier>;

fn parse(params: ExecuteCommandParams) -> jsonrpc::Result<(Verb, CommandArgument)> {
    let verb = VERBS
        .into_iter()
        .find(|&verb| command_name(verb) == params.command);
    let Some(verb) = verb else {
        return Err(jsonrpc::Error::invalid_params(format!(
            "there is no command `{}`",
            excerpt(&params.command)
        )));
    };
    let first_argument = params.arguments.into_iter().next().unwrap_or_default();
    match serde_json::from_value(first_argument) {
        Ok(argument) => Ok((verb, argument)),
        Err(error) => Err(jsonrpc::Error::invalid_params(format!(
            "the one argument must be {{\"uri\", \"id\", \"text\"}}, with text optional: {error}"
        ))),
    }
}

/// Gives the error reply. Not every client shows one, so the others get a message too.
async fn report(driver: &Driver, error: &CommandError, reload: Reload) -> jsonrpc::Error {
    if !driver.read(State::converter).client.manages_buffers {
        driver
            .show_message(MessageType::ERROR, &error.to_string())
            .await;
    }
    let mut reply = jsonrpc::Error {
        message: error.to_string().into(),
        ..jsonrpc::Error::new(ErrorCode::ServerError(REQUEST_FAILED))
    };
    let data = match error {
        CommandError::Write(WriteError::HalfDone(..)) => CommandErrorData::HalfDone {
            half_done: true,
            reload,
        },
        CommandError::Undecided(uri, prompt) => CommandErrorData::Ask {
            ask: Ask { uri, prompt },
        },
        _ => return reply,
    };
    reply.data = serde_json::to_value(data).ok();
    reply
}

async fn run(
    driver: &Arc<Driver>,
    command: ResolveCommand,
    transaction: Result<Transaction, WriteError>,
    address: Address,
    reload: &mut Reload,
) -> Result<CommandResult, CommandError> {
    let folder = command.folder.clone();
    let written = match transaction {
        Ok(transaction) => write(driver, command, transaction, reload).await,
        Err(error) => Err(error.into()),
    };
    // The reply comes after the diagnostics, so that a client which acts on it sees the new files.
    driver.wait_for(Need::Reread(address)).await;
    if let Err(CommandError::NoAnswer(id)) = &written {
        tokio::spawn(lead_to_answer(driver.clone(), folder.clone(), id.clone()));
    }
    let (outcome, paths) = written?;
    let spelling = Spelling::in_project(&folder, driver.read(|state| state.is_active(&folder)));
    let step = outcome.next.as_ref().map(|advice| &advice.step);

    let sentences: Vec<&str> = outcome
        .steps
        .iter()
        .flatten()
        .chain(&outcome.warnings)
        .map(String::as_str)
        .collect();
    let message = one_line(&sentences.join(" "));
    if !driver.read(State::converter).client.manages_buffers {
        // What to do comes first, since a status line cuts the message off.
        let advice = if reload.is_empty() {
            ""
        } else if driver.read(State::converter).client.is_helix {
            "Saved; run :reload. "
        } else {
            "Saved; reload the file. "
        };
        let closing = outcome.closing_lines(spelling).join(" ");
        let notice = format!("{advice}{message} {closing}");
        driver.show_message(MessageType::INFO, &notice).await;
    }
    let converter = driver.read(State::converter);
    Ok(CommandResult {
        message,
        next: NextCommand {
            command: outcome.command(spelling),
            advice: outcome.advice(spelling),
            paused_on: outcome.paused_on.clone(),
            question: step.and_then(|step| step.question()).map(String::from),
            step: step.map(|step| Step::new(step, spelling)),
        },
        files: paths
            .iter()
            .filter_map(|path| converter.uri(path))
            .collect(),
        reload: reload.clone(),
    })
}

/// Copies the buffers, writes on another thread, and tells the state. Gives the paths that changed.
async fn write(
    driver: &Driver,
    command: ResolveCommand,
    mut transaction: Transaction,
    reload: &mut Reload,
) -> Result<(ResolveOutcome, Vec<PathBuf>), CommandError> {
    let folder = command.folder.clone();
    // The wait for the locks may have been long, so the buffers count as they are after it.
    let buffers = driver.read(|state| buffers(state, &folder));
    transaction.known_whole = buffers.saved_texts();
    transaction
        .known_whole
        .append(&mut driver.last_written.lock());
    let (transaction, settled, committed) = in_background(move || {
        let mut settled = Vec::new();
        let committed = transaction.commit(|on_disk: &Texts| {
            let plan;
            (plan, settled) = command.plan(on_disk, &buffers)?;
            Ok::<_, CommandError>(plan)
        });
        (transaction, settled, committed)
    })
    .await;
    if let Err(CommandError::Write(WriteError::HalfDone(_, questions))) = &committed {
        let file = written_file(folder.join(QUESTIONS), questions, &settled, reload);
        driver.apply(Event::Written(vec![file]));
    }
    let mut committed = committed?;
    if let Some(refusal) = committed.resolution.refusal.take() {
        return Err(refusal.into());
    }

    let after = &committed.resolution.texts;
    let mut files = Vec::new();
    let mut paths = Vec::new();
    for name in [QUESTIONS, STATE] {
        let lacks_edits = name == STATE && committed.has_state_moved_on;
        let settled = if lacks_edits { &[] } else { settled.as_slice() };
        files.push(written_file(
            folder.join(name),
            after.get(name),
            settled,
            reload,
        ));
        if after.get(name) != committed.before.get(name) {
            paths.push(folder.join(name));
        }
    }
    driver.apply(Event::Written(files));
    *driver.last_written.lock() = vec![after.questions.clone(), after.state.clone()];
    // Only now may the next command look at the buffers.
    drop(transaction);

    let outcome = in_background(move || ResolveOutcome::new(&folder, &committed)).await;
    Ok((outcome, paths))
}

/// The file at `path` with its new `text`. Each of its `settled` buffers that differs from that is
/// added to `reload`.
fn written_file(
    path: PathBuf,
    text: &str,
    settled: &[OpenDocument],
    reload: &mut Reload,
) -> WrittenFile {
    let mut file = WrittenFile {
        path,
        settled: Vec::new(),
    };
    for open in settled {
        if open.address.path == file.path
            && let Some(document) = open.document()
            && !same_content(document.text(), text)
        {
            file.settled.push((open.uri.clone(), document.clone()));
            reload.push(VersionedTextDocumentIdentifier::new(
                open.uri.clone(),
                open.version,
            ));
        }
    }
    file
}

async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) => std::panic::resume_unwind(error.into_panic()),
    }
}
