//! The state in process, with a real disk but with every thread's timing in the test's hands.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lsp_types::{
    Diagnostic, DidChangeTextDocumentParams, TextDocumentContentChangeEvent, TextDocumentItem, Url,
    VersionedTextDocumentIdentifier,
};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::event::Timer;
use super::{Effect, Event, State};
use crate::disk;
use crate::lsp::scope::Address;
use crate::lsp::summary::{SummaryJob, SummaryResult, diagnostics_by_file};
use crate::project::Project;

const CURSORS: [&str; 5] = [
    "- Phase: frame\n- Status: running\n",
    "- Phase: spec\n- Status: awaiting_human\n- qid: q-1\n",
    "- Phase: frame\n- Status: running\n- AFK slices remaining: none\nsequence_position: 3\n",
    "- Phase: frame\n- Status: runing\nsequence_parent: a\nsequence_position: 2\n",
    "",
];
const QUESTIONS: [&str; 3] = [
    "## q-1\nstatus: open\ngate: blocking\n",
    "## q-1\nstatus: dropped\n",
    "None.\n",
];

/// Each file that a step may touch, with the texts that it may be given.
const FILES: [(&str, &[&str]); 8] = [
    ("work/a/state.md", &CURSORS),
    ("work/a/questions.md", &QUESTIONS),
    ("work/b/state.md", &CURSORS),
    ("work/b/questions.md", &QUESTIONS),
    ("archive/a/state.md", &CURSORS),
    ("ACTIVE", &["a\n", "b\n", "c\n"]),
    ("AFK", &["", "max_slices: -1\n"]),
    (
        "lsp.toml",
        &[
            "",
            "[rules]\nunknown-status = \"off\"\n",
            "[rules]\nopen-question = \"error\"\n",
        ],
    ),
];

#[derive(Clone, Copy, Debug)]
enum Step {
    Open,
    Edit,
    Save,
    Close,
    Write,
    Delete,
    /// The background thread reads the next workspace of its batch.
    Read,
    /// One result, change or timer reaches the state.
    Deliver,
    Flush,
}

/// An editor, an agent and the server's threads.
struct World {
    _project: tempfile::TempDir,
    root: PathBuf,
    state: State,
    buffers: BTreeMap<PathBuf, String>,
    jobs: Vec<SummaryJob>,
    results: Vec<SummaryResult>,
    events: Vec<Event>,
    timers: Vec<Timer>,
    notices: Vec<String>,
    screen: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

fn uri(path: &Path) -> Url {
    Url::from_file_path(path).unwrap()
}

impl World {
    fn new() -> Self {
        let project = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(&project).unwrap();
        let mut world = Self {
            root: top.join(".devrites"),
            _project: project,
            state: State::new(SystemTime::now()),
            buffers: BTreeMap::new(),
            jobs: Vec::new(),
            results: Vec::new(),
            events: Vec::new(),
            timers: Vec::new(),
            notices: Vec::new(),
            screen: BTreeMap::new(),
        };
        for (name, texts) in &FILES[..4] {
            world.write(&world.root.join(name), texts[0]);
        }
        world.events.clear();
        world.state.apply(Event::FoldersChanged {
            added: vec![top],
            removed: Vec::new(),
        });
        world
    }

    fn take(&mut self, step: Step, which: Index, text: Index) {
        let (name, texts) = which.get(&FILES);
        let (path, text) = (self.root.join(name), *text.get(texts));
        let is_open = self.buffers.contains_key(&path);
        match step {
            Step::Open if !is_open => {
                self.open(&path, fs::read_to_string(&path).unwrap_or_default())
            }
            Step::Edit if is_open => self.edit(&path, text),
            Step::Save if is_open => self.save(&path),
            Step::Close if is_open => self.close(&path),
            Step::Write => self.write(&path, text),
            Step::Delete => self.delete(&path),
            Step::Read if !self.jobs.is_empty() => self.read(),
            Step::Deliver if !self.events.is_empty() => {
                let event = self.events.remove(which.index(self.events.len()));
                self.state.apply(event);
            }
            Step::Deliver => self.fire_timers(),
            _ => self.flush(),
        }
    }

    fn open(&mut self, path: &Path, text: String) {
        self.buffers.insert(path.into(), text.clone());
        let item = TextDocumentItem::new(uri(path), String::new(), 1, text);
        self.state.apply(Event::Opened {
            address: Address::resolve(path).unwrap(),
            item,
            time: SystemTime::now(),
        });
    }

