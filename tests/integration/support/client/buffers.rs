//! The client's open files. It counts positions by itself, so that the server's counting is put to
//! the test.

use std::fs;
use std::ops::Range;

use lsp_types::Url;
use serde_json::{Value, json};

use super::{Client, items};

pub struct Buffer {
    pub text: String,
    pub version: i64,
}

impl Client<'_> {
    /// Opens the file with the disk's text. Like a real editor, it does not wait.
    #[track_caller]
    pub fn open(&mut self, name: &str) {
        self.open_with(name, &self.on_disk(name));
    }

    pub fn open_with(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        self.screen.remove(&uri);
        self.buffers.insert(
            uri.clone(),
            Buffer {
                text: text.into(),
                version: 1,
            },
        );
        let item = json!({ "uri": uri, "languageId": "plaintext", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(&self.uri(name));
        self.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": self.uri(name) } }),
        );
    }

    pub fn save(&mut self, name: &str) {
        fs::write(
            Url::parse(&self.uri(name)).unwrap().to_file_path().unwrap(),
            self.text(name),
        )
        .unwrap();
        self.notify(
            "textDocument/didSave",
            json!({ "textDocument": { "uri": self.uri(name) } }),
        );
    }

    pub fn reload(&mut self, name: &str) {
        let text = self.on_disk(name);
        self.send_changes(name, json!([{ "text": text }]), text);
    }

    /// The buffer's text, or the disk's if the file is not open.
    pub fn text(&self, name: &str) -> String {
        self.buffers
            .get(&self.uri(name))
            .map_or_else(|| self.on_disk(name), |buffer| buffer.text.clone())
    }

    /// Types `new` over the one place where the buffer has `old`.
    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert_eq!(
            text.matches(old).count(),
            1,
            "{old:?} must occur once in {name}:\n{text}"
        );
        let start = text.find(old).unwrap();
        self.edit(name, start..start + old.len(), new);
    }

    pub fn edit(&mut self, name: &str, bytes: Range<usize>, new: &str) {
        let mut text = self.text(name);
        let range = json!({ "start": self.position(&text, bytes.start), "end": self.position(&text, bytes.end) });
        text.replace_range(bytes, new);
        self.send_changes(name, json!([{ "range": range, "text": new }]), text);
    }

    /// Sends `changes`, which leave the buffer with `text`.
    pub fn send_changes(&mut self, name: &str, changes: Value, text: String) {
        let uri = self.uri(name);
        let buffer = self.buffers.get_mut(&uri).expect("the file must be open");
        (buffer.text, buffer.version) = (text, buffer.version + 1);
        let document = json!({ "uri": uri, "version": buffer.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    /// Carries out a `WorkspaceEdit`, which may only touch open files, at their present versions.
    #[track_caller]
    pub fn apply(&mut self, edit: &Value) {
        let versioned = items(&edit["documentChanges"]).iter().map(|change| {
            let uri = change["textDocument"]["uri"].as_str().unwrap();
            assert_eq!(change["textDocument"]["version"], self.buffers[uri].version);
            (uri, &change["edits"])
        });
        let plain = edit["changes"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(uri, edits)| (uri.as_str(), edits));
        for (uri, edits) in versioned.chain(plain).collect::<Vec<_>>() {
            let text = self.text(uri);
            let mut edits: Vec<_> = items(edits)
                .iter()
                .map(|one| (self.bytes(&text, &one["range"]), one))
                .collect();
            edits.sort_by_key(|(bytes, _)| bytes.start);
            for (bytes, edit) in edits.into_iter().rev() {
                self.edit(uri, bytes, edit["newText"].as_str().unwrap());
            }
        }
    }

    /// The position of the first `needle` in the file; of the `$0` in it, if it has one.
    #[track_caller]
    pub fn at(&self, name: &str, needle: &str) -> Value {
        let text = self.text(name);
        let start = text
            .find(&needle.replace("$0", ""))
            .unwrap_or_else(|| panic!("no {needle:?} in:\n{text}"));
        self.position(&text, start + needle.find("$0").unwrap_or(0))
    }

    /// The text that `range` covers in the file.
    #[track_caller]
    pub fn covered(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[self.bytes(&text, range)].into()
    }

    pub fn position(&self, text: &str, offset: usize) -> Value {
        let starts = line_starts(text);
        let line = starts.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.width(&text[starts[line]..offset]) })
    }

    /// A range from the server must lie in the text, and split no character.
    #[track_caller]
    pub fn bytes(&self, text: &str, range: &Value) -> Range<usize> {
        let [start, end] = ["start", "end"].map(|edge| {
            let [line, column] =
                ["line", "character"].map(|key| range[edge][key].as_u64().unwrap() as usize);
            let start = *line_starts(text)
                .get(line)
                .unwrap_or_else(|| panic!("{range} is past {text:?}"));
            let line = text[start..].split(['\r', '\n']).next().unwrap();
            let ends: Vec<usize> = (0..=line.len())
                .filter(|&end| line.is_char_boundary(end))
                .collect();
            let found = ends
                .binary_search_by_key(&column, |&end| self.width(&line[..end]))
                .ok()
                .map(|at| ends[at]);
            start + found.unwrap_or_else(|| panic!("{range} is no place in {line:?}"))
        });
        assert!(start <= end, "{range} runs backwards");
        start..end
    }

    pub(super) fn width(&self, text: &str) -> usize {
        if self.offers["positionEncoding"] == "utf-8" {
            text.len()
        } else {
            text.encode_utf16().count()
        }
    }

    pub(super) fn on_disk(&self, name: &str) -> String {
        let path = Url::parse(&self.uri(name)).unwrap().to_file_path().unwrap();
        fs::read_to_string(path)
            .expect(name)
            .trim_start_matches('\u{feff}')
            .into()
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let breaks = text
        .match_indices(['\r', '\n'])
        .filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    [0].into_iter()
        .chain(breaks.map(|(at, _)| at + 1))
        .collect()
}
