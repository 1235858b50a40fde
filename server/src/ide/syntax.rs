//! The tree-sitter tree of an open file. It serves outline, folding and selection, and never a
//! finding.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use ropey::Rope;
use tree_sitter::{InputEdit, Node, ParseOptions, ParseState, Parser, Point, Tree};

use crate::text::Span;
use crate::workspace::Document;

/// A tree weighs some 60 times its text.
const MAX_PARSED_BYTES: usize = 256 << 10;
const PARSE_TIMEOUT: Duration = Duration::from_millis(500);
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
        self.tree.get_or_init(|| self.parse()).as_ref()
    }

    fn parse(&self) -> Option<Tree> {
        let text = self.document.text();
        // How the parser recovers from an error depends on what it could reuse, so a tree with an
        // error is parsed afresh.
        if let Some(earlier) = &self.earlier
            && let Some(tree) = parse(text, Some(earlier))
            && !tree.root_node().has_error()
        {
            return Some(tree);
        }
        parse(text, None)
    }

    /// The kind and span of every named node, parents first. A span ends with its last visible
    /// character.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, Span)> {
        self.walk(|_| true).into_iter()
    }

    /// As [`Self::nodes`], without the insides of headings, paragraphs, tables and code.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, Span)> {
        self.walk(|node| CONTAINERS.contains(&node.kind()))
            .into_iter()
    }

    fn walk(&self, enters: fn(Node) -> bool) -> Vec<(&str, Span)> {
        let mut nodes = Vec::new();
        let Some(tree) = self.tree() else {
            return nodes;
        };
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if node.is_named() {
                nodes.push((node.kind(), self.visible_span(node)));
            }
            if enters(node) && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return nodes;
                }
            }
        }
    }

    fn visible_span(&self, node: Node) -> Span {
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
        if start.elapsed() < PARSE_TIMEOUT {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut keep_going);
    parser.parse_with_options(&mut read, earlier, Some(options))
}

/// Carries a file's tree from one version to the next. To record an edit parses nothing.
#[derive(Clone, Default)]
pub struct TreeKeeper {
    edited: Option<Tree>,
    current: OnceLock<Arc<Syntax>>,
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
        if let Some(syntax) = self.current.take()
            && let Some(parsed) = syntax.tree.get()
        {
            self.edited.clone_from(parsed);
        }
        let Some(tree) = &mut self.edited else { return };
        let start_byte = before.char_to_byte(characters.start);
        let old_end_byte = before.char_to_byte(characters.end);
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
    pub fn syntax(&self, document: &Arc<Document>) -> Arc<Syntax> {
        let new = || {
            Arc::new(Syntax {
                earlier: self.edited.clone(),
                ..Syntax::new(document.clone())
            })
        };
        self.current.get_or_init(new).clone()
    }
}

fn point(rope: &Rope, offset: usize) -> Point {
    let row = rope.byte_to_line(offset);
    Point {
        row,
        column: offset - rope.line_to_byte(row),
    }
}

/// The incremental tree against a fresh parse, node by node.
#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::RngSeed;

    use super::*;

    #[rustfmt::skip]
    const PIECES: [&str; 24] = [
        "", "\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "🌱", "words", "status: open\n", "|", "| a | b |\n",
        "| - | - |\n", "```\n", "---\n", "===\n", "## q-1\n", "# ", "- ", "1. ", "> ", "<div>\n",
    ];

    fn document(rope: &Rope) -> Arc<Document> {
        Document::new("plan.md".into(), rope.to_string())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_incremental_tree_equals_a_fresh_parse(
            start in prop::collection::vec(select(&PIECES[..]), 0..24),
            edits in prop::collection::vec((any::<Index>(), 0..6_usize, select(&PIECES[..]), any::<bool>()), 1..12),
        ) {
            let (mut rope, mut keeper) = (Rope::from(start.concat()), TreeKeeper::default());
            keeper.syntax(&document(&rope)).tree();
            for (at, length, piece, is_asked_for) in edits {
                let (before, first) = (rope.clone(), at.index(rope.len_chars() + 1));
                let characters = first..rope.len_chars().min(first + length);
                rope.remove(characters.clone());
                rope.insert(first, piece);
                keeper.record(&before, characters, &rope, piece.len());
                if is_asked_for {
                    let (kept, fresh) = (keeper.syntax(&document(&rope)), Syntax::new(document(&rope)));
                    prop_assert!(kept.earlier.is_some());
                    prop_assert_eq!(Vec::from_iter(kept.nodes()), Vec::from_iter(fresh.nodes()), "in {:?}", rope);
                }
            }
        }
    }
}
