//! The commands that write to the disk: resolve, drop, and clear the pause.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Command, ExecuteCommandParams, MessageType, Url};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{self, ErrorCode};

use super::buffer::Relation;
use super::mirror::{self, Written};
use super::session::Session;
use super::store::Unit;
use crate::disk::{Committed, Failure, Transaction};
use crate::ide::actions::{Invocation, Verb};
use crate::model::State;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Questions, Status};
use crate::resolve::{Refusal, Request, Texts, differs_only_in_typed_answer, resolve};
use crate::text::excerpt;
use crate::workspace::layout;

pub const COMMANDS: [(Verb, &str); 3] = [
    (Verb::Resolve, "devrites.resolveQuestion"),
    (Verb::Drop, "devrites.dropQuestion"),
    (Verb::ClearPause, "devrites.clearPause"),
];

/// The protocol's code for a request that was sound, but could not be carried out.
const REQUEST_FAILED: i64 = -32803;

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Argument {
    uri: Url,
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

/// Why a command wrote nothing.
#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error(transparent)]
    Failed(#[from] Failure),
    #[error("{0} has unsaved edits; save it, or undo them, and try again")]
    Unsaved(&'static str),
    #[error("type the answer to {} after `answer:` in questions.md (in a table, in its Answer cell), then use \"Resolve question\" again", excerpt(.0))]
    NoAnswer(String),
    #[error("{0} is not a file of a workspace in .devrites/work/")]
    NoWorkspace(String),
}

impl From<Refusal> for Obstacle {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal.into())
    }
}

/// The command that carries out `invocation` in the workspace of `uri`.
pub fn command(title: String, invocation: Invocation, uri: &Url) -> Command {
    let argument = Argument { uri: uri.clone(), id: invocation.id, text: invocation.text };
    Command { title, command: COMMANDS[invocation.verb as usize].1.into(), arguments: Some(vec![json!(argument)]) }
}

pub async fn execute(session: &Arc<Session>, params: ExecuteCommandParams) -> jsonrpc::Result<Option<Value>> {
    let known = COMMANDS.into_iter().find(|&(_, name)| name == params.command);
    let unknown = || jsonrpc::Error::invalid_params(format!("there is no command `{}`", excerpt(&params.command)));
    let (verb, _) = known.ok_or_else(unknown)?;
    let argument = serde_json::from_value::<Argument>(params.arguments.into_iter().next().unwrap_or_default());
    let malformed =
        |error| format!("the one argument must be {{\"uri\", \"id\", \"text\"}}, with text optional: {error}");
    let argument = argument.map_err(|error| jsonrpc::Error::invalid_params(malformed(error)))?;
    // In a task of its own, a write is seen through even if the request is cancelled.
    match tokio::spawn(carry_out(session.clone(), verb, argument)).await {
        Ok(Ok(result)) => Ok(Some(result)),
        Ok(Err(message)) => {
            Err(jsonrpc::Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.into(), data: None })
        }
        Err(_panic) => Err(jsonrpc::Error::internal_error()),
    }
}

async fn carry_out(session: Arc<Session>, verb: Verb, argument: Argument) -> Result<Value, String> {
    let outcome = match session.path_of(&argument.uri).as_deref().and_then(layout::workspace_of) {
        Some(folder) => in_workspace(&session, folder, verb, argument).await,
        None => Err(Obstacle::NoWorkspace(excerpt(argument.uri.as_str()).into())),
    };
    let outcome = outcome.map_err(|obstacle| obstacle.to_string());
    // Not every client shows an error reply.
    if let Some(message) = outcome.as_ref().err().filter(|_| !session.profile().manages_buffers) {
        session.tell(MessageType::ERROR, message).await;
    }
    outcome
}

