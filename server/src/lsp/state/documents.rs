//! The open files: each one's text, version and tree.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use lsp_types::{DidChangeTextDocumentParams, Position, TextDocumentItem, Url};
use ropey::Rope;

use super::sync::{BaseOrigin, DiskSync, Opening, SyncTracker};
use crate::disk;
use crate::ide::syntax::TreeKeeper;
use crate::lsp::converter::OpenFile;
use crate::lsp::scope::{Address, CheckScope};
use crate::lsp::snapshot::BufferView;
use crate::model::artifact::MAX_FILE_BYTES;
use crate::text::{BOM, Encoding};
use crate::workspace::Document;

/// Room for a file at the limit whose line endings an editor has doubled.
const MAX_BUFFER_BYTES: usize = 2 * MAX_FILE_BYTES;

/// Bringing a buffer up to the disk after a command, for a client that does not reload.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mirror {
    pub is_wanted: bool,
    /// Whether an edit is on its way. A second, made for the same version, would be refused or be
    /// applied to the wrong text.
    pub is_sent: bool,
}

#[derive(Clone)]
pub struct OpenDocument {
    pub uri: Url,
    pub address: Address,
    pub scope: CheckScope,
    pub version: i32,
    /// Rises with every change to any document. Unlike a version, it is never used twice.
    pub revision: u64,
    pub sync: SyncTracker,
    pub mirror: Mirror,
    rope: Rope,
    /// The rope's text, scanned when it is first needed.
    document: OnceLock<Arc<Document>>,
    tree: TreeKeeper,
}

impl OpenDocument {
    /// The present text, unless it is far over the limit.
    pub fn document(&self) -> Option<&Arc<Document>> {
        if self.rope.len_bytes() > MAX_BUFFER_BYTES {
            return None;
        }
        let document = self.document.get_or_init(|| {
            let text = String::from(&self.rope);
            Document::new(self.address.path.clone(), text)
        });
        Some(document)
    }

    pub fn view(&self) -> Option<BufferView> {
        Some(BufferView {
            syntax: self.tree.syntax(self.document()?),
            version: self.version,
        })
    }

    pub fn open_file(&self) -> OpenFile {
        OpenFile {
            uri: self.uri.clone(),
            has_bom: self.rope.get_char(0) == Some(BOM),
        }
    }

    /// Notes the text that its file has right now. None if that is absent or cannot be read.
    pub fn note_read(&mut self, on_disk: Option<Arc<Document>>) {
        if !self.sync.is_read() {
            // A time in the future comes from another machine's clock, and says nothing.
            let modified = disk::modification_time(&self.address.path);
            self.sync
                .note_first_read(modified.filter(|&time| time <= SystemTime::now()));
        }
        self.sync.note_read(on_disk);
    }

    pub fn update_sync(&mut self) {
        let document = self.document().cloned();
        self.sync.update(document.as_ref());
    }

    /// A copy that has been compared with `text`, which was read from the disk just now.
    pub fn compared_with(&self, text: &str) -> Self {
        let mut copy = self.clone();
        let disk = Document::new(self.address.path.clone(), text.into());
        copy.note_read(Some(disk));
        copy.update_sync();
        copy
    }

    /// Whether it is only a guess that the text it was opened with holds nothing of the user's.
    pub fn may_have_come_with_edits(&self) -> bool {
        self.sync.base_origin() == Some(BaseOrigin::GuessedFromBuffer)
    }

    /// The index in the rope of `position`, clamped to its line and rounded down to a character.
    fn character_at(&self, position: Position, encoding: Encoding) -> usize {
        let Some(line) = self.rope.get_line(position.line as usize) else {
            return self.rope.len_chars();
        };
        let column = position.character as usize;
        let index = match encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Encoding::Characters => column,
        };
        let backwards = line.chars_at(line.len_chars()).reversed();
        let ending_length = backwards.take_while(|c| matches!(c, '\n' | '\r')).count();
        let line_length = line.len_chars() - ending_length;
        let line_start = self.rope.line_to_char(position.line as usize);
        line_start + index.min(line_length)
    }
}

