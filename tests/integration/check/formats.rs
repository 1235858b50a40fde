//! The five reports.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

const DRIFT: &str = "
    //- questions.md edit
    - status: open
    + status: dropped
    ...
    - answered_at:
    - answer:
    + answered_at: 2026-03-04T15:00:00Z
    + answer: asked twice
    //- state.md edit
    - | status | running |
    + | status | awaiting_human |
    + | 🌱 qid | q-2026-03-02-001 |
";

/// A workspace whose name and text try to break out of a report.
fn hostile() -> Project {
    let project = Project::empty();
    let status = "\u{1b}[2J 100%\r::error::x \u{9b}\u{202e} [a](b)";
    // Windows allows no colon or control character in a name.
    let slug = if cfg!(windows) {
        "a,b%"
    } else {
        "a,b:c%\n::stop-commands::\u{7}"
    };
    project.write(
        &format!("/work/{slug}/state.md"),
        format!("schema: 4\nphase: frame\nstatus: {status}\n"),
    );
    project
}

fn report(project: &Project, format: &str) -> Outcome {
    project.run(&["--check", "--format", format])
}

#[test]
fn full_draws_both_places() {
    let expected = r#"error[awaiting-closed-question]: the workspace waits on q-2026-03-02-001, which is already answered
 --> .devrites/work/seed-swap/state.md:9:11
  |
9 | | 🌱 qid | q-2026-03-02-001 |
  |            ^^^^^^^^^^^^^^^^
  |
 ::: .devrites/work/seed-swap/questions.md:4:9
  |
4 | status: answered
  |         -------- answered here
  |
  = help: use "Clear the pause" in your editor, or `devrites-lsp resolve --clear-pause`

Checked 1 workspace (16 files): 1 error, 0 warnings.
"#;
    assert_eq!(
        Project::new(DRIFT).run(&["--check"]).exits(1).stdout,
        expected
    );
}

/// A terminal would wrap a longer line, and the mark would stand under other words.
#[test]
fn full_cuts_a_source_line_to_80_columns_around_its_mark() {
    let project = Project::new("");
    let words = "Some words. ".repeat(12);
    let text = format!("# Notes\n\n{words}[a link](gone.md) {words}\n");
    project.write("notes.md", text);

    let stdout = project.run(&["--check"]).says("broken-link").stdout;
    let lines: Vec<&str> = stdout.lines().collect();
    let (source, mark) = (lines[3], lines[4]);
    assert!(source.len() <= 80, "{stdout}");
    assert_eq!(source.find("gone.md"), mark.find('^'), "{stdout}");
}

#[test]
fn concise_has_a_line_for_each_finding() {
    let stdout = report(&Project::new(DRIFT), "concise").exits(1).stdout;
    let [finding, summary] = stdout.lines().collect::<Vec<_>>()[..] else {
        panic!("{stdout}")
    };
    assert!(finding.starts_with(
        ".devrites/work/seed-swap/state.md:9:11: error[awaiting-closed-question]: the workspace"
    ));
    assert_eq!(
        summary,
        "Checked 1 workspace (16 files): 1 error, 0 warnings."
    );
}

#[test]
fn json_counts_columns_in_characters() {
    let mut report = report(&Project::new(DRIFT), "json").exits(1).json();
    assert!(
        report["findings"][0]["message"]
            .take()
            .as_str()
            .unwrap()
            .ends_with("resolve --clear-pause`")
    );
    let related = json!({
        "message": "answered here", "path": ".devrites/work/seed-swap/questions.md",
        "start": {"line": 4, "column": 9}, "end": {"line": 4, "column": 17},
    });
    let finding = json!({
        "code": "awaiting-closed-question", "severity": "error", "message": null,
        "path": ".devrites/work/seed-swap/state.md",
        "start": {"line": 9, "column": 11}, "end": {"line": 9, "column": 27}, "related": [related],
    });
    let checked = json!({"workspaces": 1, "files": 16});
    assert_eq!(
        report,
        json!({"version": 1, "checked": checked, "findings": [finding], "lowered": []})
    );
}

#[test]
fn text_reports_escape_control_characters() {
    let project = hostile();
    let formats = ["full", "concise", "github"]
        .map(|format| report(&project, format).exits(0).says("unknown-status"));
    for Outcome { stdout, .. } in formats
        .into_iter()
        .chain([project.run(&["status"]).exits(0)])
    {
        assert!(
            !stdout.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'),
            "{stdout:?}"
        );
        assert!(!stdout.contains("\n::stop"), "{stdout:?}");
    }
}

#[cfg(unix)]
#[test]
fn github_escapes_properties_and_data() {
    report(&hostile(), "github")
        .says("::warning file=.devrites/work/a%2Cb%3Ac%25%0A%3A%3Astop-commands%3A%3A")
        .says("/state.md,line=3,endLine=4,title=unknown-status::.devrites/work/a,b:c%25%0A::stop")
        .says("100%25");
}

#[test]
fn a_github_message_starts_with_its_place_and_code() {
    report(&Project::new(DRIFT), "github")
        .says("::.devrites/work/seed-swap/state.md:9:11: awaiting-closed-question: the workspace");
}

#[test]
fn github_has_a_command_for_each_severity() {
    let project = Project::new("//- use bullet-pause\n//- /AFK\nmode: x");
    let stdout = report(&project, "github").exits(1).stdout;
    let commands = Vec::from_iter(stdout.lines().filter_map(|line| line.split(' ').next()));
    assert!(
        stdout.starts_with("::error file=.devrites/AFK,line=1,endLine=1,col=7,endColumn=8,title="),
        "{stdout}"
    );
    assert_eq!(
        commands,
        ["::error", "::warning", "::notice", "::notice", "Checked"]
    );
}

