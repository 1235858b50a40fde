//! The fuzzers' checks, on their seeds and on each input that once broke them.

use std::path::Path;

use devrites_lsp::invariants::{models, resolving, scanner};

use crate::support::{Project, files_under};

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
