//! Ways of typing a file that move its columns, and change no finding. [`crate::support::check`]
//! tries the others.

use crate::support::Project;

const FAULTS: &str = "
    //- state.md edit
    + - afk_slices_remaining: -1
    + - return_phase: prove
    + | active_slice | SLICE-001 |
    + - qid: q-404
    //- /AFK
    max_slices: many
    continue_sequence: true
";

fn upper_case_keys(line: &str) -> String {
    let end = if line.starts_with('|') {
        line.match_indices('|').nth(1).map(|(at, _)| at)
    } else {
        line.find(':')
    };
    let (key, rest) = line.split_at(end.filter(|_| !line.contains("Q-0")).unwrap_or(0));
    key.to_uppercase() + rest
}

fn upper_case_values(line: &str) -> String {
    let values = [
        "build",
        "plan",
        "prove",
        "running",
        "awaiting_human",
        "open",
        "answered",
        "advisory",
        "validating",
        "blocking",
    ];
    let words = line.split(' ').map(|word| {
        if values.contains(&word) {
            word.to_uppercase()
        } else {
            word.into()
        }
    });
    Vec::from_iter(words).join(" ")
}

fn with_bullet(line: &str, bullet: char) -> String {
    line.strip_prefix("- ")
        .map_or(line.into(), |item| format!("{bullet} {item}"))
}

#[test]
fn letter_case_padding_and_bullets_change_no_finding() {
    let habits: [fn(&str) -> String; 6] = [
        upper_case_keys,
        upper_case_values,
        |line| {
            if line.starts_with('|') {
                line.replace(" |", "  \t |")
            } else {
                line.replacen(": ", ":   ", 1)
            }
        },
        |line| {
            if line.starts_with('|') {
                line.replace("| ", "|").replace(" |", "|")
            } else {
                line.into()
            }
        },
        |line| with_bullet(line, '*'),
        |line| with_bullet(line, '+'),
    ];
    let places = |project: &Project| {
        Vec::from_iter(
            project
                .findings(&[])
                .into_iter()
                .map(|found| (found.path, found.start.line, found.code, found.severity)),
        )
    };
    for name in ["table-pause", "bullet-pause", "list-pause", "register"] {
        for (index, habit) in habits.iter().enumerate() {
            let project = Project::new(&format!("    //- use {name}{FAULTS}"));
            let expected = places(&project);
            assert!(expected.len() >= 6, "{expected:#?}");
            for file in ["state.md", "questions.md", "/AFK"] {
                project.write(
                    file,
                    project
                        .read(file)
                        .lines()
                        .map(|line| habit(line) + "\n")
                        .collect::<String>(),
                );
            }
            assert_eq!(places(&project), expected, "{name}, habit {index}");
        }
    }
}