#[test]
fn forges_get_paths_from_the_top_of_the_repository() {
    let project = Project::empty();
    project.write("~/.git/HEAD", "");
    project.write("~/my app/.devrites/AFK", "mode: x\n");
    let inside = |format| {
        Outcome::of(
            project
                .command(&["--check", "--format", format])
                .current_dir(project.path("~/my app")),
        )
    };
    inside("github").says("file=my app/.devrites/AFK,");
    inside("sarif").says(r#""uri": "my%20app/.devrites/AFK""#);
    inside("json").says(r#""path": ".devrites/AFK""#);
}

/// A long report is written in pieces by several threads.
#[test]
fn a_long_report_is_whole_and_in_order_in_every_format() {
    let project = Project::empty();
    let links = "[a](gone.md)\n".repeat(30);
    for number in 0..40 {
        let state = "schema: 4\nphase: frame\nstatus: running\n";
        project.write(&format!("/work/w{number}/state.md"), state);
        project.write(&format!("/work/w{number}/plan.md"), &links);
    }
    let mut findings = project.findings(&[]);
    findings.retain(|found| found.code == "broken-link");
    let places = Vec::from_iter(findings.iter().map(|it| (&it.path, it.start.line)));
    assert_eq!(places.len(), 1200);
    assert!(places.is_sorted_by(|a, b| a < b));

    for format in ["full", "concise", "github"] {
        let text = report(&project, format).stdout;
        let mut rest = text.as_str();
        for (path, line) in &places {
            let place = format!("{path}:{line}:");
            (_, rest) = rest.split_once(&place).expect(format);
        }
        assert_eq!(text.matches("broken-link").count() % 1200, 0, "{format}");
    }

    // SARIF's keys are in alphabetical order, so to print it again gives the same bytes.
    let sarif = report(&project, "sarif");
    let log = sarif.json();
    assert!(sarif.stdout == format!("{log:#}\n"));
    let results = log["runs"][0]["results"].as_array().unwrap().iter();
    let of_links = results.filter(|result| result["ruleId"] == "broken-link");
    assert_eq!(of_links.count(), 1200);
}

/// The SARIF 2.1.0 schema, from the source of the `serde-sarif` crate.
fn sarif_schema() -> Value {
    let arguments = [
        "metadata",
        "--offline",
        "--format-version",
        "1",
        "--filter-platform",
        "host-tuple",
    ];
    let metadata = Outcome::of(
        Command::new(env!("CARGO"))
            .args(arguments)
            .current_dir(env!("CARGO_MANIFEST_DIR")),
    );
    let packages = metadata.exits(0).json()["packages"].take();
    let package = packages
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "serde-sarif")
        .unwrap();
    let path =
        Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src/schema.json");
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn sarif_is_valid_by_its_schema() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:sarif", sarif_schema()).unwrap();
    let schema = compiler.compile("urn:sarif", &mut schemas).unwrap();
    for project in [
        Project::new(DRIFT),
        Project::new("//- use bullet-pause"),
        hostile(),
    ] {
        let mut log = report(&project, "sarif").json();
        schemas
            .validate(&log, schema)
            .unwrap_or_else(|error| panic!("{error:#}"));
        log["runs"][0]["results"][0]["level"] = "hint".into();
        assert!(
            schemas.validate(&log, schema).is_err(),
            "the schema accepts anything"
        );
    }
}

#[test]
fn a_sarif_result_points_at_its_rule_and_its_places() {
    let log: serde_sarif::sarif::Sarif =
        serde_json::from_str(&report(&Project::new(DRIFT), "sarif").stdout).unwrap();
    let (rules, result) = (
        log.runs[0].tool.driver.rules.as_ref().unwrap(),
        &log.runs[0].results.as_ref().unwrap()[0],
    );
    assert_eq!(
        rules[usize::try_from(result.rule_index.unwrap()).unwrap()].id,
        "awaiting-closed-question"
    );
    let region = result.locations.as_ref().unwrap()[0]
        .physical_location
        .as_ref()
        .unwrap()
        .region
        .as_ref()
        .unwrap();
    assert_eq!(
        [region.start_line, region.start_column, region.end_column],
        [9, 11, 27].map(Some)
    );
    assert_eq!(result.related_locations.as_ref().unwrap().len(), 1);
    report(&hostile(), "sarif").says(r"\\[a\\](b)");
}

#[test]
fn a_sarif_message_has_no_placeholder_or_link() {
    let project = Project::empty();
    let state = "schema: 4\nphase: frame\nstatus: {0} \\[a\\](b)\n";
    project.write("/work/x/state.md", state);
    let log = report(&project, "sarif").json();
    let message = log["runs"][0]["results"][0]["message"]["text"].as_str();
    let expected = r"`{{0}} \\\[a\\\](b)`";
    assert!(message.unwrap().contains(expected), "{message:?}");
}

#[test]
fn sarif_rules_have_the_texts_that_code_scanning_requires() {
    let log = report(&Project::new(DRIFT), "sarif").json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array();
    for rule in rules.unwrap() {
        for key in ["shortDescription", "fullDescription", "help"] {
            let text = rule[key]["text"].as_str().unwrap_or_default();
            assert!(!text.is_empty(), "{} has no {key}", rule["id"]);
        }
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let project = Project::new(DRIFT);
    let with = |variables: &[(&str, &str)]| {
        Outcome::of(
            project
                .command(&["--check"])
                .envs(variables.iter().copied()),
        )
    };
    with(&[("TERM", "xterm")]).never_says("\u{1b}");
    with(&[("CLICOLOR_FORCE", "1")]).says("\u{1b}[");
    with(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).never_says("\u{1b}");
}
