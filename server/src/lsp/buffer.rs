//! An open file, and how it stands to the disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use lsp_types::{Position, TextDocumentContentChangeEvent, TextDocumentItem, Url};
use ropey::Rope;

use super::store::Unit;
use crate::ide::syntax::{Syntax, TreeKeeper};
use crate::model::artifact::MAX_FILE_BYTES;
use crate::text::{BOM, Encoding, same_content};
use crate::workspace::Document;

/// Room for a file at the limit whose line endings an editor has doubled.
const MAX_BUFFER_BYTES: usize = 2 * MAX_FILE_BYTES;

/// How a buffer stands to its file.
#[derive(Clone, Debug)]
pub enum Relation {
    InSync,
    /// The disk has moved on, and the buffer holds nothing of the user's.
    Behind,
    /// `base` is the text that last agreed with the disk.
    Edited {
        unsaved: Arc<Document>,
        base: Option<Arc<Document>>,
        /// Whether the disk has moved on too, so that saving would erase another's writing.
        has_diverged: bool,
    },
    TooLarge,
}

pub struct Buffer {
    pub uri: Url,
    pub version: i32,
    /// Unlike a version, never the same for two openings of a file.
    pub revision: u64,
    pub unit: Unit,
    path: PathBuf,
    rope: Rope,
    /// The rope's text, read when it is first needed.
    document: Option<Arc<Document>>,
    tree: TreeKeeper,
    agreed: Option<Arc<Document>>,
    /// The text that the editor has saved, until the disk is read again.
    saved: Option<Arc<Document>>,
    /// The text that a mirrored edit will leave, which was the disk's when it was sent.
    mirrored: Option<String>,
}

fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Buffer {
    pub fn open(path: PathBuf, unit: Unit, item: TextDocumentItem) -> Self {
        Self {
            uri: item.uri,
            version: item.version,
            revision: next_revision(),
            unit,
            path,
            rope: Rope::from_str(&item.text),
            document: None,
            tree: TreeKeeper::default(),
            agreed: None,
            saved: None,
            mirrored: None,
        }
    }

    pub fn change(
        &mut self,
        version: i32,
        changes: &[TextDocumentContentChangeEvent],
        encoding: Encoding,
    ) {
        for change in changes {
            let [start, end] = match change.range {
                Some(range) => {
                    [range.start, range.end].map(|position| self.character_at(position, encoding))
                }
                None => [0, self.rope.len_chars()],
            };
            let (start, end) = (start.min(end), start.max(end));
            let before = self.rope.clone();
            self.rope.remove(start..end);
            self.rope.insert(start, &change.text);
            self.tree
                .record(&before, start..end, &self.rope, change.text.len());
        }
        (self.version, self.revision, self.document) = (version, next_revision(), None);
        if self.mirrored.take().is_some_and(|text| {
            self.document()
                .is_some_and(|now| same_content(now.text(), &text))
        }) {
            self.agree();
        }
    }

    /// The index in the rope of `position`, clamped to its line and rounded down to a character.
    fn character_at(&self, position: Position, encoding: Encoding) -> usize {
        let Some(line) = self.rope.get_line(position.line as usize) else {
            return self.rope.len_chars();
        };
        let ending = line
            .chars_at(line.len_chars())
            .reversed()
            .take_while(|c| matches!(c, '\n' | '\r'))
            .count();
        let column = position.character as usize;
        let index = match encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Encoding::Characters => column,
        };
        self.rope.line_to_char(position.line as usize) + index.min(line.len_chars() - ending)
    }

    /// The present text, unless it is far over the limit.
    pub fn document(&mut self) -> Option<Arc<Document>> {
        let read = || Document::new(self.path.clone(), String::from(&self.rope));
        (self.rope.len_bytes() <= MAX_BUFFER_BYTES)
            .then(|| self.document.get_or_insert_with(read).clone())
    }

    pub fn syntax(&mut self) -> Option<Arc<Syntax>> {
        let document = self.document()?;
        Some(self.tree.syntax(document))
    }

    pub fn has_bom(&self) -> bool {
        self.rope.get_char(0) == Some(BOM)
    }

    /// Notes that the disk has held all that the buffer holds now.
    pub fn agree(&mut self) {
        (self.agreed, self.saved) = (self.document(), None);
    }

    /// Agreeing at once would make the buffer look behind our copy of the disk, which is older than the save.
    pub fn note_save(&mut self) {
        self.saved = self.document();
    }

    /// Notes that the disk was read after the last save.
    pub fn confirm_save(&mut self) {
        self.agreed = self.saved.take().or(self.agreed.take());
    }

    pub fn expect_mirrored(&mut self, text: String) {
        self.mirrored = Some(text);
    }

    /// Compares the buffer with the disk's text.
    pub fn relation(&mut self, on_disk: Option<&str>) -> Relation {
        let Some(unsaved) = self.document() else {
            return Relation::TooLarge;
        };
        if on_disk.is_some_and(|text| same_content(text, unsaved.text())) {
            Relation::InSync
        } else if self
            .agreed
            .as_ref()
            .is_some_and(|agreed| same_content(agreed.text(), unsaved.text()))
        {
            Relation::Behind
        } else {
            // Around a save, our copy of the file may be older than the disk, or caught while it was empty.
            let settled = on_disk.filter(|text| self.saved.is_none() && !text.is_empty());
            let has_diverged = settled
                .zip(self.agreed.as_ref())
                .is_some_and(|(text, base)| !same_content(base.text(), text));
            Relation::Edited {
                unsaved,
                base: self.agreed.clone(),
                has_diverged,
            }
        }
    }
}
