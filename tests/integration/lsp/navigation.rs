//! Definitions, references and highlights.

use serde_json::{Value, json};

use super::{HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX, VSCODE, items};

/// For each family an id, the file that defines it, its definition from that file's second line,
/// and a hover's title.
const FAMILIES: [(&str, &str, &str, &str); 15] = [
    (
        "REQ-007",
        "spec.md",
        "- REQ-007: Holds end.\n  Always.",
        "REQ-007, requirement",
    ),
    (
        "AC-007",
        "spec.md",
        "- [ ] **AC-007**: A hold ends.",
        "AC-007, acceptance criterion",
    ),
    (
        "EDGE-007",
        "spec.md",
        "| EDGE-007 | A leap day |",
        "EDGE-007, edge case",
    ),
    (
        "PROH-007",
        "spec.md",
        "1. PROH-007: No payments.",
        "PROH-007, prohibition",
    ),
    (
        "INV-007",
        "spec.md",
        "INV-007 One holder.",
        "INV-007, invariant",
    ),
    (
        "SLICE-007",
        "tasks.md",
        "## SLICE-007 Lapse\nGoal: End holds.",
        "SLICE-007, slice",
    ),
    (
        "DEC-007",
        "decisions.md",
        "### DEC-007: Seven days\n\nIt spans a Saturday.",
        "DEC-007, decision",
    ),
    (
        "ASM-007",
        "assumptions.md",
        "- ASM-007: One terminal.",
        "ASM-007, assumption",
    ),
    (
        "DRIFT-007",
        "drift.md",
        "## DRIFT-007 Two terminals",
        "DRIFT-007, drift entry",
    ),
    (
        "EVID-007",
        "evidence.md",
        "| EVID-007 | It ran |",
        "EVID-007, evidence",
    ),
    (
        "EVID-008",
        "browser-evidence.md",
        "## EVID-008 It showed",
        "EVID-008, evidence",
    ),
    (
        "NOTE-007",
        "notes.md",
        "- NOTE-007: Why seven\n  BODY: Saturdays.",
        "NOTE-007, note",
    ),
    ("NOTE-why", "notes.md", "- NOTE-why: Why seven", "Note"),
    (
        "T7",
        "test-plan.md",
        "| T7 | Day eight is free |",
        "T7, test requirement",
    ),
    (
        "G7",
        "gates.md",
        "- [ ] G7: A hold ends\n  EVIDENCE: pending",
        "Gate",
    ),
];

const DELTAS: &str = "
//- /specs/shelf/spec.md
### Requirement: Holds lapse
The shelf SHALL free a packet.
//- spec.md
## MODIFIED Requirements — capability: shelf
### Requirement: Holds lapse
## ADDED Requirements — capability: shelf
### Requirement: Holds are listed
//- /work/beds/state.md
//- /work/beds/spec.md
## REMOVED Requirements — capability: shelf
### Requirement: Holds lapse
## ADDED Requirements
### Requirement: Holds lapse";

impl Client<'_> {
    /// Each place as `file:line text`, the file named as in a fixture.
    #[track_caller]
    pub(super) fn described(&self, places: &[Value]) -> Vec<String> {
        let describe = |place: &Value| {
            let (uri, line) = (
                place["uri"].as_str().unwrap(),
                place["range"]["start"]["line"].as_u64().unwrap() + 1,
            );
            let name = uri
                .replace(&(self.uri("/work/seed-swap") + "/"), "")
                .replace(&self.uri("~/.devrites"), "");
            format!("{name}:{line} {}", self.covered(uri, &place["range"]))
        };
        places.iter().map(describe).collect()
    }

    #[track_caller]
    fn places(&mut self, method: &str, name: &str, needle: &str) -> Vec<String> {
        let places = self.look_up(method, name, needle);
        self.described(items(&places))
    }
}

