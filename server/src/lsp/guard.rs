//! Drives tower-lsp's service in place of its own loop, so that every request gets a reply, whatever came before it.

use std::io;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;

use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::board::STATUS_REQUEST;
use super::framing::{self, Frame};
use super::server::Server;

type Reply = BoxFuture<'static, Option<Response>>;

enum Message {
    Call(Request),
    Answer(Response),
    /// With the reply that it gets, unless it was meant as a notification or an answer.
    Malformed(Option<Response>),
}

pub async fn drive(service: LspService<Server>, socket: ClientSocket) -> ExitCode {
    // A client that no longer reads has gone away, like one that closes stdin.
    exchange(service, socket).await.unwrap_or(ExitCode::SUCCESS)
}

async fn exchange(mut service: LspService<Server>, socket: ClientSocket) -> io::Result<ExitCode> {
    let mut frames = framing::read_stdin();
    let (mut outgoing, mut answers) = socket.split();
    let mut replies = FuturesUnordered::<Reply>::new();
    let (mut exit_status, mut is_open) = (ExitCode::FAILURE, true);
    while is_open || !replies.is_empty() {
        let frame = tokio::select! {
            biased;
            Some(message) = outgoing.next() => {
                framing::write(&message)?;
                continue;
            }
            Some(reply) = replies.next() => {
                reply.iter().try_for_each(framing::write)?;
                continue;
            }
            frame = frames.recv(), if is_open => frame,
        };
        match frame.map(decode) {
            None => (exit_status, is_open) = (ExitCode::SUCCESS, false),
            Some(Message::Answer(answer)) => drop(answers.send(answer).await),
            Some(Message::Malformed(reply)) => reply.iter().try_for_each(framing::write)?,
            Some(Message::Call(request)) if request.method() == "exit" => break,
            Some(Message::Call(request)) => {
                if request.method() == "shutdown" {
                    exit_status = ExitCode::SUCCESS;
                }
                // Running each handler up to its first wait, here, is what keeps changes in order.
                let mut reply = call(&mut service, request);
                match (&mut reply).now_or_never() {
                    Some(reply) => reply.iter().try_for_each(framing::write)?,
                    None => replies.push(reply),
                }
            }
        }
    }
    Ok(exit_status)
}

fn call(service: &mut LspService<Server>, request: Request) -> Reply {
    let id = request.id().cloned();
    let reply = AssertUnwindSafe(service.call(request)).catch_unwind();
    let reply = reply.map(|outcome| match outcome {
        Ok(Ok(Some(response))) => Some(response),
        Ok(_) => Some(Response::from_error(id?, Error::method_not_found())),
        Err(_panic) => Some(Response::from_error(id?, Error::internal_error())),
    });
    reply.boxed()
}

fn decode(frame: Frame) -> Message {
    let parse = |bytes: Vec<u8>| {
        let text = without_lone_surrogates(String::from_utf8_lossy(&bytes).into_owned());
        serde_json::from_str::<Value>(&text).map_err(|error| error.to_string())
    };
    let mut message = match frame.map_err(String::from).and_then(parse) {
        Ok(message) => message,
        Err(cause) => {
            let error = Error {
                message: cause.into(),
                ..Error::parse_error()
            };
            return Message::Malformed(Some(Response::from_error(Id::Null, error)));
        }
    };
    if message.get("method").is_none()
        && (message.get("result").is_some() || message.get("error").is_some())
    {
        return serde_json::from_value(message).map_or(Message::Malformed(None), Message::Answer);
    }
    let id = message
        .get("id")
        .and_then(|id| serde_json::from_value::<Id>(id.clone()).ok());
    let Some(method) = message["method"].as_str().map(String::from) else {
        return Message::Malformed(Some(Response::from_error(
            id.unwrap_or(Id::Null),
            Error::invalid_request(),
        )));
    };
    if id.is_none() && message.get("id").is_some() {
        return Message::Malformed(Some(Response::from_error(
            Id::Null,
            Error::invalid_request(),
        )));
    }
    let params = match (method.as_str(), message["params"].take()) {
        ("shutdown", _) => None,
        (STATUS_REQUEST | "initialized", Value::Null) => Some(json!({})),
        ("textDocument/didChange", params) => Some(with_clamped_positions(params)),
        (_, params) => Some(params).filter(|params| !params.is_null()),
    };
    let request = params
        .into_iter()
        .fold(Request::build(method), |request, params| {
            request.params(params)
        });
    Message::Call(
        id.into_iter()
            .fold(request, |request, id| request.id(id))
            .finish(),
    )
}

/// Brings each line and column of a change into the protocol's range, since dropping the change would put our copy
/// out of step for good.
fn with_clamped_positions(mut params: Value) -> Value {
    for change in params
        .get_mut("contentChanges")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        for pointer in [
            "/range/start/line",
            "/range/start/character",
            "/range/end/line",
            "/range/end/character",
        ] {
            if let Some(number) = change.pointer_mut(pointer) {
                *number = number.as_f64().map(|number| number as u32).into();
            }
        }
    }
    params
}

/// Turns each escaped half of a surrogate pair that lacks its other half into U+FFFD, which is as wide.
///
/// An editor's buffer can hold one, and dropping that change would put our copy out of step for good.
fn without_lone_surrogates(mut json: String) -> String {
    let unit_at = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = json
        .as_bytes()
        .get(at..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += found;
        match (unit_at(&json, at), unit_at(&json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 6,
            (Some(0xD800..=0xDFFF), _) => json.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    json
}
