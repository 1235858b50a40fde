//! A conversation, as its host reports it to the hook.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::Project;

pub struct Agent<'a> {
    pub project: &'a Project,
    pub cwd: PathBuf,
    session: String,
    subagent: Option<String>,
}

/// A call whose first event was sent.
pub struct Call {
    event: Value,
    pub denial: Option<String>,
}

/// What the model is told about one call.
#[derive(Debug, PartialEq)]
#[must_use]
pub enum Heard {
    Nothing,
    Denial(String),
    Context(String),
}

fn unique(prefix: &str) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("{prefix}/{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

/// The user's cache folder, which lies beside the project.
pub fn cache_folder(project: &Project) -> PathBuf {
    project.top().with_file_name("cache")
}

pub fn hook_command(project: &Project) -> Command {
    let mut command = project.command(&["hook"]);
    command.env("XDG_CACHE_HOME", cache_folder(project));
    command
}

/// Gives `input` to the hook, and asserts that it exits 0 with one JSON object or nothing.
pub fn reply_to(command: &mut Command, input: &[u8]) -> Option<Value> {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    if output.stdout.is_empty() {
        return None;
    }
    assert!(String::from_utf8_lossy(&output.stdout).chars().count() <= 4000);
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

impl<'a> Agent<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            cwd: project.top().into(),
            session: unique("session"),
            subagent: None,
        }
    }

    pub fn subagent(&self, id: &str) -> Self {
        Self {
            project: self.project,
            cwd: self.cwd.clone(),
            session: self.session.clone(),
            subagent: Some(id.into()),
        }
    }

    /// Sends an event that never has a reply.
    pub fn notify(&self, name: &str, event: Value) {
        assert_eq!(self.send(name, event), None);
    }

    pub fn hears_the_user(&self) {
        self.notify("UserPromptSubmit", json!({"prompt": "Go on"}));
    }

    /// `event` with the keys that every event has.
    pub fn event(&self, name: &str, mut event: Value) -> Value {
        event["hook_event_name"] = json!(name);
        event["session_id"] = json!(self.session);
        event["cwd"] = json!(self.cwd);
        if let Some(id) = &self.subagent {
            event["agent_id"] = json!(id);
        }
        event["a_later_key"] = json!([1]);
        event
    }

    pub fn send(&self, name: &str, event: Value) -> Option<Value> {
        let input = self.event(name, event).to_string();
        reply_to(&mut hook_command(self.project), input.as_bytes())
    }

    pub fn context(&self, name: &str, event: Value) -> Heard {
        let Some(reply) = self.send(name, event) else {
            return Heard::Nothing;
        };
        let text = reply["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap();
        assert_eq!(
            reply,
            json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})
        );
        Heard::Context(text.into())
    }

    pub fn begin(&self, tool: &str, input: Value) -> Call {
        let event = json!({"tool_name": tool, "tool_input": input, "tool_use_id": unique("call")});
        let denial = self.send("PreToolUse", event.clone()).map(|reply| {
            let reason = reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
            let output = json!({"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason});
            assert_eq!(reply, json!({"hookSpecificOutput": output}));
            reason.into()
        });
        Call { event, denial }
    }

    pub fn begin_command(&self) -> Call {
        self.begin("Bash", json!({"command": "make"}))
    }

    pub fn end(&self, call: Call) -> Heard {
        self.end_with("PostToolUse", call)
    }

    pub fn end_with(&self, name: &str, call: Call) -> Heard {
        self.context(name, call.event)
    }

    /// Both events of a call, and between them its `effect` unless it is denied.
    pub fn call(&self, tool: &str, input: Value, effect: impl FnOnce()) -> Heard {
        let call = self.begin(tool, input);
        if let Some(reason) = call.denial {
            return Heard::Denial(reason);
        }
        effect();
        self.end(call)
    }

    pub fn write(&self, name: &str, content: &str) -> Heard {
        let input = json!({"file_path": self.project.path(name), "content": content});
        self.call("Write", input, || self.project.write(name, content))
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) -> Heard {
        let input = json!({"file_path": self.project.path(name), "old_string": old, "new_string": new, "replace_all": false});
        self.call("Edit", input, || self.project.replace(name, old, new))
    }

    pub fn append(&self, name: &str, text: &str) -> Heard {
        self.write(name, &(self.project.read(name) + text))
    }

    pub fn shell(&self, effect: impl FnOnce()) -> Heard {
        self.call("Bash", json!({"command": "make"}), effect)
    }

    pub fn start(&self) -> Heard {
        self.context("SessionStart", json!({"source": "startup"}))
    }

    /// Why the stop is held, if it is.
    pub fn stop(&self, stop_hook_active: bool) -> Option<String> {
        self.stop_with(json!({"stop_hook_active": stop_hook_active}))
    }

    pub fn stop_with(&self, event: Value) -> Option<String> {
        let name = if self.subagent.is_some() {
            "SubagentStop"
        } else {
            "Stop"
        };
        let reply = self.send(name, event)?;
        assert_eq!(reply["decision"], "block");
        Some(reply["reason"].as_str().unwrap().into())
    }
}

/// The code of each finding in `text`.
pub fn codes(text: &str) -> Vec<&str> {
    let lines = text.lines().filter_map(|line| line.split_once("]: "));
    lines
        .map(|(start, _)| start.rsplit_once('[').unwrap().1)
        .collect()
}

impl Heard {
    #[track_caller]
    pub fn text(self) -> String {
        let Self::Context(text) = self else {
            panic!("nothing told: {self:?}");
        };
        text
    }

    #[track_caller]
    pub fn expect_denial(self, code: &str) -> String {
        let Self::Denial(reason) = self else {
            panic!("not denied: {self:?}");
        };
        assert_eq!(codes(&reason), [code], "{reason}");
        reason
    }

    #[track_caller]
    pub fn expect_no_denial(self) {
        assert!(!matches!(self, Self::Denial(_)), "{self:?}");
    }

    #[track_caller]
    pub fn expect_silence(self) {
        assert_eq!(self, Self::Nothing);
    }

    /// Asserts that the findings told are exactly of these `expected` codes.
    #[track_caller]
    pub fn expect_findings(self, expected: &[&str]) -> String {
        let text = self.text();
        assert_eq!(codes(&text), expected, "{text}");
        text
    }
}
