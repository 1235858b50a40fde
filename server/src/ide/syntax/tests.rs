//! The incremental tree against a fresh parse, node by node.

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
