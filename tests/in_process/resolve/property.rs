//! A resolve changes no byte outside its fields, whatever surrounds them.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{RESUME, resolve};
use crate::support::{NOW, Project};

/// Whole lines that look like the fields, but are not theirs.
const DECOYS: [&str; 10] = [
    "",
    " \t",
    "Prose with $1, 🌱 and q-7.",
    "```\n## q-7\nstatus: open\n- qid: q-7\n```",
    "~~~~\n~~~\n## Log\n~~~~",
    "## q-70\nstatus: open\nanswer:",
    "## Notes\nanswer: later\n  status: open",
    "| Id | Answer |\n| q-7 | open |\n",
    "## Logistics",
    "<!-- \u{2028} \u{b} -->",
];

/// A line before and after the resolve; none where it does not exist.
type Line = (Option<String>, Option<String>);

fn changed(before: &str, after: &str) -> Line {
    (Some(before.into()), Some(after.into()))
}

fn kept(text: &str) -> Vec<Line> {
    text.split('\n').map(|line| changed(line, line)).collect()
}

fn decoys() -> impl Strategy<Value = Vec<Line>> {
    prop::collection::vec(select(&DECOYS[..]), 0..4)
        .prop_map(|decoys| decoys.into_iter().flat_map(kept).collect())
}

fn question(as_row: bool, pad: &str, answer: &str) -> Vec<Line> {
    if as_row {
        let row =
            |status, answer| format!("| q-7 |{pad}{status}{pad}| blocking | {answer} | a \\| b |");
        let header = kept("## Register\n| Id | Status | Gate | Answer | Note |");
        return [
            header,
            vec![changed(
                &row("open", ""),
                &row("answered", &answer.replace('|', "\\|")),
            )],
        ]
        .concat();
    }
    let fields = vec![
        changed(
            &format!("Status:{pad}open{pad}"),
            &format!("Status:{pad}answered{pad}"),
        ),
        changed("answered_at:", &format!("answered_at: {NOW}")),
        changed("answer:", &format!("answer: {answer}")),
    ];
    [kept("## q-7 — units\noptions: |\n  answer: 1"), fields].concat()
}

/// The cursor, the pause and the log.
fn state(as_rows: bool, pad: &str) -> [Vec<Line>; 3] {
    let field = |key, value| {
        if as_rows {
            format!("| {key} |{pad}{value}{pad}|")
        } else {
            format!("* {key}:{pad}{value}")
        }
    };
    let cursor = vec![
        changed(&field("phase", "build"), &field("phase", "build")),
        changed(
            &field("STATUS", "awaiting_human"),
            &field("STATUS", "running"),
        ),
        changed(
            &field("Next step", "answer q-7"),
            &field("Next step", RESUME),
        ),
    ];
    let pause = [
        "## Awaiting human".into(),
        field("qid", "q-7"),
        field("gate", "blocking"),
    ]
    .map(|line| (Some(line), None));
    let entry = (None, Some(format!("- {NOW} build: resolved q-7")));
    [
        cursor,
        [pause.into(), kept("## Slices")].concat(),
        [kept("## Log\n- started"), vec![entry], kept("\n## End")].concat(),
    ]
}

/// The two versions of a file whose lines end in LF or CRLF as `crlf` says. An added line ends as
/// the one before it.
fn versions(lines: Vec<Line>, crlf: &[bool], has_bom: bool) -> (String, String) {
    let start = if has_bom { "\u{feff}" } else { "" };
    let (mut before, mut after, mut ending) = (start.to_owned(), start.to_owned(), "\n");
    for ((old, new), &is_crlf) in lines.into_iter().zip(crlf.iter().cycle()) {
        if let Some(old) = old {
            ending = if is_crlf { "\r\n" } else { "\n" };
            before += &(old + ending);
        }
        after.extend(new.map(|new| new + ending));
    }
    (before, after)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn a_resolve_changes_no_byte_outside_its_fields(
        [a, b, c, d, e, f] in prop::array::uniform6(decoys()),
        (as_row, as_rows, has_bom) in any::<(bool, bool, bool)>(),
        pad in "[ \t]{1,3}",
        crlf in prop::collection::vec(any::<bool>(), 1..4),
        answer in r"[!-~é🌱]([ -~é🌱]{0,12}[!-~])?",
    ) {
        let [cursor, pause, log] = state(as_rows, &pad);
        let questions = [a, question(as_row, &pad, &answer), kept("## Later"), b].concat();
        let files = [("questions.md", questions), ("state.md", [cursor, c, pause, d, e, log, f].concat())];
        let files = files.map(|(name, lines)| (name, versions(lines, &crlf, has_bom)));
        let project = Project::new("");
        files.iter().for_each(|(name, (before, _))| project.write(name, before));
        resolve(&project, &["--", "q-7", &answer]).exits(0);
        for (name, (_, after)) in files {
            prop_assert_eq!(project.read(name), after);
        }
    }
}
