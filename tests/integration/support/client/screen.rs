//! The diagnostics that the client shows.

use std::ffi::OsStr;

use lsp_types::Url;
use serde_json::Value;

use super::{Client, each, items};
use crate::support::Finding;

impl Client<'_> {
    /// What is shown for a file. For an open one, it waits for the diagnostics of the present
    /// version.
    #[track_caller]
    pub fn diagnostics(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        self.until(|client| client.current(&uri))
    }

    #[track_caller]
    pub fn codes(&mut self, name: &str) -> Vec<String> {
        each(&self.diagnostics(name), "/code")
            .into_iter()
            .map(String::from)
            .collect()
    }

    /// Waits until a file shows a finding with this `code`, and gives it.
    #[track_caller]
    pub fn shows(&mut self, name: &str, code: &str) -> Value {
        let uri = self.uri(name);
        self.until(|client| {
            let shown = client.current(&uri)?;
            items(&shown)
                .iter()
                .find(|one| one["code"] == code)
                .cloned()
                .ok_or(format!("no {code} in {shown:#}"))
        })
    }

    /// Waits until a file shows just these `codes`.
    #[track_caller]
    pub fn shows_only(&mut self, name: &str, codes: &[&str]) {
        let uri = self.uri(name);
        self.until(|client| {
            let shown = client.current(&uri)?;
            (each(&shown, "/code") == codes)
                .then_some(())
                .ok_or(format!("not {codes:?} in {name}: {shown:#}"))
        });
    }

    /// Waits until all that is shown is what `--check` finds now, and gives that. It asks the
    /// server nothing.
    #[track_caller]
    pub fn agrees_with_check(&mut self) -> Vec<Finding> {
        let findings = self.project.findings(&[]);
        self.shows_findings(&findings);
        findings
    }

    /// Waits until the `findings` of a report are shown, and no others.
    #[track_caller]
    pub fn shows_findings(&mut self, findings: &[Finding]) {
        let mut expected: Vec<String> = findings
            .iter()
            .map(|finding| self.describe_finding(finding))
            .collect();
        expected.sort();
        self.until(|client| {
            client
                .buffers
                .keys()
                .try_for_each(|uri| client.current(uri).map(drop))?;
            let of_file = |(uri, last)| client.describe_file(uri, last);
            let mut shown: Vec<String> = client
                .screen
                .iter()
                .map(|(uri, last)| (&**uri, last))
                .flat_map(of_file)
                .collect();
            shown.sort();
            (shown == expected)
                .then_some(())
                .ok_or_else(|| format!("shown: {shown:#?}\nexpected: {expected:#?}"))
        });
    }

    fn current(&self, uri: &str) -> Result<Value, String> {
        let last = self.screen.get(uri).unwrap_or(&Value::Null);
        match self.buffers.get(uri) {
            Some(buffer) if last["version"] != buffer.version => {
                Err(format!("no version {} of {uri}", buffer.version))
            }
            _ => Ok(last["diagnostics"].clone()),
        }
    }

    fn describe_file(&self, uri: &str, last: &Value) -> Vec<String> {
        let path = Url::parse(uri).unwrap().to_file_path().unwrap();
        let from_root = path
            .iter()
            .skip_while(|part| *part != ".devrites")
            .map(OsStr::to_string_lossy);
        let path = from_root.collect::<Vec<_>>().join("/");
        let describe = |diagnostic: &Value| {
            let [start, end] = ["start", "end"].map(|edge| {
                ["line", "character"].map(|key| diagnostic["range"][edge][key].as_u64().unwrap())
            });
            let level = diagnostic["severity"].as_u64().unwrap() as usize;
            let severity = ["error", "warning", "information", "hint"][level - 1];
            let [code, message] = ["code", "message"].map(|key| diagnostic[key].as_str().unwrap());
            format!("{path} {start:?} {end:?} {severity} {code}: {message}")
        };
        items(&last["diagnostics"]).iter().map(describe).collect()
    }

    fn describe_finding(&self, finding: &Finding) -> String {
        let Finding {
            path,
            severity,
            code,
            message,
            ..
        } = finding;
        let [start, end] = [finding.start, finding.end].map(|point| {
            // A file that cannot be read has its finding at the very start.
            let text = if point.column == 1 {
                String::new()
            } else {
                self.text(&format!("~/{path}"))
            };
            let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            let line = text
                .split(['\r', '\n'])
                .nth(point.line - 1)
                .unwrap_or_default();
            [
                point.line - 1,
                self.width(&line.chars().take(point.column - 1).collect::<String>()),
            ]
        });
        format!("{path} {start:?} {end:?} {severity} {code}: {message}")
    }
}
