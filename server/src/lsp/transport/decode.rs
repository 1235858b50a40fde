//! Making a message of a frame, and repairing what tower-lsp would reject.

use lsp_types::{TraceValue, Url, WorkspaceFolder};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

use super::framing::Frame;
use crate::lsp::ext::{ANSWERS, STATUS};

const ESCAPE_LENGTH: usize = r"\ud800".len();

pub enum Message {
    /// A request or a notification.
    Call(Request),
    /// The client's reply to a request of ours.
    Reply(Response),
    /// Holds the error to send back. None for a malformed reply, which gets no answer.
    Malformed(Option<Response>),
}

pub fn decode(frame: Frame) -> Message {
    let mut message = match parse(frame) {
        Ok(message) => message,
        Err(cause) => {
            let mut error = Error::parse_error();
            error.message = cause.into();
            return malformed(None, error);
        }
    };
    let has_outcome = message.get("result").is_some() || message.get("error").is_some();
    if has_outcome && message.get("method").is_none() {
        return match serde_json::from_value(message) {
            Ok(reply) => Message::Reply(reply),
            Err(_) => Message::Malformed(None),
        };
    }
    let mut id = None;
    if let Some(value) = message.get("id") {
        match serde_json::from_value::<Id>(value.clone()) {
            Ok(valid) => id = Some(valid),
            Err(_) => return malformed(None, Error::invalid_request()),
        }
    }
    let Some(method) = message["method"].as_str().map(String::from) else {
        return malformed(id, Error::invalid_request());
    };
    let params = repair_params(&method, message["params"].take());
    let mut request = Request::build(method);
    if let Some(params) = params {
        request = request.params(params);
    }
    if let Some(id) = id {
        request = request.id(id);
    }
    Message::Call(request.finish())
}

fn malformed(id: Option<Id>, error: Error) -> Message {
    let response = Response::from_error(id.unwrap_or(Id::Null), error);
    Message::Malformed(Some(response))
}

fn parse(frame: Frame) -> Result<Value, String> {
    let bytes = frame?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    // A message can have 64 MiB, so its bytes are freed before it is parsed.
    drop(bytes);
    let text = without_lone_surrogates(text);
    serde_json::from_str(&text).map_err(|error| error.to_string())
}

/// Clients differ in whether they send `null`, `{}` or nothing, and tower-lsp takes only one of
/// them.
fn repair_params(method: &str, params: Value) -> Option<Value> {
    match (method, params) {
        ("shutdown", _) => None,
        (STATUS | ANSWERS | "initialized", Value::Null) => Some(json!({})),
        (_, Value::Null) => None,
        ("textDocument/didChange", params) => Some(with_clamped_positions(params)),
        ("initialize", mut params) => {
            repair_initialize(&mut params);
            Some(params)
        }
        ("workspace/didChangeWorkspaceFolders", mut params) => {
            repair_folders(&mut params, "/event/added");
            repair_folders(&mut params, "/event/removed");
            Some(params)
        }
        (_, params) => Some(params),
    }
}

/// Brings each line and column of a change into the protocol's range. To drop the change instead
/// would put our copy of the file out of step for good.
fn with_clamped_positions(mut params: Value) -> Value {
    const NUMBERS: [&str; 4] = [
        "/range/start/line",
        "/range/start/character",
        "/range/end/line",
        "/range/end/character",
    ];
    let Some(Value::Array(changes)) = params.get_mut("contentChanges") else {
        return params;
    };
    for change in changes {
        for pointer in NUMBERS {
            if let Some(number) = change.pointer_mut(pointer) {
                // The cast saturates: -1 becomes 0, and 1e99 becomes `u32::MAX`.
                *number = match number.as_f64() {
                    Some(value) => Value::from(value as u32),
                    None => Value::Null,
                };
            }
        }
    }
    params
}

/// Turns each escaped half of a surrogate pair that lacks its other half into U+FFFD, which is as
/// wide. An editor's buffer can hold one, and serde would reject the whole change.
fn without_lone_surrogates(mut json: String) -> String {
    let mut at = 0;
    while let Some(rest) = json.as_bytes().get(at..) {
        let Some(distance) = memchr::memchr(b'\\', rest) else {
            break;
        };
        at += distance;
        let first = escaped_unit(&json, at);
        let second = escaped_unit(&json, at + ESCAPE_LENGTH);
        match (first, second) {
            // A whole pair. Skip its first half, so that the second is not taken for a lone one.
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => json.replace_range(at..at + ESCAPE_LENGTH, "\\ufffd"),
            _ => {}
        }
        // Skip the backslash and the byte after it, which may be an escaped backslash.
        at += 2;
    }
    json
}

/// The UTF-16 code unit of the `\uXXXX` escape that starts at `at`, if one does.
fn escaped_unit(json: &str, at: usize) -> Option<u16> {
    let escape = json.get(at..at + ESCAPE_LENGTH)?;
    let digits = escape.strip_prefix("\\u")?;
    u16::from_str_radix(digits, 16).ok()
}

/// tower-lsp rejects the whole of `initialize` for one value that it cannot read, and then the client
/// has no server.
fn repair_initialize(params: &mut Value) {
    remove_unless::<Url>(params, "rootUri");
    remove_unless::<TraceValue>(params, "trace");
    remove_unless::<u32>(params, "processId");
    repair_folders(params, "/workspaceFolders");
}

/// Leaves out each folder of the list at `pointer` that cannot be read.
fn repair_folders(params: &mut Value, pointer: &str) {
    if let Some(Value::Array(folders)) = params.pointer_mut(pointer) {
        folders.retain(is_valid::<WorkspaceFolder>);
    }
}

fn remove_unless<T: DeserializeOwned>(params: &mut Value, key: &str) {
    if let Value::Object(params) = params
        && params.get(key).is_some_and(|value| !is_valid::<T>(value))
    {
        params.remove(key);
    }
}

fn is_valid<T: DeserializeOwned>(value: &Value) -> bool {
    T::deserialize(value).is_ok()
}