#[test]
fn each_family_has_its_exact_definition_references_and_hover() {
    for (id, owner, definition, title) in FAMILIES {
        let project = Project::new(&format!("//- {owner}\n# Title\n{definition}\n# Next"));
        project.write(
            "plan.md",
            format!("🌱 See {id}, but not X{id}, {id}0 or OPS-{id}.\n```\n{id}\n```\n({id})\n"),
        );
        let mut client = project.client(VSCODE);
        let [defined, first, second] =
            [format!("{owner}:2"), "plan.md:1".into(), "plan.md:5".into()]
                .map(|at| format!("{at} {id}"));
        assert_eq!(client.places("definition", "plan.md", id), [&*defined]);
        assert_eq!(
            client.places("references", owner, id),
            [defined, first, second]
        );
        let hover = client.look_up("hover", "plan.md", &format!("{id}$0"));
        let text = hover["contents"]["value"].as_str().unwrap();
        assert!(
            text.starts_with(&format!("**{title}**\n\n```text\n{definition}\n```")),
            "{text}"
        );
        assert_eq!(client.covered("plan.md", &hover["range"]), id);
    }
}

#[test]
fn a_question_leads_to_its_block_or_its_row() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    let places =
        ["questions.md:10", "state.md:10", "state.md:15"].map(|at| format!("{at} {HOLDER}"));
    assert_eq!(client.places("definition", STATE, HOLDER), places[..1]);
    assert_eq!(client.places("references", QUESTIONS, HOLDER), places);

    let project = Project::new("//- use register\n//- plan.md\nSee Q-002 and Q-003.");
    let mut client = project.client(HELIX);
    assert_eq!(
        client.places("definition", "plan.md", "Q-002"),
        ["questions.md:7 Q-002"]
    );
    assert_eq!(
        client.places("definition", "plan.md", "Q-003"),
        ["questions.md:10 Q-003"]
    );
    assert_eq!(
        client.places("references", "plan.md", "Q-003"),
        [
            "questions.md:10 Q-003",
            "plan.md:1 Q-003",
            "questions.md:8 Q-003"
        ]
    );
}

#[test]
fn ranges_and_shorthand_name_every_id_in_them() {
    let spec = "- DEC-001: a\n- DEC-002: b\n- DEC-003: c\n- DEC-004: d\n";
    let project = Project::new(&format!(
        "//- decisions.md\n{spec}//- plan.md\nDEC-001–DEC-003\nDEC-004/002\nDEC-001..003\nDEC-001/003"
    ));
    project.write("decision-coverage.md", "All is settled.\n");
    let mut client = project.client(HELIX);
    assert_eq!(
        client.places("definition", "plan.md", "/0$002"),
        ["decisions.md:2 DEC-002"]
    );
    assert_eq!(
        client.places("definition", "plan.md", "–DEC$0-003"),
        ["decisions.md:3 DEC-003"]
    );
    assert_eq!(
        client.places("references", "decisions.md", "DEC-002"),
        [
            "decisions.md:2 DEC-002",
            "plan.md:1 DEC-001–DEC-003",
            "plan.md:2 002",
            "plan.md:3 DEC-001..003"
        ]
    );
}

#[test]
fn a_duplicate_has_two_definitions_and_an_unknown_id_or_an_example_none() {
    let project = Project::new(
        "//- decisions.md\n- DEC-001: a\n- DEC-001: b\n//- plan.md\nDEC-001 DEC-009\n```\nAC-001\n```",
    );
    let mut client = project.client(HELIX);
    assert_eq!(
        client.places("definition", "plan.md", "DEC-001"),
        ["decisions.md:1 DEC-001", "decisions.md:2 DEC-001"]
    );
    for needle in ["DEC-009", "AC-001"] {
        assert!(client.places("definition", "plan.md", needle).is_empty());
        assert_eq!(client.look_up("hover", "plan.md", needle), Value::Null);
    }
}

