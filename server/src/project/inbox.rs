//! What needs a person in all the worktrees of a repository, in the public JSON shape of `inbox`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::attention::{AgentState, Attention};
use super::next::{Advisor, Next};
use super::status::OptionStatus;
use crate::disk::{self, Parents, UnreadableRoot, Worktrees, clock};
use crate::model::Phase;
use crate::model::journal::JournalEntry;
use crate::model::questions::{Gate, Name, Question};
use crate::text::shell_word;
use crate::workspace::layout::{self, WORK};
use crate::workspace::{ReadError, Workspace};

/// How each of our own commands starts.
const PROGRAM: &str = "devrites-lsp ";

#[derive(Clone, Debug, Serialize)]
pub struct InboxItem {
    pub state: AgentState,
    /// The folder that holds the root.
    pub project: String,
    /// None for a worktree that cannot be read.
    pub slug: Option<String>,
    pub phase: Option<&'static str>,
    pub reason: String,
    pub command: Option<String>,
    #[serde(flatten)]
    pub question: Option<QuestionSummary>,
    /// The workspace, or the root that cannot be read.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Debug, Serialize)]
pub struct QuestionSummary {
    pub id: String,
    pub gate: Option<&'static str>,
    pub question: Option<String>,
    pub options: Vec<OptionStatus>,
    pub proposed: Option<String>,
    pub raised_at: Option<String>,
    /// A person's answer that the file has lost.
    pub earlier_answer: Option<String>,
}

impl QuestionSummary {
    pub fn new(question: &Question, earlier_answers: &HashMap<&str, &JournalEntry>) -> Self {
        Self {
            id: question.id.into(),
            gate: question.gate().map(Gate::as_str),
            question: question.text(Name::Question),
            options: OptionStatus::list(question),
            proposed: question.text(Name::Proposed),
            raised_at: question.text(Name::RaisedAt),
            earlier_answer: earlier_answers.get(question.id).map(|it| it.text.clone()),
        }
    }

