//! The tree-sitter tree of an open file. It serves outline, folding and selection, and never a finding.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use ropey::Rope;
use tree_sitter::{InputEdit, Node, ParseOptions, ParseState, Parser, Point, Tree};

use crate::text::Span;
use crate::workspace::Document;

/// A tree weighs some 60 times its text.
const MAX_PARSED_BYTES: usize = 256 << 10;
const DEADLINE: Duration = Duration::from_millis(500);
/// The nodes that hold blocks. Most of a tree lies in the others, as words and marks.
const CONTAINERS: [&str; 6] = [
    "document",
    "section",
    "list",
    "list_item",
    "block_quote",
    "ERROR",
];

/// One version of a file, with its tree. The parse happens when the tree is first needed.
pub struct Syntax {
    pub document: Arc<Document>,
    /// An earlier tree, with the edits since then recorded on it.
    earlier: Option<Tree>,
    tree: OnceLock<Option<Tree>>,
}

impl Syntax {
    pub fn new(document: Arc<Document>) -> Self {
        Self {
            document,
            earlier: None,
            tree: OnceLock::new(),
        }
    }

    /// None if the text is too large, or took too long.
    pub fn tree(&self) -> Option<&Tree> {
        let text = self.document.text();
        let reparse = || {
            // How the parser recovers from an error depends on what it could reuse.
            let reused = self
                .earlier
                .as_ref()
                .and_then(|earlier| parse(text, Some(earlier)));
            reused
                .filter(|tree| !tree.root_node().has_error())
                .or_else(|| parse(text, None))
        };
        self.tree.get_or_init(reparse).as_ref()
    }

    /// The kind and span of every named node, parents first. A span ends with its last visible character.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, Span)> {
        self.walk(|_| true)
    }

    /// As [`Self::nodes`], without the insides of headings, paragraphs, tables and code.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, Span)> {
        self.walk(|node| CONTAINERS.contains(&node.kind()))
    }

    fn walk(&self, enters: fn(Node) -> bool) -> impl Iterator<Item = (&str, Span)> {
        let mut cursor = self.tree().map(Tree::walk);
        let all = std::iter::from_fn(move || {
            let walker = cursor.as_mut()?;
            let node = walker.node();
            let is_last = !(enters(node) && walker.goto_first_child())
                && std::iter::from_fn(|| {
                    (!walker.goto_next_sibling()).then(|| walker.goto_parent())
                })
                .any(|rose| !rose);
            if is_last {
                cursor = None;
            }
            Some(node)
        });
        all.filter(Node::is_named)
            .map(|node| (node.kind(), self.visible(node)))
    }

    fn visible(&self, node: Node) -> Span {
        let text = Span::new(node.start_byte(), node.end_byte()).slice(self.document.text());
        Span::new(node.start_byte(), node.start_byte() + text.trim_end().len())
    }
}

fn parse(text: &str, earlier: Option<&Tree>) -> Option<Tree> {
    if text.len() > MAX_PARSED_BYTES {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_md::LANGUAGE.into()).ok()?;
    let start = Instant::now();
    let mut keep_going = |_: &ParseState| {
        if start.elapsed() < DEADLINE {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(
        &mut read,
        earlier,
        Some(ParseOptions::new().progress_callback(&mut keep_going)),
    )
}

/// Carries a file's tree from one version to the next. Recording an edit parses nothing.
#[derive(Default)]
pub struct TreeKeeper {
    edited: Option<Tree>,
    current: Option<Arc<Syntax>>,
}

impl TreeKeeper {
    /// Records that the `characters` of `before` gave way to `inserted` bytes, which made `after`.
    pub fn record(
        &mut self,
        before: &Rope,
        characters: Range<usize>,
        after: &Rope,
        inserted: usize,
    ) {
        if let Some(parsed) = self
            .current
            .take()
            .as_ref()
            .and_then(|syntax| syntax.tree.get())
        {
            self.edited.clone_from(parsed);
        }
        let Some(tree) = &mut self.edited else { return };
        let [start_byte, old_end_byte] =
            [characters.start, characters.end].map(|index| before.char_to_byte(index));
        let new_end_byte = start_byte + inserted;
        tree.edit(&InputEdit {
            start_byte,
            old_end_byte,
            new_end_byte,
            start_position: point(before, start_byte),
            old_end_position: point(before, old_end_byte),
            new_end_position: point(after, new_end_byte),
        });
    }

    /// The syntax of `document`, which is the text after the last recorded edit.
    pub fn syntax(&mut self, document: Arc<Document>) -> Arc<Syntax> {
        self.current
            .get_or_insert_with(|| {
                Syntax {
                    earlier: self.edited.clone(),
                    ..Syntax::new(document)
                }
                .into()
            })
            .clone()
    }
}

fn point(rope: &Rope, offset: usize) -> Point {
    let row = rope.byte_to_line(offset);
    Point {
        row,
        column: offset - rope.line_to_byte(row),
    }
}

#[cfg(test)]
mod tests;