async fn in_workspace(
    session: &Arc<Session>,
    folder: PathBuf,
    verb: Verb,
    argument: Argument,
) -> Result<Value, Obstacle> {
    let writing = tokio::task::spawn_blocking({
        let (session, folder) = (session.clone(), folder.clone());
        move || write(&session, &folder, verb, argument)
    });
    let written = writing.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
    let unit = Unit::Workspace(folder.clone());
    session.reread(&unit);
    let (Committed { before, resolution }, revisions) = written.inspect_err(|obstacle| {
        if let Obstacle::NoAnswer(id) = obstacle {
            tokio::spawn(mirror::lead_to_answer(session.clone(), folder.join(QUESTIONS), id.clone()));
        }
    })?;
    let texts = files(&before).into_iter().zip(files(&resolution.texts)).zip(revisions);
    let changed = texts.filter(|((old, new), _)| old != new);
    let changed: Vec<Written> =
        changed.map(|((_, (name, text)), revision)| Written { path: folder.join(name), text, revision }).collect();
    let needs_reload = mirror::show(session, &unit, &changed).await;
    let uris: Vec<Url> = changed.iter().filter_map(|file| session.uri_of(&file.path)).collect();
    let message = resolution.steps.iter().map(|step| step.describe()).collect::<Vec<_>>().join(" ");
    let next =
        resolution.next.aimed_unless_active(&layout::name_of(&folder), session.active_beside(&folder).as_deref());
    if !session.profile().manages_buffers {
        // What to do comes first, since a status line cuts the message off.
        let saved = needs_reload.then(|| "Saved; run :reload.".to_owned());
        let lines: Vec<String> = saved.into_iter().chain([message.clone()]).chain(next.closing_lines()).collect();
        session.tell(MessageType::INFO, &lines.join(" ")).await;
    }
    let next = json!({ "command": next.command, "advice": next.advice, "paused_on": next.paused_on });
    Ok(json!({ "message": message, "next": next, "files": uris }))
}

fn files(texts: &Texts) -> [(&'static str, &str); 2] {
    [(QUESTIONS, &texts.questions), (STATE, &texts.state)]
}

/// Also gives the revision at which each of the two buffers was found to hold nothing that would be lost.
fn write(
    session: &Session,
    folder: &Path,
    verb: Verb,
    argument: Argument,
) -> Result<(Committed, [Option<u64>; 2]), Obstacle> {
    let Argument { id, text, .. } = argument;
    let transaction = Transaction::begin(folder)?;
    let mut seen = transaction.read()?;
    let buffers = files(&seen).map(|(name, text)| {
        let mut buffer = session.buffers.get_mut(&folder.join(name))?;
        buffer.confirm_save();
        Some((name, buffer.relation(Some(text)), buffer.revision))
    });
    let on_disk = seen.clone();
    for (name, relation, _) in buffers.iter().flatten() {
        match relation {
            Relation::InSync | Relation::Behind => {}
            Relation::Edited { unsaved, base } if *name == QUESTIONS && verb != Verb::ClearPause => {
                let mut bases = base.iter().map(|base| base.text()).chain([&*on_disk.questions]);
                if !bases.any(|base| differs_only_in_typed_answer(unsaved.text(), base, &id)) {
                    return Err(Obstacle::Unsaved(name));
                }
                seen.questions = unsaved.text().into();
            }
            Relation::Edited { .. } | Relation::TooLarge => return Err(Obstacle::Unsaved(name)),
        }
    }
    let request = match (verb, text.or_else(|| typed_answer(&seen, &id))) {
        (Verb::ClearPause, _) => Request::clear_pause(&id),
        (Verb::Drop, text) => Request::close(&id, Status::Dropped, &text.unwrap_or_default())?,
        (Verb::Resolve, Some(text)) => Request::close(&id, Status::Answered, &text)?,
        (Verb::Resolve, None) => {
            // Nobody should type an answer only to hear that it could never have been recorded.
            let trial = resolve(&on_disk, &[Request::close(&id, Status::Answered, "?")?], "")?;
            return Err(trial.refusal.map_or(Obstacle::NoAnswer(id), Obstacle::from));
        }
    };
    let mut committed = transaction.commit(&[request])?;
    committed.resolution.refusal.take().map_or(Ok(()), Err)?;
    Ok((committed, buffers.map(|buffer| buffer.map(|(.., revision)| revision))))
}

fn typed_answer(texts: &Texts, id: &str) -> Option<String> {
    Questions::parse(&texts.questions).roster(Some(&State::parse(&texts.state))).get(id)?.typed_answer()
}
