//! Acceptance criteria that no slice or no test names.

use super::{blockers, blocks, in_phase, passes, replaced};
use crate::support::check;

const RULE: &str = "unmapped-acceptance";

#[test]
fn a_criterion_is_reported_in_the_spec_for_the_file_that_lacks_it() {
    check(
        "
        //- ignore stale-readiness
        //- spec.md edit
          ## Acceptance criteria
        + - AC-004: Holds are listed; see AC-004.
            ^^^^^^ warning unmapped-acceptance: not named in test-plan.md
        //- tasks.md edit
        + Later: AC-004
        ",
    );
}

#[test]
fn every_mention_in_the_section_counts() {
    let with = |text: &str| {
        replaced(
            &in_phase("plan"),
            "spec.md",
            "\n## Out of scope",
            &format!("{text}\n## Out of scope"),
        )
    };
    for text in ["See AC-004.", "### Deeper\nAC-004", "OLD-AC-004"] {
        blocks(&with(text), RULE, "AC-004 is not named in tasks.md");
    }
    for text in [
        "## Later\n- AC-004: x",
        " ## Indented\nAC-004",
        "AC-04, AC-0004, MAC-004, AC-004a, AC4, ac-004",
    ] {
        passes(&with(text), RULE);
    }
}

#[test]
fn only_the_exact_heading_starts_the_section() {
    let under = |heading: &str| {
        replaced(
            "",
            "spec.md",
            "## Acceptance criteria",
            &format!("{heading}\nAC-004"),
        )
    };
    assert_eq!(
        blockers(&under("  ##  ACCEPTANCE Criteria \r"), RULE).len(),
        2
    );
    for heading in [
        "### Acceptance criteria",
        "## Acceptance criteria (draft)",
        "## ADDED Requirements",
    ] {
        passes(&under(heading), RULE);
    }
}

#[test]
fn any_substring_names_a_criterion() {
    for text in ["AC-0031", "\n```\nAC-003\n```", "<!-- xAC-003 -->"] {
        passes(&replaced("", "tasks.md", "AC-003", text), RULE);
    }
}

#[test]
fn a_range_or_shorthand_covers_only_what_it_spells() {
    check(
        "
        //- ignore stale-readiness
        //- tasks.md edit
        - Satisfies: AC-001, AC-002
        + Satisfies: AC-001–AC-003
                     ^^^^^^^^^^^^^ warning unmapped-acceptance: does not cover AC-002
        ",
    );
    for text in ["AC-001..AC-003", "AC-001/002"] {
        blocks(
            &replaced("", "tasks.md", "AC-001, AC-002", text),
            RULE,
            "does not cover AC-002",
        );
    }
}
