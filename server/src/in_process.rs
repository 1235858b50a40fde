//! The way into the library for `tests/in_process`. [`run`] takes a whole command line. The rest
//! write nothing, and serve tests that bring their own expectations and try thousands of workspaces.

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use crate::cli;
use crate::disk;
use crate::disk::process::{STAND_IN, StandIn};
use crate::ide::actions::{self, Effect};
use crate::ide::{Scope, completion, hover};
use crate::invariants::NOW;
use crate::model::questions::Status;
use crate::project::Project;
use crate::project::fix::{FixScope, plan_fixes};
use crate::resolve::{self, Context, Request, Texts};
use crate::rules::{Finding, Severity, advice};
use crate::text::{Edit, Span};
use crate::workspace::readiness::{self, Recipe};
use crate::workspace::{Workspace, layout};

/// How a command line ended, and what it printed.
pub struct Output {
    /// The exit status.
    pub status: u8,
    /// What went to standard output.
    pub stdout: String,
    /// What went to standard error.
    pub stderr: String,
}

/// Runs a command line as the program would in `directory`, with only these `variables` set. It is
/// not for the server, the hook, or anything else that reads standard input.
pub fn run(directory: &Path, variables: &[(&str, &str)], arguments: &[&str]) -> Output {
    let mut stand_in = StandIn {
        arguments: vec!["devrites-lsp".into()],
        directory: directory.into(),
        ..StandIn::default()
    };
    stand_in.arguments.extend(arguments.iter().map(Into::into));
    for &(name, value) in variables {
        stand_in.variables.insert(name.into(), value.into());
    }
    // In a pool of one thread, the command's parallel loops see the stand-in too.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.expect("a thread").install(|| {
        STAND_IN.set(Some(stand_in));
        let exit = cli::run(|| panic!("the server needs a process"));
        let stand_in = STAND_IN.take().expect("the stand-in");
        // An `ExitCode` can be compared, but not read.
        let status = (0..=u8::MAX).find(|status| ExitCode::from(*status) == exit);
        Output {
            status: status.expect("an exit status"),
            stdout: stand_in.output,
            stderr: stand_in.errors,
        }
    })
}

/// The code and message of each error that `check` finds in the workspace `folder`.
pub fn errors(folder: &Path) -> Vec<String> {
    let checked = open_project(folder).check(folder, false);
    let mut errors = Vec::new();
    for finding in checked.expect("a workspace").report.findings {
        if finding.severity == Severity::Error {
            errors.push(format!("{}: {}", finding.rule.code, finding.message()));
        }
    }
    errors
}

/// The code and message of each finding that the hook could tell an agent about the workspace
/// `folder` and the shared files, had its call brought them all in.
pub fn advice_to_agent(folder: &Path) -> Vec<String> {
    let project = open_project(folder);
    let mut findings = project.check_shared().findings;
    let mut workspace = Workspace::default();
    if let Some(checked) = project.check(folder, false) {
        findings.extend(checked.report.findings);
        workspace = checked.workspace;
    }
    let told = advice::for_agent(findings, &workspace, &workspace).into_iter();
    told.map(|it| format!("{}: {}", it.rule.code, it.message()))
        .collect()
}

/// The name and new text of each file that `check --fix` would write in the workspace `folder`.
pub fn fixed_files(folder: &Path) -> Vec<(String, String)> {
    let scope = FixScope {
        folder,
        is_named: false,
        includes: &|_| true,
    };
    let mut files = Vec::new();
    let project = open_project(folder);
    let loaded = project.load(folder, scope.is_named, None);
    for change in plan_fixes(&project, loaded, scope).changes {
        files.push((layout::name_of(&change.path).to_string(), change.after));
    }
    files
}

