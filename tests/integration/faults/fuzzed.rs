//! The fuzzers' checks, on their seeds and on each input that once broke them.

use std::path::Path;

use devrites_lsp::invariants::{models, resolving, scanner};

use crate::support::files_under;

#[test]
fn the_seeds_keep_every_invariant() {
    let seeds = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    assert!(!seeds.is_empty());
    for seed in seeds.values() {
        [scanner, models, resolving].into_iter().for_each(|check| check(seed));
    }
}
