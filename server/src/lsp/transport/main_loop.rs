//! Drives tower-lsp's service in place of its own loop, so that every request gets a reply.

use std::io;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;

use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use super::decode::{Message, decode};
use super::framing::{read_stdin, write_frame};
use crate::lsp::ext::{STATUS, STATUS_CHANGED};

/// The JSON of a reply; none for a notification.
type PendingReply = BoxFuture<'static, Option<String>>;

pub async fn run(service: LspService<impl LanguageServer>, socket: ClientSocket) -> ExitCode {
    // A client that no longer reads has gone away, like one that closes stdin.
    exchange(service, socket).await.unwrap_or(ExitCode::SUCCESS)
}

async fn exchange(
    mut service: LspService<impl LanguageServer>,
    socket: ClientSocket,
) -> io::Result<ExitCode> {
    let mut frames = read_stdin();
    let (mut to_client, mut from_client) = socket.split();
    let mut replies = FuturesUnordered::<PendingReply>::new();
    let mut exit_status = ExitCode::FAILURE;
    let mut is_stdin_open = true;
    while is_stdin_open || !replies.is_empty() {
        let frame = tokio::select! {
            biased;
            Some(call) = to_client.next() => {
                write_frame(&encode_call(&call)?)?;
                continue;
            }
            Some(reply) = replies.next() => {
                write_reply(reply)?;
                continue;
            }
            frame = frames.recv(), if is_stdin_open => frame,
        };
        let Some(frame) = frame else {
            exit_status = ExitCode::SUCCESS;
            is_stdin_open = false;
            continue;
        };
        match decode(frame) {
            Message::Reply(reply) => {
                from_client.send(reply).await.ok();
            }
            Message::Malformed(Some(error)) => write_reply(encode_reply(&error, false))?,
            Message::Malformed(None) => {}
            Message::Call(request) if request.method() == "exit" => break,
            Message::Call(request) => {
                if request.method() == "shutdown" {
                    exit_status = ExitCode::SUCCESS;
                }
                // Each handler runs up to its first wait right here, which keeps changes in order.
                let mut reply = call(&mut service, request);
                match (&mut reply).now_or_never() {
                    Some(reply) => write_reply(reply)?,
                    None => replies.push(reply),
                }
            }
        }
    }
    Ok(exit_status)
}

fn call(service: &mut LspService<impl LanguageServer>, request: Request) -> PendingReply {
    let id = request.id().cloned();
    let is_status = request.method() == STATUS;
    let outcome = AssertUnwindSafe(service.call(request)).catch_unwind();
    let reply = async move {
        // A notification has no id, so `id?` leaves it without a reply.
        let response = match outcome.await {
            Ok(Ok(Some(response))) => response,
            Ok(_) => Response::from_error(id?, Error::method_not_found()),
            Err(_panic) => Response::from_error(id?, Error::internal_error()),
        };
        encode_reply(&response, is_status)
    };
    reply.boxed()
}

fn write_reply(reply: Option<String>) -> io::Result<()> {
    match reply {
        Some(json) => write_frame(&json),
        None => Ok(()),
    }
}

// tower-lsp holds every payload as a tree of JSON values, which for the status of 1,000 workspaces
// takes 40 MB. So a status passes through it as one string of JSON, and is unwrapped here.

fn encode_reply(response: &Response, is_status: bool) -> Option<String> {
    if is_status && let Some(Value::String(status)) = response.result() {
        let id = serde_json::to_string(response.id()).ok()?;
        return Some(format!(
            r#"{{"jsonrpc":"2.0","id":{id},"result":{status}}}"#
        ));
    }
    serde_json::to_string(response).ok()
}

fn encode_call(call: &Request) -> serde_json::Result<String> {
    if call.method() == STATUS_CHANGED
        && let Some(Value::String(status)) = call.params()
    {
        return Ok(format!(
            r#"{{"jsonrpc":"2.0","method":"{STATUS_CHANGED}","params":{status}}}"#
        ));
    }
    serde_json::to_string(call)
}
