//! Workspaces of one sequence share what is known of their ancestors. Each must still get its own
//! findings, whichever of them is checked first.

use crate::support::Project;

fn write_state(project: &Project, folder: &str, parent: &str, role: &str) {
    let state = format!(
        "schema: 4\nphase: seal\nstatus: running\n\
         sequence_parent: {parent}\nsequence_role: {role}\n"
    );
    project.write(&format!("/{folder}/state.md"), state);
}

fn write_manifest(project: &Project, folder: &str, paths: &[&str]) {
    let mut text = String::from(
        "## Touched files\nSome.\n\n## Candidate manifest\n\
         | State | File | Slice | Reason |\n| --- | --- | --- | --- |\n",
    );
    for path in paths {
        text += &format!("| deleted | `{path}` | SLICE-001 | Gone |\n");
    }
    project.write(&format!("/{folder}/touched-files.md"), text);
}

/// The problems that `release-coverage` reports in `folder`, sorted.
fn coverage_problems(project: &Project, arguments: &[&str], folder: &str) -> Vec<String> {
    let mut problems = Vec::new();
    for finding in project.findings(arguments) {
        if finding.code == "release-coverage" && finding.path.contains(&format!("/{folder}/")) {
            let (problem, _help) = finding.message.split_once(';').unwrap();
            problems.push(problem.to_owned());
        }
    }
    problems.sort();
    problems
}

#[test]
fn each_release_names_the_nearest_ancestor_that_touched_a_path() {
    // Workspaces are checked in the order of their names, so both orders are tried.
    for slugs in [["a", "b", "c", "d", "e"], ["e", "d", "c", "b", "a"]] {
        let project = Project::empty();
        let [first, second, third, fourth, _] = slugs;
        let folders = slugs.map(|slug| format!("work/{slug}"));
        write_state(&project, &folders[0], "none", "none");
        write_manifest(&project, &folders[0], &["one.rs", "shared.rs"]);
        write_state(&project, &folders[1], first, "release");
        write_state(&project, &folders[2], second, "release");
        write_manifest(&project, &folders[2], &["three.rs"]);
        write_state(&project, &folders[3], third, "none");
        write_manifest(&project, &folders[3], &["shared.rs"]);
        write_state(&project, &folders[4], fourth, "release");
        write_manifest(&project, &folders[4], &["three.rs"]);

        let no_manifest = format!("the manifest of `{second}` is absent or not valid");
        let left_out = |slug: &str, paths: &str| {
            format!("the release leaves out what `{slug}` touched: {paths}")
        };
        assert_eq!(
            coverage_problems(&project, &[], &folders[2]),
            [no_manifest.clone(), left_out(first, "one.rs, shared.rs")]
        );
        let mut expected = [
            no_manifest,
            left_out(first, "one.rs"),
            left_out(fourth, "shared.rs"),
        ];
        expected.sort();
        assert_eq!(coverage_problems(&project, &[], &folders[4]), expected);
    }
}

#[test]
fn each_member_of_a_cycle_sees_it_close_at_itself() {
    let project = Project::empty();
    let members = [("a", "b"), ("b", "c"), ("c", "a")];
    for (slug, parent) in members {
        write_state(&project, &format!("work/{slug}"), parent, "release");
        write_manifest(&project, &format!("work/{slug}"), &["one.rs"]);
    }
    for (slug, _) in members {
        let expected = format!(
            "the work that this release covers is unknown: its parents run in a circle at `{slug}`"
        );
        let problems = coverage_problems(&project, &[], &format!("work/{slug}"));
        assert_eq!(problems, [expected]);
    }
}

#[test]
fn a_known_chain_is_a_cycle_for_a_namesake_of_one_of_its_members() {
    let project = Project::empty();
    let workspaces = [
        ("work/z", "none"),
        ("work/b", "z"),
        ("archive/a", "b"),
        ("archive/z", "b"),
    ];
    for (folder, parent) in workspaces {
        write_state(&project, folder, parent, "release");
        write_manifest(&project, folder, &["one.rs"]);
    }
    let archive = [".devrites/archive"];
    assert!(coverage_problems(&project, &archive, "archive/a").is_empty());
    assert_eq!(
        coverage_problems(&project, &archive, "archive/z"),
        ["the work that this release covers is unknown: its parents run in a circle at `z`"]
    );
}

#[test]
fn a_chain_is_too_long_from_the_first_workspace_past_the_limit() {
    let project = Project::empty();
    let mut parent = "none".to_owned();
    for number in 1..=1000 {
        let slug = format!("w{number}");
        let state = format!("phase: done\nsequence_parent: {parent}\n");
        project.write(&format!("/archive/{slug}/state.md"), state);
        parent = slug;
    }
    write_state(&project, "work/a", "w999", "none");
    write_state(&project, "work/b", "a", "none");
    write_state(&project, "work/c", "b", "none");
    let too_long: Vec<String> = project
        .findings(&[])
        .into_iter()
        .filter(|finding| finding.message.contains("longer than 1000"))
        .map(|finding| finding.path)
        .collect();
    assert_eq!(too_long, [".devrites/work/c/state.md"]);
}