    pub fn raised_time(&self) -> Option<Timestamp> {
        clock::parse(self.raised_at.as_deref()?)
    }
}

/// All the items: the most pressing state first, and in each the oldest first.
pub fn list(worktrees: &Worktrees) -> Vec<InboxItem> {
    let mut items: Vec<InboxItem> = unreadable_roots(worktrees)
        .iter()
        .map(unreadable_item)
        .collect();
    for root in &worktrees.roots {
        visit(root, |workspace, attention| {
            items.extend(workspace_items(workspace, attention));
        });
    }
    items.sort_by_cached_key(|item| {
        let raised = item.question.as_ref().and_then(|it| it.raised_time());
        (item.state, raised.unwrap_or(Timestamp::MAX))
    });
    items
}

/// The state of each item, and no more. A shell prompt asks for this, so it must be quick.
pub fn states(worktrees: &Worktrees) -> Vec<AgentState> {
    let mut states = vec![AgentState::Stuck; unreadable_roots(worktrees).len()];
    for root in &worktrees.roots {
        visit(root, |_, attention| {
            states.extend(attention.iter().map(|item| item.state));
        });
    }
    states
}

/// The item about the question `id` of `workspace`, if it has one.
pub(super) fn item_about(workspace: &Workspace, id: &str) -> Option<InboxItem> {
    let root = layout::root_of(&workspace.folder)?;
    let shared = disk::load_root_files(root);
    let is_continued = || Parents::new(root).contains(&workspace.slug);
    let attention = Attention::list(&shared, workspace, is_continued);
    let mut items = workspace_items(workspace, &attention).into_iter();
    items.find(|item| item.question.as_ref().is_some_and(|it| it.id == id))
}

fn visit(root: &Path, mut visitor: impl FnMut(&Workspace, &[Attention])) {
    let shared = disk::load_root_files(root);
    let mut workspaces = Vec::new();
    for folder in disk::workspace_folders(&root.join(WORK)) {
        workspaces.push(disk::load_cursor_files(&folder));
    }
    let parents = Parents::with_loaded_work(root, &workspaces);
    for workspace in &workspaces {
        let is_continued = || parents.contains(&workspace.slug);
        let attention = Attention::list(&shared, workspace, is_continued);
        visitor(workspace, &attention);
    }
}

/// No link is followed, so a `work/` that is one would pass for an empty one.
pub(super) fn unreadable_roots(worktrees: &Worktrees) -> Vec<UnreadableRoot> {
    let mut unreadable = worktrees.unreadable.clone();
    for root in &worktrees.roots {
        if disk::link_target(&root.join(WORK)).is_some() {
            unreadable.push(UnreadableRoot {
                root: root.clone(),
                reason: format!("its .devrites/{WORK} {}", ReadError::Link),
            });
        }
    }
    unreadable
}

fn unreadable_item(unreadable: &UnreadableRoot) -> InboxItem {
    InboxItem {
        state: AgentState::Stuck,
        project: project_holding(&unreadable.root).display().to_string(),
        slug: None,
        phase: None,
        reason: unreadable.reason.clone(),
        command: None,
        question: None,
        folder: unreadable.root.clone(),
    }
}

fn workspace_items(workspace: &Workspace, attention: &[Attention]) -> Vec<InboxItem> {
    let project = project_holding(&workspace.folder);
    // While the files are damaged an answer may be refused, so mending them comes first.
    let is_damaged = attention
        .iter()
        .any(|item| item.state == AgentState::Stuck && item.question.is_none());
    let mending = is_damaged.then(|| mending_step(workspace));

    let earlier_answers = workspace.earlier_answers();
    let mut items = Vec::new();
    for item in attention {
        let command = match (&mending, item.question) {
            // An answer mends a pause with a wrong status. Under another question, that command
            // would record the user's words for the wrong one.
            (Some(mending), Some(question)) if mending.question.is_some() => {
                answering_command(workspace, question)
            }
            (Some(mending), _) => mending.command.clone(),
            (None, Some(question)) => answering_command(workspace, question),
            (None, None) => "/rite-status".into(),
        };
        items.push(InboxItem {
            state: item.state,
            project: project.display().to_string(),
            slug: Some(workspace.slug.clone()),
            phase: workspace.phase().map(Phase::name),
            reason: item.reason.clone(),
            command: Some(aimed_at(project, &command)),
            question: item
                .question
                .map(|it| QuestionSummary::new(it, &earlier_answers)),
            folder: workspace.folder.clone(),
        });
    }
    items
}

fn answering_command(workspace: &Workspace, question: &Question) -> String {
    if question.id.is_empty() || !question.repeats.is_empty() || question.merged_at().is_some() {
        return checking_command(workspace);
    }
    let (slug, id) = (shell_word(&workspace.slug), shell_word(question.id));
    // A closed question needs a person only if it has lost their answer.
    let answer = if question.is_open() {
        "\"<answer>\""
    } else {
        "--again"
    };
    format!("{PROGRAM}resolve --workspace {slug} {id} {answer}")
}

fn mending_step(workspace: &Workspace) -> Next {
    // The advice depends on whether there is a plan, which the inbox has not read.
    let whole = disk::load_workspace(&workspace.folder);
    match Advisor::new(&whole, false).map(Advisor::after_resolve) {
        Some(next) if next.reason.is_some() || next.question.is_some() => next,
        _ => Next::new(checking_command(workspace)),
    }
}

fn checking_command(workspace: &Workspace) -> String {
    let path = layout::relative(&workspace.folder, project_holding(&workspace.folder));
    format!("{PROGRAM}check {}", shell_word(&path))
}

/// `advice`, with the command of ours in it made right from any folder. Slugs and ids repeat from
/// one worktree to the next, so a command that ran in the wrong one might well succeed.
pub fn aimed_at(project: &Path, advice: &str) -> String {
    let project = shell_word(&project.to_string_lossy());
    let mut program = format!("{PROGRAM}-C {project} ");
    if disk::has_root_variable() {
        program = format!("DEVRITES_ROOT={project} {program}");
    }
    advice.replacen(PROGRAM, &program, 1)
}

/// The folder that holds the root of `path`.
pub fn project_holding(path: &Path) -> &Path {
    layout::root_of(path).map_or(path, layout::project_of)
}
