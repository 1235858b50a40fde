//! Drives tower-lsp's service in place of its own loop, so that every request gets a reply.

use std::io;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::time::Duration;

use futures::future::{self, BoxFuture};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::decode::{Message, decode};
use super::framing::read_stdin;
use super::output::{Output, encode_reply, encode_status, has_four_slashes};
use crate::lsp::ext::STATUS;
use crate::lsp::server::Server;

const EDITOR_CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// The JSON of a reply; none for a notification.
type PendingReply = BoxFuture<'static, Option<String>>;

pub async fn run(service: LspService<Server>, socket: ClientSocket) -> ExitCode {
    // A client that no longer reads has gone away, like one that closes stdin.
    exchange(service, socket).await.unwrap_or(ExitCode::SUCCESS)
}

async fn exchange(mut service: LspService<Server>, socket: ClientSocket) -> io::Result<ExitCode> {
    let mut frames = read_stdin();
    let (mut to_client, mut from_client) = socket.split();
    let mut replies = FuturesUnordered::<PendingReply>::new();
    let mut exit_status = ExitCode::FAILURE;
    let mut output = Output::default();
    let mut has_begun = false;
    let mut has_shut_down = false;
    let mut is_stdin_open = true;
    let mut editor_ends: BoxFuture<()> = future::pending().boxed();
    while is_stdin_open || !replies.is_empty() {
        let frame = tokio::select! {
            biased;
            Some(call) = to_client.next() => {
                if !has_shut_down {
                    output.write_call(call)?;
                } else if let Some(id) = call.id() {
                    // Whoever waits for the client's reply gets one all the same.
                    let reply = Response::from_error(id.clone(), Error::request_cancelled());
                    from_client.send(reply).await.ok();
                }
                continue;
            }
            Some(reply) = replies.next() => {
                output.write(reply)?;
                continue;
            }
            frame = frames.recv(), if is_stdin_open => frame,
            () = &mut editor_ends => break,
        };
        let Some(frame) = frame else {
            exit_status = ExitCode::SUCCESS;
            is_stdin_open = false;
            continue;
        };
        output.has_four_slashes |= frame.as_deref().is_ok_and(has_four_slashes);
        match decode(frame) {
            Message::Reply(reply) => {
                from_client.send(reply).await.ok();
            }
            Message::Malformed(Some(error)) => output.write(encode_reply(&error))?,
            Message::Malformed(None) => {}
            Message::Call(request) if request.method() == "exit" => break,
            // The protocol lets a server finish a request that is cancelled.
            Message::Call(request)
                if request.method() == "$/cancelRequest" && !service.inner().may_cancel() => {}
            Message::Call(request) => {
                if request.method() == "shutdown" {
                    exit_status = ExitCode::SUCCESS;
                    // One that comes before `initialize` is refused, and the session goes on.
                    has_shut_down = has_begun;
                }
                if request.method() == "initialize" && !has_begun {
                    has_begun = true;
                    let process = request.params().and_then(|it| it["processId"].as_i64());
                    // The id of an editor outside our container names no process here.
                    if let Some(id) = process.filter(|&id| is_running(id)) {
                        editor_ends = end_of(id).boxed();
                    }
                }
                // Each handler runs up to its first wait right here, which keeps changes in order.
                let mut reply = call(&mut service, request);
                match (&mut reply).now_or_never() {
                    Some(reply) => output.write(reply)?,
                    None => replies.push(reply),
                }
            }
        }
    }
    Ok(exit_status)
}

/// Waits until the editor's `process` has ended. Another program may have inherited our stdin, which
/// then stays open.
async fn end_of(id: i64) {
    while is_running(id) {
        tokio::time::sleep(EDITOR_CHECK_INTERVAL).await;
    }
}

#[cfg(unix)]
fn is_running(process: i64) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let id = i32::try_from(process).ok().filter(|&id| id > 0);
    let Some(id) = id.and_then(Pid::from_raw) else {
        return false;
    };
    test_kill_process(id) != Err(rustix::io::Errno::SRCH)
}

/// Elsewhere the end of stdin is all that we go by.
#[cfg(not(unix))]
fn is_running(_process: i64) -> bool {
    false
}

fn call(service: &mut LspService<Server>, request: Request) -> PendingReply {
    let id = request.id().cloned();
    let is_status = request.method() == STATUS;
    let server = service.inner().clone();
    let outcome = service.call(request);
    let reply = async move {
        let response = outcome.await.ok()??;
        if is_status && response.is_ok() {
            return encode_status(response.id(), server.status_json());
        }
        encode_reply(&response)
    };
    let reply = AssertUnwindSafe(reply).catch_unwind().map(|reply| {
        let error = match reply {
            Ok(Some(json)) => return Some(json),
            Ok(None) => Error::method_not_found(),
            Err(_panic) => Error::internal_error(),
        };
        // A notification has no id, so `id?` leaves it without a reply.
        encode_reply(&Response::from_error(id?, error))
    });
    reply.boxed()
}
