//! Running a command that writes to the disk: resolve, drop, supersede, or clear the pause.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use lsp_types::{ExecuteCommandParams, MessageType, ShowDocumentParams};
use serde_json::Value;
use tower_lsp::jsonrpc::{self, ErrorCode};

use super::driver::Driver;
use super::ext::{
    CommandArgument, CommandErrorData, CommandResult, NextCommand, REVEAL_ANSWER, VERBS,
    command_name,
};
use super::handlers::command::{Buffers, CommandError, ResolveCommand};
use super::scope::Address;
use super::state::{Event, Need, OpenDocument, State, WrittenFile};
use super::{from_proto, to_proto};
use crate::disk::{Committed, Deadline, Transaction, WriteError};
use crate::ide::actions::{Verb, answer_slot};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::project::ResolveOutcome;
use crate::resolve::Texts;
use crate::text::{Edit, Span, excerpt};
use crate::workspace::Document;

/// The protocol's code for a request that was sound, but could not be carried out.
const REQUEST_FAILED: i64 = -32803;

pub async fn execute(
    driver: &Arc<Driver>,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<Option<Value>> {
    let (verb, argument) = parse(params)?;
    let Some((address, folder)) = from_proto::workspace(&argument.uri) else {
        let error = CommandError::NoWorkspace(excerpt(argument.uri.as_str()).into());
        return Err(report(driver, &error).await);
    };
    let Some(verb) = verb else {
        let questions = folder.join(QUESTIONS);
        tokio::spawn(lead_to_answer(driver.clone(), questions, argument.id));
        return Ok(None);
    };
    // What the user saw is noted now, before any later edit is applied.
    let mut command = driver.read(|state| ResolveCommand {
        verb,
        argument,
        manages_buffers: state.converter().client.manages_buffers,
        shown_buffers: state.buffers_at(&folder.join(QUESTIONS)),
        known_answers: Vec::new(),
    });
    if let Some(snapshot) = driver.wait_for(Need::Snapshot(address.clone())).await {
        command.note_known_answers(&snapshot);
    }
    let locked = folder.clone();
    let transaction =
        in_background(move || Transaction::begin(&locked, Deadline::from_now())).await;

    // A request that is cancelled stops at one of the waits above. From here on it cannot be, so
    // that its reply tells what was written.
    driver.writing_commands.fetch_add(1, Ordering::Relaxed);
    let task = tokio::spawn({
        let driver = driver.clone();
        async move {
            match run(&driver, command, transaction, address, folder).await {
                Ok(result) => Ok(serde_json::to_value(result).ok()),
                Err(error) => Err(report(&driver, &error).await),
            }
        }
    });
    let outcome = task.await;
    driver.writing_commands.fetch_sub(1, Ordering::Relaxed);
    outcome.unwrap_or_else(|_panic| Err(jsonrpc::Error::internal_error()))
}

/// The verb is none for the command that only moves the cursor.
fn parse(params: ExecuteCommandParams) -> jsonrpc::Result<(Option<Verb>, CommandArgument)> {
    let verb = VERBS
        .into_iter()
        .find(|&verb| command_name(verb) == params.command);
    if verb.is_none() && params.command != REVEAL_ANSWER {
        return Err(jsonrpc::Error::invalid_params(format!(
            "there is no command `{}`",
            excerpt(&params.command)
        )));
    }
    let first_argument = params.arguments.into_iter().next().unwrap_or_default();
    match serde_json::from_value(first_argument) {
        Ok(argument) => Ok((verb, argument)),
        Err(error) => Err(jsonrpc::Error::invalid_params(format!(
            "the one argument must be {{\"uri\", \"id\", \"text\"}}, with text optional: {error}"
        ))),
    }
}

/// Gives the error reply. Not every client shows one, so the others get a message too.
async fn report(driver: &Driver, error: &CommandError) -> jsonrpc::Error {
    if !driver.read(State::converter).client.manages_buffers {
        driver
            .show_message(MessageType::ERROR, &error.to_string())
            .await;
    }
    let mut reply = jsonrpc::Error {
        message: error.to_string().into(),
        ..jsonrpc::Error::new(ErrorCode::ServerError(REQUEST_FAILED))
    };
    if matches!(error, CommandError::Write(WriteError::HalfDone(_))) {
        reply.data = serde_json::to_value(CommandErrorData { half_done: true }).ok();
    }
    reply
}

async fn run(
    driver: &Arc<Driver>,
    command: ResolveCommand,
    transaction: Result<Transaction, WriteError>,
    address: Address,
    folder: PathBuf,
) -> Result<CommandResult, CommandError> {
    let manages_buffers = command.manages_buffers;
    let written = match transaction {
        Ok(transaction) => write(driver, command, transaction, &folder).await,
        Err(error) => Err(error.into()),
    };
    // The reply comes after the diagnostics, so that a client which acts on it sees the new files.
    driver.wait_for(Need::Reread(address)).await;
    if let Err(CommandError::NoAnswer(id)) = &written {
        tokio::spawn(lead_to_answer(
            driver.clone(),
            folder.join(QUESTIONS),
            id.clone(),
        ));
    }
    let Written {
        outcome,
        paths,
        has_open_file,
    } = written?;

    let sentences: Vec<&str> = outcome
        .steps
        .iter()
        .flatten()
        .chain(&outcome.budget_warning)
        .map(String::as_str)
        .collect();
    let message = sentences.join(" ");
    if !manages_buffers {
        // What to do comes first, since a status line cuts the message off.
        let reload = if !has_open_file {
            ""
        } else if driver.read(State::converter).client.is_helix {
            "Saved; run :reload. "
        } else {
            "Saved; reload the file. "
        };
        let closing = outcome.closing_lines().join(" ");
        let notice = format!("{reload}{message} {closing}");
        driver.show_message(MessageType::INFO, &notice).await;
    }
    let converter = driver.read(State::converter);
    Ok(CommandResult {
        message,
        next: NextCommand {
            command: outcome.command,
            advice: outcome.advice,
            paused_on: outcome.paused_on,
            question: outcome.next_question,
        },
        files: paths
            .iter()
            .filter_map(|path| converter.uri(path))
            .collect(),
    })
}

struct Written {
    outcome: ResolveOutcome,
    paths: Vec<PathBuf>,
    has_open_file: bool,
}

/// Copies the buffers, writes on another thread, and tells the state.
async fn write(
    driver: &Driver,
    command: ResolveCommand,
    transaction: Transaction,
    folder: &Path,
) -> Result<Written, CommandError> {
    // The wait for the locks may have been long, so the buffers count as they are after it.
    let buffers = driver.read(|state| Buffers {
        questions: state.buffers_at(&folder.join(QUESTIONS)),
        state: state.buffers_at(&folder.join(STATE)),
    });
    let (transaction, buffers, committed) = in_background(move || {
        let committed = transaction.commit(|on_disk: &Texts| {
            Ok::<_, CommandError>(vec![command.request(on_disk, &buffers)?])
        });
        (transaction, buffers, committed)
    })
    .await;
    let mut committed = committed?;
    if let Some(refusal) = committed.resolution.refusal.take() {
        return Err(refusal.into());
    }
    let files = written_files(folder, &committed, &buffers);
    let paths: Vec<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
    let has_open_file = files.iter().any(|file| !file.safe_revisions.is_empty());
    driver.apply(Event::Written(files));
    // Only now may the next command look at the buffers.
    drop(transaction);

    let is_active = driver.read(|state| state.is_active(folder));
    let folder = folder.to_owned();
    let outcome = in_background(move || ResolveOutcome::new(&folder, &committed, is_active)).await;
    Ok(Written {
        outcome,
        paths,
        has_open_file,
    })
}

fn written_files(folder: &Path, committed: &Committed, buffers: &Buffers) -> Vec<WrittenFile> {
    let before = &committed.before;
    let after = &committed.resolution.texts;
    let mut files = Vec::new();
    if before.questions != after.questions {
        files.push(written_file(
            folder.join(QUESTIONS),
            &after.questions,
            &buffers.questions,
        ));
    }
    if before.state != after.state {
        files.push(written_file(
            folder.join(STATE),
            &after.state,
            &buffers.state,
        ));
    }
    files
}

fn written_file(path: PathBuf, text: &str, buffers: &[OpenDocument]) -> WrittenFile {
    let mut safe_revisions = Vec::new();
    for open in buffers {
        if !open.may_have_come_with_edits() {
            safe_revisions.push(open.revision);
        }
    }
    WrittenFile {
        path,
        text: text.into(),
        safe_revisions,
    }
}

async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) => std::panic::resume_unwind(error.into_panic()),
    }
}

/// Moves the cursor to where the answer to question `id` is typed, first adding that line to an
/// open buffer.
async fn lead_to_answer(driver: Arc<Driver>, path: PathBuf, id: String) -> Option<()> {
    let uri = driver.read(State::converter).uri(&path)?;
    let file = driver.document(&uri).await?;
    let (addition, cursor) = answer_slot(file.files.workspace.as_ref()?, &id)?;
    let mut selection = to_proto::range(file.converter(), &file.document, Span::at(cursor));
    if let Some(addition) = addition {
        selection = to_proto::range(file.converter(), &file.document, addition.span);
        let edits = vec![addition];
        let edit = to_proto::workspace_edit(
            file.converter(),
            &file.document,
            uri.clone(),
            file.version,
            &edits,
        );
        if file.version.is_some() && driver.apply_edit(edit).await {
            let edited = Document::new(path, Edit::apply_all(edits, file.document.text()));
            selection = to_proto::range(file.converter(), &edited, Span::at(cursor));
        }
    }
    // Helix obeys this without saying that it can.
    driver
        .show_document(ShowDocumentParams {
            uri,
            external: None,
            take_focus: Some(true),
            selection: Some(selection),
        })
        .await;
    Some(())
}
