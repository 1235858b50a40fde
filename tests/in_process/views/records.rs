//! The forms in which agents write `decisions.md` and `assumptions.md`.

use crate::support::Project;
use crate::support::repository::review;

/// The id and the text of each entry that a review finds in the file `name`. It must find the same
/// with CRLF and a BOM. An id that is made from the text is given as `DEC-x`.
#[track_caller]
fn entries(name: &str, text: &str) -> Vec<String> {
    let project =
        Project::new("//- questions.md remove\n//- decisions.md remove\n//- assumptions.md remove");
    let read = |text: &str| {
        project.write(name, text);
        let mut found = Vec::new();
        for item in review(&project) {
            let id = item["id"].as_str().unwrap();
            let id = id.find('x').map_or(id, |x| &id[..=x]);
            found.push(format!("{id} {}", item["text"].as_str().unwrap()));
        }
        found.sort();
        found
    };
    let found = read(text);
    assert_eq!(
        read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        found
    );
    found
}

#[track_caller]
fn decisions(text: &str) -> Vec<String> {
    entries("decisions.md", text)
}

#[test]
fn one_entry_in_each_of_its_forms() {
    for text in [
        "- DEC-001: Poll hourly\n",
        "* **DEC-001** — Poll hourly\n",
        "- **DEC-001:** Poll hourly\n",
        "- **DEC-001: Poll hourly**\n",
        "1. [DEC-001] Poll hourly\n",
        "- DEC-001: Poll\n  hourly\n",
        "- DEC-001: Poll\nhourly\n\nA remark.\n",
        "- 2026-03-04 DEC-001: Poll hourly\n",
        "DEC-001: Poll hourly\n",
        "## DEC-001 Poll hourly\n",
        "### DEC-001 — Poll hourly\nStatus: accepted\nFiles: src/poll.rs\n",
        "## DEC-001\n\nPoll\nhourly\n",
        "## DEC-001\n- **Status:** accepted\n- **Decision:** Poll hourly\n",
        "| Decision ID | Status | Decision |\n| --- | --- | --- |\n| DEC-001 | accepted | Poll hourly |\n",
        "| **DEC-001** | Poll hourly |\n",
        "| ID | Title |\n| - | - |\n| DEC-001 | Polling |\n\n## DEC-001 Poll hourly\n",
    ] {
        assert_eq!(decisions(text), ["DEC-001 Poll hourly"], "{text}");
    }
}

#[test]
fn the_gist_comes_first_and_the_reasons_after_it() {
    let row = "| Decision ID | Context | Decision | Options |\n| - | - | - | - |\n\
               | DEC-001 | No push \\| pull | Poll hourly | — |\n";
    assert_eq!(
        decisions(row),
        ["DEC-001 Poll hourly\nContext: No push | pull"]
    );
    let section = "## DEC-001 Poll hourly\n- Context: no push\n\n### Why\nIt is cheap.\n\n\
                   ## DEC-002 Keep a week\n";
    assert_eq!(
        decisions(section),
        [
            "DEC-001 Poll hourly\nContext: no push\nWhy\nIt is cheap.",
            "DEC-002 Keep a week"
        ]
    );
}

#[test]
fn an_entry_with_no_id_gets_one() {
    for text in [
        "- 2026-03-04: Poll hourly\n",
        "2026-03-04 — Poll hourly\n",
        "## 2026-03-04 Poll hourly\n",
        "# Decisions\n\n- Poll hourly\n",
        "## 2026-03-04\n- Poll hourly\n",
        "| Date | Decision |\n| - | - |\n| 2026-03-04 | Poll hourly |\n",
    ] {
        assert_eq!(decisions(text), ["DEC-x Poll hourly"], "{text}");
    }
    assert_eq!(
        entries("assumptions.md", "- One terminal\n"),
        ["ASM-x One terminal"]
    );
}

#[test]
fn what_is_no_entry_is_passed_over() {
    for text in [
        "# Decisions\n\nNothing has been decided yet.\n",
        "- None yet.\n",
        "- DEC-001: <decision>\n",
        "## DEC-001\n",
        "| Decision ID | Decision |\n| - | - |\n| DEC-001 | TBD |\n|  |  |\n",
        "| Topic | Owner |\n| - | - |\n| Polling | us |\n",
        "```\n- DEC-001: An example\n```\n",
        "<!--\n- DEC-001: An example\n-->\n",
        "## Dead ends\n- DEC-001: Push\n- 2026-03-04: Mail\n### DEC-002 Pigeons\n",
        "## Carry-forward constraints\n- DEC-001: Keep the file format\n",
        "## Context\n- The shed is cold\n",
        "DEC-001 was hard to settle.\n",
        "- DEC-001: Seven days (q-2026-03-02-001)\n",
        "## DEC-001 Push\nStatus: superseded by the next one\n",
    ] {
        assert_eq!(decisions(text), [""; 0], "{text}");
    }
    let with_remark = "- DEC-001: Use Q-learning\n- See the wiki too\n";
    assert_eq!(decisions(with_remark), ["DEC-001 Use Q-learning"]);
}
