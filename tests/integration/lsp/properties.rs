//! What holds after any sequence of edits.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX, VSCODE};

#[rustfmt::skip]
const PIECES: [&str; 32] = [
    "", "", "\n", "\n\n", "\r\n", "\r", " ", "  ", "\t", "🌱", "é", "\u{2028}", "|", "| a | b |\n| - | - |\n", "|  |\n",
    "```\n", "---\n", "===\n", "# ", "\n## q-7\n", "- ", "1. ", "> ", "**", "<div>\n", "status: open\n",
    "gate: blocking\n", "answer: yes\n", "\n- qid: q-7\n", "\n- Phase: vet\n", "\n## Awaiting Human\n", "AC-002",
];
const FILES: [&str; 6] = [STATE, STATE, QUESTIONS, QUESTIONS, "tasks.md", "/ACTIVE"];
const FIXTURES: [&str; 3] = [
    "//- use table-pause",
    "//- use list-pause",
    "//- use register",
];

/// Where it starts, how many bytes it removes, and what it puts there.
type Keystroke = (Index, usize, &'static str);

fn keystroke() -> impl Strategy<Value = Keystroke> {
    (
        any::<Index>(),
        prop_oneof![Just(0), 0..40_usize],
        select(&PIECES[..]),
    )
}

fn settings() -> ProptestConfig {
    let cases = ProptestConfig::default().cases / 8;
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

impl Client<'_> {
    fn strike(&mut self, name: &str, (start, length, piece): Keystroke) {
        let text = self.text(name);
        let start = start.index(text.len() + 1);
        let [start, end] = [start, start + length].map(|offset| text.floor_char_boundary(offset));
        let outside_crlf = |at: usize| {
            at - usize::from(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        };
        self.edit(name, outside_crlf(start)..outside_crlf(end), piece);
    }

    /// All that the tree gives, with a selection from every line.
    fn structure(&mut self, name: &str) -> [Value; 3] {
        let text = self.text(name);
        let positions: Vec<Value> = (0..text.lines().count())
            .map(|line| json!({ "line": line, "character": 2 }))
            .collect();
        ["documentSymbol", "foldingRange", "selectionRange"]
            .map(|method| self.about(name, method, json!({ "positions": positions })))
    }
}

proptest! {
    #![proptest_config(settings())]

    #[test]
    fn findings_equal_check_on_the_final_text(
        fixture in select(&FIXTURES[..]),
        capabilities in select(&[HELIX, VSCODE][..]),
        edits in prop::collection::vec((select(&FILES[..]), keystroke()), 1..24),
    ) {
        let (project, twin) = (Project::new(fixture), Project::new(fixture));
        // Both depend on what is unsaved.
        let config = "[rules]\nedited-history = \"off\"\nstale-readiness = \"off\"\n";
        [&project, &twin].into_iter().for_each(|project| project.write("/lsp.toml", config));
        let mut client = project.client(capabilities);
        FILES.into_iter().for_each(|name| client.open(name));
        edits.into_iter().for_each(|(name, keystroke)| client.strike(name, keystroke));
        FILES.into_iter().for_each(|name| twin.write(name, client.text(name)));
        client.shows_findings(&twin.findings(&[]));
    }

    #[test]
    fn the_incremental_tree_gives_what_a_fresh_parse_gives(
        fixture in select(&FIXTURES[..]),
        name in select(&FILES[..5]),
        bursts in prop::collection::vec(prop::collection::vec(keystroke(), 1..4), 1..8),
    ) {
        let project = Project::new(fixture);
        let (mut client, mut fresh) = (project.client(VSCODE), project.client(VSCODE));
        client.open(name);
        client.structure(name);
        for burst in bursts {
            burst.into_iter().for_each(|keystroke| client.strike(name, keystroke));
            fresh.open_with(name, &client.text(name));
            prop_assert_eq!(client.structure(name), fresh.structure(name), "in {:?}", client.text(name));
            fresh.close(name);
        }
    }

    #[test]
    fn quick_fixes_come_to_an_end(
        fixture in select(&FIXTURES[..]),
        name in select(&FILES[..]),
        edits in prop::collection::vec(keystroke(), 1..24),
    ) {
        let project = Project::new(fixture);
        let mut client = project.client(HELIX);
        client.open(name);
        edits.into_iter().for_each(|keystroke| client.strike(name, keystroke));
        client.apply_every_fix(name);
    }
}