    fn edit(&mut self, path: &Path, text: &str) {
        self.buffers.insert(path.into(), text.into());
        self.state.apply(Event::Edited(DidChangeTextDocumentParams {
            text_document: VersionedTextDocumentIdentifier::new(uri(path), 2),
            content_changes: vec![TextDocumentContentChangeEvent {
                range: None,
                range_length: None,
                text: text.into(),
            }],
        }));
    }

    fn save(&mut self, path: &Path) {
        self.write(path, &self.buffers[path].clone());
        self.state.apply(Event::Saved(uri(path)));
    }

    fn close(&mut self, path: &Path) {
        self.buffers.remove(path);
        self.state.apply(Event::Closed(uri(path)));
    }

    fn write(&mut self, path: &Path, text: &str) {
        let created = path
            .ancestors()
            .take_while(|above| *above == path || !above.exists());
        self.events
            .push(Event::PathsChanged(created.map(PathBuf::from).collect()));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Deletes the file, and its folder if that is empty then.
    fn delete(&mut self, path: &Path) {
        let mut paths = BTreeSet::from([path.to_owned()]);
        let folder = path.parent().unwrap();
        if fs::remove_file(path).is_ok() && fs::remove_dir(folder).is_ok() {
            paths.insert(folder.into());
        }
        self.events.push(Event::PathsChanged(paths));
    }

    fn read(&mut self) {
        self.results.push(self.jobs.remove(0).run());
        if self.jobs.is_empty() {
            let results = std::mem::take(&mut self.results);
            self.events.push(Event::Summarized(results));
        }
    }

    fn fire_timers(&mut self) {
        for timer in std::mem::take(&mut self.timers) {
            self.state.apply(Event::TimerFired(timer));
        }
    }

    fn flush(&mut self) {
        for effect in self.state.flush() {
            match effect {
                Effect::Publish(params) => {
                    self.screen
                        .insert(params.uri.to_file_path().unwrap(), params.diagnostics);
                }
                Effect::Summarize(jobs) if jobs.is_empty() => {
                    self.events.push(Event::Summarized(Vec::new()));
                }
                Effect::Summarize(jobs) => self.jobs = jobs,
                Effect::ShowMessage(_, text) => self.notices.push(text),
                Effect::Watch(request) => self.events.push(Event::Watching(request)),
                // It would end hours from now.
                Effect::StartTimer(Timer::Reread(_), _) => {}
                Effect::StartTimer(timer, _) => self.timers.push(timer),
                _ => {}
            }
        }
    }

    /// Lets all the work finish.
    fn settle(&mut self) {
        for _ in 0..200 {
            self.flush();
            if self.jobs.is_empty() && self.events.is_empty() && self.timers.is_empty() {
                return;
            }
            while !self.jobs.is_empty() {
                self.read();
            }
            for event in std::mem::take(&mut self.events) {
                self.state.apply(event);
            }
            self.fire_timers();
        }
        panic!("the server never comes to rest");
    }

    fn shown(&self) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
        let mut shown = self.screen.clone();
        shown.retain(|_, diagnostics| !diagnostics.is_empty());
        shown
    }

    /// What `--check` finds.
    fn checked(&self) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
        let project = Project::open(&self.root, false);
        let mut findings = project.check_shared().findings;
        for folder in disk::workspace_folders(&self.root.join("work")) {
            findings.extend(
                project
                    .check(&folder, false)
                    .into_iter()
                    .flat_map(|checked| checked.report.findings),
            );
        }
        diagnostics_by_file(&self.state.converter(), &findings)
    }
}

fn steps() -> impl Strategy<Value = Vec<(Step, Index, Index)>> {
    let step = prop_oneof![
        3 => Just(Step::Open),
        3 => Just(Step::Edit),
        2 => Just(Step::Save),
        1 => Just(Step::Close),
        3 => Just(Step::Write),
        1 => Just(Step::Delete),
        7 => Just(Step::Read),
        9 => Just(Step::Deliver),
        6 => Just(Step::Flush),
    ];
    prop::collection::vec((step, any::<Index>(), any::<Index>()), 0..120)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_order_of_events_ends_with_the_findings_of_a_check(
        starts_settled: bool,
        steps in steps(),
        ends_with_saves: bool,
    ) {
        let mut world = World::new();
        if starts_settled {
            world.settle();
        }
        for (step, which, text) in steps {
            world.take(step, which, text);
        }
        for path in Vec::from_iter(world.buffers.keys().cloned()) {
            if ends_with_saves { world.save(&path) } else { world.close(&path) }
        }
        world.settle();
        prop_assert_eq!(world.shown(), world.checked());
    }
}

