//! A check reads nothing of a file that has not changed since the last one.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Policy, check_workspace};
use crate::markdown::{WORK, Work};
use crate::model::artifact::STATE;
use crate::workspace::{ExternalInputs, File, RequiredInputs, Shared, Workspace};

const FOLDER: &str = "/project/.devrites/work/seed-swap";
const BASE: &str = include_str!("../../../tests/fixtures/base.txt");
const OVERLAYS: [&str; 5] = [
    "",
    include_str!("../../../tests/fixtures/current.txt"),
    include_str!("../../../tests/fixtures/register.txt"),
    include_str!("../../../tests/fixtures/sealed.txt"),
    include_str!("../../../tests/fixtures/workflow.txt"),
];
/// Sound files would leave most readers at their first search.
const LEFTOVERS: &str = "
## Non-goals
- [ ] SLICE-009 needs DEC-099, [a link](gone.md) and [NEEDS DECISION: q-9] <!-- later -->
Goal: <one capability>
Writer allowlist: scripts/test-other.sh
Budget override: <=9 lines; it is long
Verdict: GO
### Requirement: Holds lapse
#### Scenario: After a week
<<<<<<< HEAD
```
## SLICE-010 Hidden
";

/// The text of each Markdown file that the base and then `overlay` put directly in the workspace.
fn texts(overlay: &str, phase: &str, suffix: &str) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for part in BASE.split("//- ").chain(overlay.split("//- ")) {
        if let Some((name, text)) = part.split_once('\n')
            && name.ends_with(".md")
            && !name.contains('/')
        {
            // The last line makes each text, and so each scan, one file's own.
            texts.insert(name.to_owned(), format!("{text}{suffix}\n{name}\n"));
        }
    }
    let state = texts.get_mut(STATE).unwrap();
    state.insert_str(0, &format!("| phase | {phase} |\n"));
    texts
}

fn put(workspace: &mut Workspace, name: &str, text: &str) {
    let file = File::read(workspace.folder.join(name), Ok(text.into()));
    workspace.files.insert(name.into(), file);
}

fn check(shared: &Shared, workspace: &Workspace) {
    RequiredInputs::new(shared, workspace, false);
    check_workspace(
        shared,
        workspace,
        &ExternalInputs::default(),
        &Policy::default(),
    );
}

fn work_of(action: impl FnOnce()) -> Work {
    WORK.set(Some(Work::default()));
    action();
    WORK.take().unwrap()
}

fn assert_only_changes_are_read(shared: &Shared, texts: &BTreeMap<String, String>) {
    let mut workspace = Workspace::empty(Path::new(FOLDER));
    let first = work_of(|| {
        for (name, text) in texts {
            put(&mut workspace, name, text);
        }
        check(shared, &workspace);
    });
    for (name, text) in texts {
        let scans = first.scanned.iter().filter(|it| *it == text).count();
        assert!(scans <= 1, "{name} was scanned {scans} times");
    }
    assert!(first.scanned.contains(&texts[STATE]));

    let again = work_of(|| check(shared, &workspace));
    assert_eq!(again.read, [""; 0]);

    for (name, text) in texts {
        let typed = format!("{text}x");
        let keystroke = work_of(|| {
            put(&mut workspace, name, &typed);
            check(shared, &workspace);
        });
        assert!(keystroke.read.contains(&typed), "{name} was not read");
        for read in keystroke.read {
            assert!(typed.contains(&read), "typing in {name} read {read:?}");
        }
    }
}

#[test]
fn a_keystroke_reads_only_the_file_that_changed() {
    let root = Path::new("/project/.devrites");
    for config in ["", "engine = \"current\"\n"] {
        let mut shared = Shared::empty(root);
        let file = File::read(root.join("lsp.toml"), Ok(config.into()));
        shared.files.insert("lsp.toml".into(), file);
        for overlay in OVERLAYS {
            for phase in ["define", "vet", "build", "ship"] {
                for suffix in ["", LEFTOVERS] {
                    assert_only_changes_are_read(&shared, &texts(overlay, phase, suffix));
                }
            }
        }
    }
}