#[test]
fn references_can_leave_out_the_definition_and_highlights_mark_it() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    let params = json!({ "position": client.at("tasks.md", "SLICE-001"), "context": { "includeDeclaration": false } });
    let places = client.about("tasks.md", "references", params);
    let mut places = client.described(items(&places));
    places.retain(|place| place.starts_with("tasks.md"));
    assert_eq!(places, ["tasks.md:12 SLICE-001"]);
    let highlights = client.look_up("documentHighlight", "tasks.md", "SLICE-001");
    let seen: Vec<_> = items(&highlights)
        .iter()
        .map(|one| json!([one["range"]["start"]["line"], one["kind"]]))
        .collect();
    assert_eq!(seen, [json!([2, 3]), json!([11, 2])]);
}

#[test]
fn an_unsaved_definition_counts_at_its_unsaved_place() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    client.open("spec.md");
    client.edit("spec.md", 0..0, "🌱\n\n");
    assert_eq!(
        client.places("definition", "tasks.md", "AC-003"),
        ["spec.md:12 AC-003"]
    );
}

#[test]
fn a_slug_leads_to_its_cursor_in_work_or_the_archive() {
    let project = Project::new(
        "//- state.md edit\n  | schema | 4 |\n+ | sequence_parent | old |
//- /archive/old/state.md\n- Phase: done
//- /work/next/state.md\n- Phase: frame\n- sequence_parent: seed-swap",
    );
    let mut client = project.client(HELIX);
    assert_eq!(
        client.places("definition", "/ACTIVE", "swap"),
        ["state.md:1 # State"]
    );
    assert_eq!(
        client.places("definition", STATE, "old"),
        ["/archive/old/state.md:1 - Phase: done"]
    );
    assert_eq!(
        client.places("references", "/work/next/state.md", "seed"),
        [
            "state.md:1 # State",
            "/ACTIVE:1 seed-swap",
            "/work/next/state.md:2 seed-swap"
        ]
    );
    assert!(
        client
            .hover("/ACTIVE", "seed")
            .contains("phase: build\nstatus: running")
    );
}

#[test]
fn a_requirements_name_in_a_delta_leads_to_its_capabilitys_spec() {
    let project = Project::new(DELTAS);
    let mut client = project.client(VSCODE);
    let places = [
        "/specs/shelf/spec.md:1",
        "/work/beds/spec.md:2",
        "spec.md:2",
    ]
    .map(|at| format!("{at} Holds lapse"));
    assert_eq!(client.places("definition", "spec.md", "lapse"), places[..1]);
    assert_eq!(
        client.places("references", "/specs/shelf/spec.md", "lapse"),
        places
    );
    assert_eq!(
        client.places("definition", "spec.md", "listed"),
        ["spec.md:4 Holds are listed"]
    );
    assert!(
        client
            .hover("spec.md", "lapse")
            .contains("The shelf SHALL free a packet.")
    );
    let of_another_capability = "ADDED Requirements\n### Requirement: $0Holds";
    assert_eq!(
        client.places("definition", "/work/beds/spec.md", of_another_capability),
        ["/work/beds/spec.md:4 Holds lapse"]
    );
}

#[test]
fn a_gates_check_and_its_preflight_row_lead_to_each_other() {
    let project = Project::new("//- use base");
    let mut client = project.client(HELIX);
    let [row, check] = [
        "test-plan.md:6 cargo test reserve",
        "gates.md:4 cargo test reserve",
    ];
    assert_eq!(
        client.places("definition", "gates.md", "test reserve"),
        [row]
    );
    assert_eq!(
        client.places("references", "test-plan.md", "test reserve"),
        [row, check]
    );
    assert!(
        client
            .hover("gates.md", "test reserve")
            .contains("| Reservation tests |")
    );
    client.open("gates.md");
    client.replace("gates.md", "test reserve", "test reserved");
    assert!(
        client
            .places("definition", "gates.md", "test reserve")
            .is_empty()
    );
}
