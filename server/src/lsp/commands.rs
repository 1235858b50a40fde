//! The commands that write to the disk: resolve, drop, and clear the pause.

use std::sync::Arc;

use lsp_types::{Command, ExecuteCommandParams, MessageType, Url};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{self, ErrorCode};

use super::mirror::{self, Written};
use super::order::{CommandError, Order, files};
use super::session::Session;
use super::store::Unit;
use crate::disk::{Committed, WriteError};
use crate::ide::actions::{Invocation, Verb};
use crate::model::artifact::QUESTIONS;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<String>,
    #[serde(default)]
    human: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    typed: Option<String>,
}

/// The command that carries out `invocation` in the workspace of `uri`.
pub fn command(title: String, invocation: Invocation, uri: &Url) -> Command {
    let argument = Argument {
        uri: uri.clone(),
        id: invocation.id,
        text: invocation.text,
        question: invocation.question,
        human: invocation.is_human,
        typed: None,
    };
    Command {
        title,
        command: COMMANDS[invocation.verb as usize].1.into(),
        arguments: Some(vec![json!(argument)]),
    }
}

pub async fn execute(
    session: &Arc<Session>,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<Option<Value>> {
    let known = COMMANDS
        .into_iter()
        .find(|&(_, name)| name == params.command);
    let unknown = || {
        jsonrpc::Error::invalid_params(format!(
            "there is no command `{}`",
            excerpt(&params.command)
        ))
    };
    let (verb, _) = known.ok_or_else(unknown)?;
    let argument =
        serde_json::from_value::<Argument>(params.arguments.into_iter().next().unwrap_or_default());
    let malformed = |error| {
        format!(
            "the one argument must be {{\"uri\", \"id\", \"text\"}}, with text optional: {error}"
        )
    };
    let argument = argument.map_err(|error| jsonrpc::Error::invalid_params(malformed(error)))?;
    let folder = session
        .path_of(&argument.uri)
        .as_deref()
        .and_then(layout::workspace_of);
    let order = folder.map(|folder| {
        Order::new(
            session,
            folder,
            Invocation {
                verb,
                id: argument.id,
                text: argument.text,
                question: argument.question,
                is_human: argument.human,
                typed: argument.typed,
            },
        )
    });
    let order =
        order.ok_or_else(|| CommandError::NoWorkspace(excerpt(argument.uri.as_str()).into()));
    // In a task of its own, a write is seen through even if the request is cancelled.
    match tokio::spawn(carry_out(session.clone(), order)).await {
        Ok(Ok(result)) => Ok(Some(result)),
        Ok(Err(obstacle)) => Err(jsonrpc::Error {
            code: ErrorCode::ServerError(REQUEST_FAILED),
            message: obstacle.to_string().into(),
            data: matches!(obstacle, CommandError::Failed(WriteError::HalfDone(_)))
                .then(|| json!({ "half_done": true })),
        }),
        Err(_panic) => Err(jsonrpc::Error::internal_error()),
    }
}

async fn carry_out(
    session: Arc<Session>,
    order: Result<Order, CommandError>,
) -> Result<Value, CommandError> {
    let outcome = async { write_and_show(&session, order?).await }.await;
    // Not every client shows an error reply.
    if let Some(obstacle) = outcome
        .as_ref()
        .err()
        .filter(|_| !session.profile().manages_buffers)
    {
        session
            .tell(MessageType::ERROR, &obstacle.to_string())
            .await;
    }
    outcome
}

async fn write_and_show(session: &Arc<Session>, order: Order) -> Result<Value, CommandError> {
    let (folder, owned) = (order.folder.clone(), session.clone());
    let writing = tokio::task::spawn_blocking(move || order.write(&owned));
    let written = writing
        .await
        .unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
    let unit = Unit::Workspace(folder.clone());
    session.reread(&unit);
    let (committed, revisions, outcome) = written.inspect_err(|obstacle| {
        if let CommandError::NoAnswer(id) = obstacle {
            tokio::spawn(mirror::lead_to_answer(
                session.clone(),
                folder.join(QUESTIONS),
                id.clone(),
            ));
        }
    })?;
    let Committed { before, resolution } = committed;
    let texts = files(&before)
        .into_iter()
        .zip(files(&resolution.texts))
        .zip(revisions);
    let changed = texts.filter(|((old, new), _)| old != new);
    let changed: Vec<Written> = changed
        .map(|((_, (name, text)), revision)| Written {
            path: folder.join(name),
            text,
            revision,
        })
        .collect();
    let needs_reload = mirror::show(session, &unit, &changed).await;
    let uris: Vec<Url> = changed
        .iter()
        .filter_map(|file| session.uri_of(&file.path))
        .collect();
    let sentences: Vec<&str> = outcome
        .steps
        .iter()
        .flatten()
        .chain(&outcome.budget_warning)
        .map(String::as_str)
        .collect();
    let (message, next) = (sentences.join(" "), &outcome);
    if !session.profile().manages_buffers {
        // What to do comes first, since a status line cuts the message off.
        let saved = needs_reload.then(|| "Saved; run :reload.".to_owned());
        let lines: Vec<String> = saved
            .into_iter()
            .chain([message.clone()])
            .chain(next.closing_lines())
            .collect();
        session.tell(MessageType::INFO, &lines.join(" ")).await;
    }
    let next =
        json!({ "command": next.command, "advice": next.advice, "paused_on": next.paused_on });
    Ok(json!({ "message": message, "next": next, "files": uris }))
}
