//! An editor in miniature, which drives the real server over stdio.
//!
//! Its methods name files as fixtures do, or by URI.

mod buffers;
mod screen;
mod wire;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use lsp_types::Url;
use serde_json::{Value, json};

use super::Project;
use buffers::Buffer;

pub use wire::{TIMEOUT, Wire, frame};

/// What the real editors say that they can do. The first two take UTF-8 positions, and VS Code
/// UTF-16.
pub const HELIX: &str = include_str!("capabilities/helix.json");
pub const NEOVIM: &str = include_str!("capabilities/neovim.json");
pub const VSCODE: &str = include_str!("capabilities/vscode.json");
/// A client that claims nothing.
pub const PLAIN: &str = "{}";
/// One that takes edits, but none with a version.
pub const UNVERSIONED: &str = r#"{
    "workspace": { "applyEdit": true },
    "textDocument": { "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } } }
}"#;

pub struct Client<'a> {
    pub project: &'a Project,
    pub wire: Wire,
    /// The server's capabilities.
    pub offers: Value,
    /// Whether it carries out `workspace/applyEdit`.
    pub applies_edits: bool,
    last_id: u64,
    /// The messages from the server that no test has taken yet.
    heard: Vec<Value>,
    buffers: BTreeMap<String, Buffer>,
    /// The last diagnostics for each URI.
    screen: BTreeMap<String, Value>,
}

pub fn uri_of(path: &Path) -> String {
    Url::from_file_path(path).unwrap().into()
}

pub fn folder(path: &Path) -> Value {
    json!({ "uri": uri_of(path), "name": "folder" })
}

impl Project {
    /// Writes the files of `model` into this project, as an agent would.
    pub fn copy_from(&self, model: &Self) {
        model
            .snapshot()
            .into_iter()
            .for_each(|(path, text)| self.write(&format!("~/{path}"), text));
    }

    /// A client with these capabilities and this project as its folder. Like a real one, it does
    /// not wait for the server to read anything.
    pub fn client(&self, capabilities: &str) -> Client<'_> {
        self.client_with(capabilities, json!({}))
    }

    /// A client whose server has read the workspace `seed-swap`, as it has long before a person
    /// opens a file. Its open question is what shows that.
    pub fn started_client(&self, capabilities: &str) -> Client<'_> {
        let mut client = self.client(capabilities);
        client.shows("questions.md", "open-question");
        client
    }

    /// `params` adds to, or replaces, those of `initialize`.
    pub fn client_with(&self, capabilities: &str, params: Value) -> Client<'_> {
        let mut client = Client::spawn(self, &mut self.command(&[]));
        client.initialize(capabilities, params);
        client
    }
}

impl<'a> Client<'a> {
    pub fn spawn(project: &'a Project, server: &mut Command) -> Self {
        let (wire, heard, buffers, screen) = (
            Wire::spawn(server),
            Vec::new(),
            BTreeMap::new(),
            BTreeMap::new(),
        );
        Self {
            project,
            wire,
            offers: Value::Null,
            applies_edits: true,
            last_id: 0,
            heard,
            buffers,
            screen,
        }
    }

    pub fn initialize(&mut self, capabilities: &str, params: Value) {
        let capabilities: Value = serde_json::from_str(capabilities).unwrap();
        let usual = json!({ "capabilities": capabilities, "workspaceFolders": [folder(self.project.top())] });
        self.offers = self.request("initialize", merged(usual, params))["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            uri_of(&self.project.path(name))
        }
    }

    pub fn send(&mut self, message: Value) {
        self.wire
            .send_body(merged(json!({ "jsonrpc": "2.0" }), message).to_string());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request, and gives its id without waiting.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id.into()
    }

    /// The result or the error of the request with this `id`.
    #[track_caller]
    pub fn reply(&mut self, id: &Value) -> Result<Value, Value> {
        let mut reply = self.take(&format!("reply {id}"), |one| {
            one.get("method").is_none() && one["id"] == *id
        });
        reply
            .get("error")
            .cloned()
            .map_or_else(|| Ok(reply["result"].take()), Err)
    }

    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.ask(method, params);
        self.reply(&id)
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).expect(method)
    }

    /// Asks `textDocument/<method>` about a file.
    #[track_caller]
    pub fn about(&mut self, name: &str, method: &str, params: Value) -> Value {
        let params = merged(json!({ "textDocument": { "uri": self.uri(name) } }), params);
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn status(&mut self) -> Value {
        self.request("devrites/status", json!({}))
    }

    /// Asks about a file and waits for the reply. By then, what follows from the client's own
    /// messages about that file's workspace is published, so a test can assert what did not come.
    #[track_caller]
    pub fn round_trip(&mut self, name: &str) {
        self.about(name, "codeLens", json!({}));
    }

    /// Waits for the next request or notification of this `method`, and gives its parameters.
    #[track_caller]
    pub fn next(&mut self, method: &str) -> Value {
        self.take(method, |message| message["method"] == method)["params"].take()
    }

    #[track_caller]
    pub fn next_notice(&mut self) -> String {
        self.next("window/showMessage")["message"]
            .as_str()
            .unwrap()
            .into()
    }

    /// The parameters of all the messages of this `method` that have come so far, and were not
    /// taken before.
    pub fn drain(&mut self, method: &str) -> Vec<Value> {
        self.heard
            .extract_if(.., |message| message["method"] == method)
            .map(|mut one| one["params"].take())
            .collect()
    }

    /// Takes in messages until `check` passes. Its last complaint is the test's failure.
    #[track_caller]
    pub fn until<T>(&mut self, mut check: impl FnMut(&mut Self) -> Result<T, String>) -> T {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            match check(self).map_err(|complaint| (complaint, self.wire.receive(deadline))) {
                Ok(found) => return found,
                Err((_, Some(message))) => self.hear(message),
                Err((complaint, None)) => {
                    panic!("{complaint}\nthe server logged: {}", self.wire.take_log())
                }
            }
        }
    }

    #[track_caller]
    fn take(&mut self, what: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let index = self.until(|client| {
            client
                .heard
                .iter()
                .position(&is_wanted)
                .ok_or(format!("no {what} came"))
        });
        self.heard.remove(index)
    }

    fn hear(&mut self, message: Value) {
        let (id, params) = (&message["id"], &message["params"]);
        match message["method"].as_str() {
            Some("textDocument/publishDiagnostics") => {
                self.screen
                    .insert(params["uri"].as_str().unwrap().into(), params.clone());
            }
            Some("workspace/applyEdit") => {
                self.send(json!({ "id": id, "result": { "applied": self.applies_edits } }));
                if self.applies_edits {
                    self.apply(&params["edit"]);
                }
            }
            Some("window/showDocument") => {
                self.send(json!({ "id": id, "result": { "success": true } }))
            }
            Some(_) if !id.is_null() => self.send(json!({ "id": id, "result": null })),
            _ => {}
        }
        self.heard.push(message);
    }
}

/// The items of a JSON array; none for null.
#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    if list.is_null() {
        &[]
    } else {
        list.as_array().unwrap()
    }
}

/// The string at `pointer` in each item of `list`.
#[track_caller]
pub fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    items(list)
        .iter()
        .map(|item| {
            item.pointer(pointer)
                .and_then(Value::as_str)
                .expect(pointer)
        })
        .collect()
}

fn merged(mut object: Value, mut more: Value) -> Value {
    object
        .as_object_mut()
        .unwrap()
        .append(more.as_object_mut().unwrap());
    object
}
