//! `ACTIVE` and batch files: the small files that name a workspace or a question.

use crate::support::{Project, check};

#[test]
fn active_is_one_slug() {
    check("//- /ACTIVE\n../seed-swap\n^^^^^^^^^^^^ error invalid-active: a path");
    for text in [
        "seed-swap\ncompost",
        "# now\nseed-swap",
        ".",
        "work\\seed-swap",
    ] {
        assert_eq!(
            Project::new(&format!("//- /ACTIVE\n{text}")).faults(&[]),
            ["invalid-active"],
            "{text}"
        );
    }
}

#[test]
fn a_slug_with_no_workspace_is_a_warning() {
    check("//- /ACTIVE\nseed-swop\n^^^^^^^^^ warning invalid-active: did you mean `seed-swap`?");
}

#[test]
fn active_may_be_absent_blank_or_padded() {
    for changes in [
        "//- /ACTIVE remove",
        "//- /ACTIVE",
        "//- /ACTIVE\n\n  seed-swap\n\n",
    ] {
        check(changes);
    }
}

#[test]
fn a_sound_batch() {
    check(
        "
        //- use table-pause
        //- answers.batch
        # replies

          q-2026-03-05-001 : ratio 1:2
        --drop q-2026-03-05-002:
        q-2026-03-02-001: Seven days.
        ",
    );
}

#[test]
fn each_line_that_would_be_refused_is_reported() {
    check(
        "
        //- use table-pause
        //- answers.batch
        q-2026-03-05-001 yes
        ^^^^^^^^^^^^^^^^^^^^ error invalid-batch-line: no colon
        q-2026-03-05-001:
        ^^^^^^^^^^^^^^^^^ error invalid-batch-line: is blank
        q-2026-03-05-01: yes
        ^^^^^^^^^^^^^^^^^^^^ error invalid-batch-line: did you mean `q-2026-03-05-001`?
        q-2026-03-02-001: Ten days.
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^ error invalid-batch-line: already answered
        --drop q-2026-03-02-001: Seven days.
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error invalid-batch-line: already answered
        q-2026-03-05-002: yes
        q-2026-03-05-002: no
        ^^^^^^^^^^^^^^^^^^^^ error invalid-batch-line: an earlier line
        ",
    );
}

#[test]
fn the_batch_files_of_a_workspace_share_ten_suggestions() {
    let project = Project::new("//- use table-pause");
    for number in 10..22 {
        let batch = "q-2026-03-05-01: yes\nq-2026-03-02-001: Ten days.\n";
        project.write(&format!("answers-{number}.batch"), batch);
    }
    let findings = project.findings(&[]);
    let count = |text: &str| {
        let matching = findings.iter().filter(|found| found.message.contains(text));
        matching.count()
    };
    assert_eq!(count("there is no question"), 12);
    assert_eq!(count("did you mean"), 10);
    assert_eq!(count("already answered with another outcome"), 12);
}

#[test]
fn an_active_folder_with_nothing_in_it_is_no_workspace() {
    check("//- /work/empty/.keep\n//- /ACTIVE\nempty\n^^^^^ warning invalid-active: no workspace");
}
