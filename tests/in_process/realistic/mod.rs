//! On workspaces made of realistic texts, a resolve or a fix loses no line that it may not replace,
//! and a resolve refuses none in which `check` finds no error.
//!
//! Only the generator's own record of each line says what is right. `PROPTEST_CASES` and
//! `PROPTEST_RNG_SEED` try more.

mod generator;
mod texts;

use devrites_lsp::in_process::{errors, fixed_files, resolved};
use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;

use crate::support::Project;
use generator::{Fate, Line, Workspace, generate};

const FILES: [&str; 2] = ["state.md", "questions.md"];
/// More choices than nearly any workspace takes.
const CHOICE_COUNT: usize = 400;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    #[test]
    fn a_resolve_takes_every_sound_workspace_and_loses_no_line(choices in vec(any::<u8>(), CHOICE_COUNT)) {
        let mut workspace = generate(&choices);
        // A near miss may be an error, as one of the phase is. Then a refusal is right.
        let has_errors = !errors(&lay_out(&workspace).path("")).is_empty();
        resolve_each(&workspace, has_errors);

        mend(&mut workspace);
        let errors = errors(&lay_out(&workspace).path(""));
        assert!(errors.is_empty(), "{errors:#?} in\n{}", texts_of(&workspace).join("\n----\n"));
        resolve_each(&workspace, false);
    }

    #[test]
    fn a_fix_mends_every_slip_and_changes_no_other_line(choices in vec(any::<u8>(), CHOICE_COUNT)) {
        let mut workspace = generate(&choices);
        let project = lay_out(&workspace);
        for (name, text) in fixed_files(&project.path("")) {
            project.write(&name, text);
        }
        let before = texts_of(&workspace);
        mend(&mut workspace);
        for ((name, before), expected) in FILES.iter().zip(before).zip(texts_of(&workspace)) {
            let after = project.read(name);
            // A fix adds a blank line after a list of options.
            assert!(filled_lines(&after) == filled_lines(&expected), "{before}\n\nBECAME\n\n{after}");
        }
    }
}

/// Turns each near miss into the line that was meant.
fn mend(workspace: &mut Workspace) {
    for line in workspace.state.iter_mut().chain(&mut workspace.questions) {
        line.text = line.fixed.clone();
    }
}

fn texts_of(workspace: &Workspace) -> [String; 2] {
    [&workspace.state, &workspace.questions].map(|lines| {
        let mut texts = Vec::from_iter(lines.iter().map(|line| line.text.as_str()));
        if workspace.has_last_newline {
            texts.push("");
        }
        texts.join(workspace.line_ending)
    })
}

fn lay_out(workspace: &Workspace) -> Project {
    let project = Project::empty();
    for name in ["spec.md", "plan.md", "decisions.md", "tasks.md"] {
        project.write(name, "Some text.\n");
    }
    for (name, text) in FILES.iter().zip(texts_of(workspace)) {
        project.write(name, text);
    }
    project
}

/// The lines that are not blank, with their endings.
fn filled_lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n')
        .filter(|line| !line.trim().is_empty())
        .collect()
}

fn resolve_each(workspace: &Workspace, may_refuse: bool) {
    let before = texts_of(workspace);
    for id in &workspace.open_ids {
        let after = match resolved(before.clone(), id, workspace.answer, workspace.is_human) {
            Ok(after) => after,
            Err(_) if may_refuse => continue,
            Err(refusal) => panic!("{id} is refused: {refusal}\n{}", before.join("\n----\n")),
        };
        for (index, lines) in [&workspace.state, &workspace.questions].iter().enumerate() {
            if let Err(fault) = compare(lines, id, &after[index]) {
                panic!(
                    "resolving {id} {fault}:\n{}\n\nBECAME\n\n{}",
                    before[index], after[index]
                );
            }
        }
        let as_field = format!("answer: {}", workspace.answer);
        let as_cell = format!("| {} |", workspace.answer.replace('|', "\\|"));
        let mut lines = after[1].lines();
        let is_recorded = lines.any(|line| line.ends_with(&as_field) || line.ends_with(&as_cell));
        assert!(is_recorded, "{id} has no answer:\n{}", after[1]);
    }
}

/// Whether `after` is what a resolve of `id` may make of `lines`.
fn compare(lines: &[Line], id: &str, after: &str) -> Result<(), String> {
    let fate_of = |line: &Line| match line.owners.iter().any(|owner| owner == id) {
        true => line.fate.clone(),
        false => Fate::Stays,
    };
    let mut remaining = after.lines();
    for line in lines.iter().filter(|line| !line.text.is_empty()) {
        let text = &line.text;
        match fate_of(line) {
            Fate::Stays if !remaining.any(|kept| kept == text) => {
                return Err(format!("loses {text:?}"));
            }
            Fate::Keeps(parts) if !parts.iter().all(|part| after.contains(part)) => {
                return Err(format!("loses a part of {text:?}"));
            }
            Fate::Goes => {
                let twins = lines
                    .iter()
                    .filter(|it| it.text == *text && fate_of(it) != Fate::Goes);
                if after.lines().filter(|kept| kept == text).count() > twins.count() {
                    return Err(format!("leaves {text:?}"));
                }
            }
            _ => {}
        }
    }
    Ok(())
}