/// One file may be open under several URIs, as through a link. Each is a document of its own.
#[derive(Default)]
pub struct Documents {
    by_uri: BTreeMap<Url, OpenDocument>,
    last_revision: u64,
    /// Neovim reloads a buffer by closing and opening it, and can undo that reload all the same.
    last_closed: Option<(Url, SyncTracker)>,
}

impl Documents {
    /// The `document` of `opening` is ignored. It is filled in here, from the text of `item`.
    pub fn open(&mut self, address: Address, item: TextDocumentItem, opening: Opening) {
        self.last_revision += 1;
        let rope = Rope::from_str(&item.text);
        let mut scanned = None;
        if item.text.len() <= MAX_BUFFER_BYTES {
            scanned = Some(Document::new(address.path.clone(), item.text));
        }
        let mut sync = SyncTracker::new(Opening {
            document: scanned.clone(),
            ..opening
        });
        if let Some((uri, closed)) = self.last_closed.take()
            && uri == item.uri
        {
            sync.inherit_bases(closed);
        }
        let cached_document = match scanned {
            Some(scanned) => OnceLock::from(scanned),
            None => OnceLock::new(),
        };
        let document = OpenDocument {
            uri: item.uri.clone(),
            scope: address.scope(),
            address,
            version: item.version,
            revision: self.last_revision,
            sync,
            mirror: Mirror::default(),
            rope,
            document: cached_document,
            tree: TreeKeeper::default(),
        };
        self.by_uri.insert(item.uri, document);
    }

    /// None if the file is not open.
    pub fn edit(
        &mut self,
        params: DidChangeTextDocumentParams,
        encoding: Encoding,
    ) -> Option<&OpenDocument> {
        let open = self.by_uri.get_mut(&params.text_document.uri)?;
        open.sync.note_edit(open.rope.clone());
        for change in params.content_changes {
            let replaced = match change.range {
                Some(range) => {
                    let start = open.character_at(range.start, encoding);
                    let end = open.character_at(range.end, encoding);
                    // A client may send a range that ends before it starts.
                    start.min(end)..start.max(end)
                }
                None => 0..open.rope.len_chars(),
            };
            let before = open.rope.clone();
            open.rope.remove(replaced.clone());
            open.rope.insert(replaced.start, &change.text);
            open.tree
                .record(&before, replaced, &open.rope, change.text.len());
        }
        self.last_revision += 1;
        open.revision = self.last_revision;
        open.version = params.text_document.version;
        open.document = OnceLock::new();
        open.mirror.is_sent = false;
        Some(open)
    }

    pub fn close(&mut self, uri: &Url) -> Option<OpenDocument> {
        let closed = self.by_uri.remove(uri)?;
        self.last_closed = Some((uri.clone(), closed.sync.clone()));
        Some(closed)
    }

    pub fn get(&self, uri: &Url) -> Option<&OpenDocument> {
        self.by_uri.get(uri)
    }

    pub fn get_mut(&mut self, uri: &Url) -> Option<&mut OpenDocument> {
        self.by_uri.get_mut(uri)
    }

    pub fn iter(&self) -> impl Iterator<Item = &OpenDocument> {
        self.by_uri.values()
    }

    pub fn in_scope<'a>(&'a self, scope: &'a CheckScope) -> impl Iterator<Item = &'a OpenDocument> {
        self.iter().filter(move |open| open.scope == *scope)
    }

    pub fn in_scope_mut<'a>(
        &'a mut self,
        scope: &'a CheckScope,
    ) -> impl Iterator<Item = &'a mut OpenDocument> {
        self.by_uri
            .values_mut()
            .filter(move |open| open.scope == *scope)
    }

    pub fn at_path<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a OpenDocument> {
        self.iter().filter(move |open| open.address.path == path)
    }

    /// Whether `open` is the buffer that stands for its file when other files are checked: of those
    /// with unsaved edits, or else of all, the one that changed last.
    pub fn is_primary(&self, open: &OpenDocument) -> bool {
        let rank = |open: &OpenDocument| {
            let has_unsaved_edits = DiskSync::has_unsaved_edits(open.sync.state());
            (has_unsaved_edits, open.revision)
        };
        self.at_path(&open.address.path)
            .all(|twin| rank(twin) <= rank(open))
    }
}
