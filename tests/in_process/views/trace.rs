//! `trace`, and the proof on a GO that waits to be shipped.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::snapshots::assert_snapshot;
use crate::support::Project;
use crate::support::repository::inbox;

/// A runnable gate, ticked with the evidence of a run of `was_run`.
fn run_gate(head: &str, was_run: &str) -> String {
    let digest = Sha256::digest(format!("v1\0{was_run}\0ok\0"));
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    format!(
        "- [x] {head}\n  CHECK: make\n  EXPECT: ok\n  EVIDENCE: automatic-evidence=v1; \
         def={digest}; exit=0; expect=matched; output-sha256={digest}; output-bytes=2; \
         at=2026-03-05T08:00:00Z\n"
    )
}

fn trace(project: &Project) -> Value {
    project.run(&["trace", "--format=json"]).exits(0).json()
}

fn each(project: &Project, key: &str) -> Value {
    let criteria = trace(project)["criteria"].as_array().unwrap().clone();
    criteria.iter().map(|it| it[key].clone()).collect()
}

#[test]
fn only_a_gate_is_proof_and_the_worst_one_counts() {
    let met = run_gate("AC-001: Holds", "make");
    let seen = |id: &str| format!("- [x] {id}: Holds\n  EVIDENCE: Ana saw it at the shed.\n");
    let open = "- [ ] G2: Also AC-001\n  EVIDENCE: pending\n";
    let outdated = run_gate("AC-001b: Holds", "make old");
    let project = Project::new("//- evidence.md\n- EVID-001: AC-001 passed.");
    project.replace("spec.md", "- AC-001", "- [x] AC-001");
    for (gates, proof) in [
        (met.clone(), "proven"),
        (run_gate("G1: Holds (AC-001)", "make"), "proven"),
        (met.clone() + &seen("AC-001-ui"), "proven"),
        (seen("AC-001"), "attested"),
        (met.clone() + &outdated, "stale"),
        (met.replace("automatic-evidence", "I ran it"), "stale"),
        (met.clone() + &outdated + open, "unproven"),
        (met.replace("[x]", "[ ]"), "unproven"),
        (met.replace("  EXPECT: ok\n", ""), "unproven"),
        (met.clone() + "ABANDON: AC-001 too slow\n", "unproven"),
        (
            "- [x] AC-001: Holds\n  EVIDENCE: pending\n".into(),
            "unproven",
        ),
        (run_gate("AC-002: Unlike AC-001", "make"), "no-gate"),
        (run_gate("AC-0011: Another", "make"), "no-gate"),
        (format!("```\n{met}```\n"), "no-gate"),
    ] {
        for gates in [gates.replace('\n', "\r\n"), gates] {
            project.write("gates.md", &gates);
            assert_eq!(each(&project, "proof")[0], proof, "{gates}");
        }
    }
}

#[test]
fn what_the_engine_would_refuse_is_no_proof_whatever_is_silenced() {
    let project = Project::new("//- /lsp.toml\n[rules]\nunmet-gate = \"off\"");
    project.install("6.4.4");
    project.replace("state.md", "| build |", "| prove |");
    assert_eq!(each(&project, "proof")[1], "attested");
    project.write("gates.md", "- [x] AC-002: Holds\n  EVIDENCE: done\n");
    assert_eq!(each(&project, "proof")[1], "unproven");
}

#[test]
fn a_run_is_stale_once_its_inputs_change() {
    let project = Project::example("current");
    assert_eq!(each(&project, "proof"), json!(["proven", "attested"]));
    project.write("~/src/added.py", "");
    assert_eq!(each(&project, "proof"), json!(["stale", "attested"]));
    let reason = inbox(&project)[0]["reason"].to_string();
    assert!(
        reason.contains("0 proven, 1 attested, 1 not proven"),
        "{reason}"
    );
}

#[test]
fn a_criterion_has_its_whole_text_in_each_form() {
    let project = Project::new("");
    project.write(
        "spec.md",
        "## Acceptance criteria\n- [ ] **AC-009:** **WHEN** held\n  **THEN** refused\n  - a note\n\
         ### AC-002 — `list` works\nProse.\n\n| AC-003 | In a cell | REQ-001 |\n\n\
         - Holds lapse (AC-004)\n## Notes\nAC-005 was cut.\n",
    );
    let texts = [
        "**WHEN** held **THEN** refused",
        "`list` works",
        "In a cell",
        "Holds lapse (AC-004)",
    ];
    assert_eq!(each(&project, "text"), json!(texts));
}

#[test]
fn each_form_shows_the_slices_gates_and_evidence() {
    let project = Project::new(
        "
        //- spec.md edit
          ## Acceptance criteria
        + - AC-004: <b>a|b</b> [x](http://y) *@ana* #1 `c` $d$ \\ &amp; www.z.org
        //- evidence.md
        ## EVID-001 Reserving
        Covers AC-001..AC-002.
        ## EVID-002 Lapsing
        //- traceability.md edit
        + | AC-003 | EVID-002, EVID-009 |
        ",
    );
    let gates = project.read("gates.md").replace("AC-001", "G1");
    project.write("gates.md", gates + &run_gate("AC-001: Holds", "make"));
    let trace = trace(&project);
    assert_eq!(
        json!([trace["version"], trace["slug"]]),
        json!([1, "seed-swap"])
    );
    assert_eq!(
        trace["criteria"][3],
        json!({
            "id": "AC-003",
            "text": "A hold older than seven days no longer blocks a reservation. (REQ-002)",
            "slices": ["SLICE-002"], "gates": ["AC-003"], "evidence": ["EVID-002"],
            "proof": "unproven",
        })
    );
    let text =
        project.transcript(&["trace"]) + &project.transcript(&["trace", "--format=markdown"]);
    assert_snapshot("views/trace", &text);
}

#[test]
fn unreadable_gates_are_not_taken_for_none() {
    let project = Project::new("");
    project.write("gates.md", "\0");
    project.run(&["trace"]).exits(1).says("gates.md has a NUL");
}

#[test]
fn a_go_says_how_much_is_proven() {
    let project = Project::new("//- seal.md\nVerdict: GO\n//- questions.md\n# Questions");
    project.replace("state.md", "| build |", "| seal |");
    let gates = project.read("gates.md").replace("AC-001", "G1");
    project.write("gates.md", gates + &run_gate("AC-001: Holds", "make"));
    let item = &inbox(&project)[0];
    assert_eq!(item["kind"], "ship");
    let reason = item["reason"].as_str().unwrap();
    assert!(reason.contains("3 criteria: 1 proven, 1 attested, 1 not proven"));
    // The server's items come from this status.
    let status = project.run(&["status", "--format=json"]).json();
    assert_eq!(status["workspaces"][0]["state_reason"], reason);
}
