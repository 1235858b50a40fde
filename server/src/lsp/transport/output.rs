//! Our messages to the client, as JSON.

use std::io;

use serde_json::Value;
use tower_lsp::jsonrpc::{Request, Response};

use super::framing::write_frame;
use super::shares::with_four_slashes;
use crate::lsp::ext::STATUS_CHANGED;

#[derive(Default)]
pub struct Output {
    /// Whether the client writes a Windows share as `file:////server/share`.
    pub has_four_slashes: bool,
}

impl Output {
    pub fn write_call(&self, call: &Request) -> io::Result<()> {
        self.write(Some(encode_call(call)?))
    }

    /// Writes `json`, if there is any.
    pub fn write(&self, json: Option<String>) -> io::Result<()> {
        match json {
            Some(json) if self.has_four_slashes => write_frame(&with_four_slashes(&json)),
            Some(json) => write_frame(&json),
            None => Ok(()),
        }
    }
}

// tower-lsp holds every payload as a tree of JSON values, which for the status of 1,000 workspaces
// takes 40 MB. So a status passes through it as one string of JSON, and is unwrapped here.

pub fn encode_reply(response: &Response, is_status: bool) -> Option<String> {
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
    // tower-lsp gives `codeLens/refresh` null for parameters, which JSON-RPC does not allow.
    if let (Some(Value::Null), Some(id)) = (call.params(), call.id()) {
        let bare = Request::build(call.method().to_owned()).id(id.clone());
        return serde_json::to_string(&bare.finish());
    }
    serde_json::to_string(call)
}
