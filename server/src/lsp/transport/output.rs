//! Our messages to the client, as JSON.

use std::io;

use serde_json::Value;
use tower_lsp::jsonrpc::{Id, Request, Response};

use super::framing::write_frame;
use crate::lsp::ext::STATUS_CHANGED;
use crate::lsp::uri_style::is_drive;

#[derive(Default)]
pub struct Output {
    /// Whether the client writes a Windows share as `file:////server/share`.
    pub has_four_slashes: bool,
}

impl Output {
    pub fn write_call(&self, call: Request) -> io::Result<()> {
        self.write(Some(encode_call(call)?))
    }

    /// Writes `json`, if there is any.
    pub fn write(&self, json: Option<String>) -> io::Result<()> {
        match json {
            Some(json) if self.has_four_slashes => write_frame(with_four_slashes(&json)),
            Some(json) => write_frame(json),
            None => Ok(()),
        }
    }
}

pub fn encode_reply(response: &Response) -> Option<String> {
    serde_json::to_string(response).ok()
}

// tower-lsp holds every payload as a tree of JSON values, which for the status of 1,000 workspaces
// takes 40 MB. So a status comes here as the text of its JSON: in a reply past tower-lsp, and in a
// notification as one string value.

pub fn encode_status(id: &Id, status: String) -> Option<String> {
    let id = serde_json::to_string(id).ok()?;
    Some(enclose(status, &format!(r#""id":{id},"result""#)))
}

fn encode_call(call: Request) -> serde_json::Result<String> {
    let (method, id, params) = call.into_parts();
    let mut call = Request::build(method.clone());
    match params {
        Some(Value::String(status)) if method == STATUS_CHANGED => {
            return Ok(enclose(status, &format!(r#""method":"{method}","params""#)));
        }
        // tower-lsp gives `codeLens/refresh` null for parameters, which JSON-RPC does not allow.
        Some(Value::Null) if id.is_some() => {}
        Some(params) => call = call.params(params),
        None => {}
    }
    if let Some(id) = id {
        call = call.id(id);
    }
    serde_json::to_string(&call.finish())
}

/// Makes a message of `status` without a copy of it. `members` ends in the key that it stands under.
fn enclose(mut status: String, members: &str) -> String {
    status.insert_str(0, &format!(r#"{{"jsonrpc":"2.0",{members}:"#));
    status + "}"
}

const THREE_SLASHES: &str = "\"file:///";

/// Whether this message from the client names a share with four slashes. Neovim on Windows writes
/// `\\server\share` as `file:////server/share`.
pub fn has_four_slashes(message: &[u8]) -> bool {
    cfg!(windows) && memchr::memmem::find(message, b"\"file:////").is_some()
}

/// The protocol's URI type keeps only three slashes, so the fourth is put back in the message's text.
fn with_four_slashes(json: &str) -> String {
    let mut parts = json.split(THREE_SLASHES);
    let mut restored = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        // The user's own words may hold a URI too, and stay as they are.
        let is_uri = URI_PLACES.iter().any(|place| restored.ends_with(place));
        let first_segment = part.split(['/', '"']).next().unwrap_or_default();
        restored.push_str(THREE_SLASHES);
        if is_uri && !is_drive(first_segment) {
            restored.push('/');
        }
        restored.push_str(part);
    }
    restored
}

/// What precedes a URI in our messages. The last two are for the items of a list.
const URI_PLACES: [&str; 5] = ["\"uri\":", "\"target\":", "\"changes\":{", "[", ","];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_uris_of_shares_get_a_fourth_slash() {
        let message = |share: &str| {
            let text = "file:///nas/x, \"uri\":\"file:///nas/x";
            serde_json::json!({ "uri": share, "files": [share, "file:///c%3A/x", share], "newText": text })
                .to_string()
        };
        let restored = with_four_slashes(&message("file:///nas/beds"));
        assert_eq!(restored, message("file:////nas/beds"));
    }
}