/// The texts of `state.md` and `questions.md` once `id` has this `answer`, or why it is refused.
pub fn resolved(
    [state, questions]: [String; 2],
    id: &str,
    answer: &str,
    is_human: bool,
) -> Result<[String; 2], String> {
    let mut request = Request::close(id, Status::Answered, answer).map_err(|it| it.to_string())?;
    request.is_human = is_human;
    let context = Context {
        slug: "seed-swap",
        time: NOW,
    };
    let resolution = resolve::resolve(&Texts { state, questions }, &[request], context);
    match resolution.refusal {
        Some(refusal) => Err(refusal.to_string()),
        None => Ok([resolution.texts.state, resolution.texts.questions]),
    }
}

/// An item of the completion list, or a code action.
#[derive(Debug)]
pub struct Offer {
    /// What the editor's menu shows.
    pub label: String,
    /// The file's text once it is taken. None for an action that runs a command.
    pub result: Option<String>,
    /// Whether it is a fix that an editor may apply with one key.
    pub is_preferred: bool,
}

/// The hover at byte `offset` of the file `path`, as Markdown or as plain text. A link has only
/// the name of its file.
pub fn hover(path: &Path, offset: usize, as_markdown: bool) -> Option<String> {
    ask(path, |scope, _| {
        let (card, _) = hover::at(scope, offset)?;
        Some(card.render(as_markdown, |path| Some(layout::name_of(path))))
    })
}

/// The completion list at byte `offset` of the file `path`.
pub fn completions(path: &Path, offset: usize) -> Vec<Offer> {
    ask(path, |scope, _| {
        let mut offers = Vec::new();
        for item in completion::at(scope, offset, NOW) {
            let edit = Edit {
                span: item.span,
                text: item.text,
            };
            offers.push(Offer {
                label: item.label,
                result: Some(edited(scope, vec![edit])),
                is_preferred: false,
            });
        }
        offers
    })
}

/// The code actions for these `bytes` of the file `path`.
pub fn actions(path: &Path, bytes: Range<usize>) -> Vec<Offer> {
    ask(path, |scope, findings| {
        let mut offers = Vec::new();
        for action in actions::at(scope, Span::new(bytes.start, bytes.end), findings) {
            let is_preferred = action.is_preferred();
            let result = match action.effect {
                Effect::Run(_) => None,
                Effect::Edit(edits) => Some(edited(scope, edits)),
            };
            offers.push(Offer {
                label: action.title,
                result,
                is_preferred,
            });
        }
        offers
    })
}

/// The readiness digest that a current engine would record for the workspace in `folder`.
pub fn current_digest(folder: &Path) -> String {
    let shared = open_project(folder).shared;
    let principles = shared.document(layout::PRINCIPLES).map(AsRef::as_ref);
    readiness::digest(Recipe::CURRENT, &disk::load_workspace(folder), principles)
}

/// Asks `question` about the file `path` as it is on disk, given the findings around it.
fn ask<T>(path: &Path, question: impl FnOnce(Scope, &[Finding]) -> T) -> T {
    let project = open_project(path);
    let loaded = match layout::area_of(path) {
        layout::Area::Workspace(folder) => Some(project.load(&folder, false, None)),
        _ => None,
    };
    let (files, report) = match &loaded {
        Some(it) => (
            &it.workspace.files,
            project.check_workspace(&it.workspace, &it.external),
        ),
        None => (&project.shared.files, project.check_shared()),
    };
    // `ACTIVE` and the shared specs point into workspaces.
    let mut neighbours = Vec::new();
    if loaded.is_none() {
        for folder in disk::workspace_folders(&project.shared.root.join(layout::WORK)) {
            neighbours.push(disk::load_workspace(&folder));
        }
    }
    let file = files.values().find(|file| file.path() == path);
    let scope = Scope {
        shared: &project.shared,
        workspace: loaded.as_ref().map(|it| &it.workspace),
        document: file
            .and_then(|it| it.document())
            .expect("a file that is read"),
        external: loaded.as_ref().map(|it| &*it.external),
        neighbours: &neighbours,
    };
    question(scope, &report.findings)
}

fn edited(scope: Scope, edits: Vec<Edit>) -> String {
    Edit::apply_all(edits, scope.document.text())
}

fn open_project(folder: &Path) -> Project {
    Project::open(layout::root_of(folder).expect("a root"), false)
}
