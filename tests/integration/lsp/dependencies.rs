//! A workspace is checked again when something outside it changes.

use std::fs;

use super::STATE;
use crate::support::Project;
use crate::support::client::HELIX;

#[test]
fn a_note_may_quote_any_file_of_the_root() {
    for subject in ["conventions.md", "work/other/brief.md"] {
        let project = Project::new("//- use sealed");
        project.write(&format!("/{subject}"), "Packets are free.\n");
        project.write(
            "notes.md",
            format!("- NOTE-001: Free\n  SUBJECT: .devrites/{subject}\n  QUOTE: are free\n"),
        );
        let mut client = project.started_client(HELIX);
        assert!(!project.faults(&[]).contains(&"stale-note".into()));
        project.write(&format!("/{subject}"), "Packets cost a pound.\n");
        client.shows("notes.md", "stale-note");
    }
}

#[test]
fn the_sources_are_followed_while_the_seal_phase_is_only_typed() {
    let project = Project::new("//- use sealed");
    project.replace(STATE, "| seal |", "| review |");
    let mut client = project.started_client(HELIX);
    client.open(STATE);
    client.replace(STATE, "| review |", "| seal |");
    client.diagnostics(STATE);
    project.write("~/src/a.rs", "changed\n");
    client.shows("evidence.md", "stale-candidate");
}

#[test]
fn a_parents_unreadable_file_stops_excusing_ids_once_it_is_gone() {
    let project = Project::new(
        "//- /work/shelf/state.md\n- Phase: frame\n- Status: running\n\
         //- state.md edit\n+ | sequence_parent | shelf |\n+ | sequence_position | 2 |",
    );
    project.write("/work/shelf/spec.md", b"caf\xe9\n");
    project.write("plan.md", "This builds on AC-777.\n");
    let mut client = project.started_client(HELIX);
    client.shows_only("plan.md", &[]);
    fs::remove_file(project.path("/work/shelf/spec.md")).unwrap();
    client.shows("plan.md", "undefined-id");
}