#[test]
fn a_write_just_after_the_opening_leaves_the_buffer_outdated() {
    for starts_settled in [true, false] {
        let mut world = World::new();
        world.state = State::new(SystemTime::UNIX_EPOCH);
        world.state.apply(Event::FoldersChanged {
            added: vec![world.root.clone()],
            removed: Vec::new(),
        });
        if starts_settled {
            world.settle();
        }
        let path = world.root.join("work/a/state.md");
        world.open(&path, CURSORS[0].into());
        world.write(&path, CURSORS[3]);
        world.settle();
        let shown = world.shown().remove(&path).unwrap();
        assert!(
            shown[0]
                .message
                .contains("the findings are about the new text"),
            "{shown:#?}"
        );
        assert_eq!(shown[1..], world.checked()[&path]);
    }
}

#[test]
fn a_deleted_workspace_leaves_nothing_behind() {
    let mut world = World::new();
    world.settle();
    let (folder, watched) = (
        world.root.join("work/sealed"),
        world.state.watches.folder_count(),
    );
    let manifest = "## Touched files\nOne.\n## Candidate manifest\n\
                    | State | File | Slice | Reason |\n| --- | --- | --- | --- |\n| present | `src/a.rs` | 1 | new |\n";
    world.write(&folder.join("touched-files.md"), manifest);
    world.write(&folder.join("state.md"), "| phase | seal |\n");
    world.settle();
    assert_eq!(world.state.watches.folder_count(), watched + 1);

    world.delete(&folder.join("touched-files.md"));
    world.delete(&folder.join("state.md"));
    world.settle();
    assert_eq!(world.state.watches.folder_count(), watched);
    assert_eq!(world.state.roots[&world.root].workspaces.len(), 2);
    assert_eq!(world.state.status.workspace_count(), 2);
}

#[test]
fn a_successor_that_is_gone_before_its_first_reading_finishes_nothing() {
    let mut world = World::new();
    let work = world.root.join("work");
    world.write(&work.join("a/state.md"), "- Phase: seal\n");
    world.write(&work.join("a/seal.md"), "Verdict: GO\n");
    world.write(&work.join("b/state.md"), CURSORS[3]);
    world.events.clear();
    while world.jobs.is_empty() {
        world.flush();
        for event in std::mem::take(&mut world.events) {
            world.state.apply(event);
        }
    }
    world.read();
    world.delete(&work.join("b/questions.md"));
    world.delete(&work.join("b/state.md"));
    let late_events = std::mem::take(&mut world.events);
    world.settle();
    world.events = late_events;
    world.settle();
    assert_eq!(world.shown(), world.checked());
}

#[test]
fn only_a_workspace_with_an_open_file_keeps_its_files() {
    let mut world = World::new();
    let in_memory = |world: &World| world.state.open_workspaces.len();
    let path = world.root.join("work/a/state.md");
    world.open(&path, CURSORS[0].into());
    world.settle();
    assert_eq!(in_memory(&world), 1);
    world.close(&path);
    world.settle();
    assert_eq!(in_memory(&world), 0);
}

#[test]
fn a_write_to_one_cursor_reads_that_workspace_alone() {
    let mut world = World::new();
    world.settle();
    world.write(&world.root.join("work/a/state.md"), CURSORS[1]);
    let mut reads = 0;
    while let Some(event) = world.events.pop() {
        world.state.apply(event);
        world.flush();
        while !world.jobs.is_empty() {
            world.read();
            reads += 1;
        }
    }
    assert_eq!(reads, 1);
}

#[test]
fn a_workspace_on_which_a_worker_panics_is_not_clean() {
    let mut world = World::new();
    world.settle();
    let path = world.root.join("work/a/state.md");
    world.write(&path, CURSORS[1]);
    while let Some(event) = world.events.pop() {
        world.state.apply(event);
        world.flush();
    }
    let result = world.jobs.remove(0).summarize(|| panic!("on purpose"));
    world.state.apply(Event::Summarized(vec![result]));
    world.settle();
    assert!(world.notices.iter().any(|it| it.contains("a check failed")));
    let shown = serde_json::to_value(&world.shown()[&path][0]).unwrap();
    assert_eq!(shown["code"], "unreadable-file");
    assert!(shown["message"].as_str().unwrap().contains("has failed"));
    let state = &world.state;
    let status = state.status.reply(&state.roots, &state.converter());
    let status: serde_json::Value = serde_json::from_str(&status).unwrap();
    assert_eq!(status["workspaces"][0]["gate"]["verdict"], "blocked");

    world.write(&path, CURSORS[0]);
    world.settle();
    assert_eq!(world.shown(), world.checked());
}
