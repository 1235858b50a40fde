//! The fuzzers' checks, on their seeds and on each input that once broke them.

use std::path::Path;

use devrites_lsp::invariants::{models, resolving, scanner};
use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::{Project, files_under};

#[rustfmt::skip]
const SCRAPS: [&str; 20] = [
    "", "é", "\n", "\r\n", "\u{feff}", "\"", "\\", "`", "|", "{", "<", ">", "<!--", "\n```\n", "\n## ",
    "\n- [ ] ", "AC-999..AC-001", " SLICE-99999999999", "[NEEDS DECISION: ", "\nDriver waiver: ",
];

#[test]
fn the_seeds_keep_every_invariant() {
    let seeds = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    assert!(!seeds.is_empty());
    for seed in seeds.values() {
        [scanner, models, resolving]
            .into_iter()
            .for_each(|check| check(seed));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_current_workspace_keeps_every_invariant(
        phase in select(&["vet", "polish", "seal", "ship"][..]),
        is_workflow: bool,
        damage in vec((any::<Index>(), 0..12_usize, select(&SCRAPS[..])), 1..20),
    ) {
        let mut input = current_workspace(is_workflow).replace("phase | seal", &format!("phase | {phase}"));
        for (place, length, scrap) in damage {
            let start = input.floor_char_boundary(place.index(input.len()));
            input.replace_range(start..input.floor_char_boundary(start + length), scrap);
        }
        models(&input);
    }
}

/// The files of the current example, as a fuzzer's input.
fn current_workspace(is_workflow: bool) -> String {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut input = String::new();
    for (name, text) in files_under(&top.join("examples/current/.devrites/work/seed-swap")) {
        input += &format!("//- {name}\n{text}");
    }
    if is_workflow {
        input += include_str!("../../fixtures/workflow.txt");
    }
    input
}

#[test]
fn an_answer_that_would_cut_a_table_from_its_header_is_refused() {
    let input = "//- questions.md\n## q-1\nstatus: open\nquestion: Which?\n  | ID | Status | Gate |\n| Q-2 | open | blocking |\n";
    resolving(input);
    let project = Project::new(input);
    let before = project.snapshot();
    project
        .run(&["resolve", "q-1", "Yes"])
        .exits(1)
        .says("would change other questions");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn an_answer_that_would_also_close_a_question_under_a_misspelt_heading_is_refused() {
    for heading in ["#**q-2", "### **q-2 Which size?**", "### q-2"] {
        let input = format!(
            "//- questions.md\n## q-1\nstatus: open\ngate: advisory\nquestion: Which?\n\n\
             {heading}\nstatus: open\nquestion: Which size?\nanswer: A draft\n"
        );
        resolving(&input);
        let project = Project::new(&input);
        let before = project.snapshot();
        project
            .run(&["resolve", "q-1", "Yes"])
            .exits(1)
            .says("has run into another question at line 6");
        assert_eq!(project.snapshot(), before);
    }
}
