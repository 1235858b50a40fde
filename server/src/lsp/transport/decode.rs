//! Making a message of a frame, and repairing what tower-lsp would reject.

use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

use super::framing::Frame;
use crate::lsp::ext::STATUS;

pub enum Message {
    /// A request or a notification.
    Call(Request),
    /// The client's reply to a request of ours.
    Reply(Response),
    /// With the error that it gets, unless it was meant as a reply.
    Malformed(Option<Response>),
}

pub fn decode(frame: Frame) -> Message {
    let mut message = match parse(frame) {
        Ok(message) => message,
        Err(cause) => {
            return malformed(
                None,
                Error {
                    message: cause.into(),
                    ..Error::parse_error()
                },
            );
        }
    };
    let has_outcome = message.get("result").is_some() || message.get("error").is_some();
    if has_outcome && message.get("method").is_none() {
        return serde_json::from_value(message).map_or(Message::Malformed(None), Message::Reply);
    }
    let id = match message.get("id").cloned().map(serde_json::from_value::<Id>) {
        None => None,
        Some(Ok(id)) => Some(id),
        Some(Err(_)) => return malformed(None, Error::invalid_request()),
    };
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
    Message::Malformed(Some(Response::from_error(id.unwrap_or(Id::Null), error)))
}

fn parse(frame: Frame) -> Result<Value, String> {
    let text = without_lone_surrogates(String::from_utf8_lossy(&frame?).into_owned());
    serde_json::from_str(&text).map_err(|error| error.to_string())
}

/// Clients differ in whether they send `null`, `{}` or nothing, and tower-lsp takes only one of
/// them.
fn repair_params(method: &str, params: Value) -> Option<Value> {
    match (method, params) {
        ("shutdown", _) => None,
        (STATUS | "initialized", Value::Null) => Some(json!({})),
        (_, Value::Null) => None,
        ("textDocument/didChange", params) => Some(with_clamped_positions(params)),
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
    let changes = params
        .get_mut("contentChanges")
        .and_then(Value::as_array_mut);
    for change in changes.into_iter().flatten() {
        for pointer in NUMBERS {
            if let Some(number) = change.pointer_mut(pointer) {
                *number = number.as_f64().map(|number| number as u32).into();
            }
        }
    }
    params
}

/// Turns each escaped half of a surrogate pair that lacks its other half into U+FFFD, which is as
/// wide. An editor's buffer can hold one, and serde would reject the whole change.
fn without_lone_surrogates(mut json: String) -> String {
    const ESCAPE_LENGTH: usize = r"\ud800".len();
    let unit_at = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + ESCAPE_LENGTH)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = json
        .as_bytes()
        .get(at..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += found;
        match (unit_at(&json, at), unit_at(&json, at + ESCAPE_LENGTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => json.replace_range(at..at + ESCAPE_LENGTH, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    json
}
