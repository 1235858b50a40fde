//! The `init` command.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output::{self, CliError, Exit};
use super::{prompts, worktrees};
use crate::disk::{self, Worktrees, settings};
use crate::init::{Part, Setup, State};
use crate::text::escape_controls;
use crate::workspace::layout;

#[derive(Debug, Args)]
#[command(after_help = "\
On a terminal it asks which to set up. Elsewhere it writes nothing without --yes or --remove.
It exits 1 if a file cannot be parsed or written.")]
pub struct InitOptions {
    /// Take all, without asking
    #[arg(long, short)]
    yes: bool,
    /// Undo what init has done, in every project, and keep your own changes
    #[arg(long)]
    remove: bool,
}

pub fn run(options: &InitOptions) -> Result<Exit, CliError> {
    let Some(binary) = settings::own_program() else {
        return Err(CliError::new(
            Exit::Failure,
            "cannot find this program's own file",
        ));
    };
    let found = Worktrees::find(&worktrees::starting_point()?);
    let root = found.own_root.as_ref().or(found.roots.first());
    let project = root.map(|root| PathBuf::from(layout::project_of(root)));
    let mut setup = Setup::new(project, binary.clone())?;
    if options.remove {
        return remove(&mut setup, options);
    }
    let version = env!("CARGO_PKG_VERSION");
    say(&format!("devrites-lsp {version} is {}", shown(&binary)))?;
    list_worktrees(&found)?;
    let (due, mut exit) = list_parts(&setup)?;
    if !due.is_empty() && set_up(&mut setup, due, options)? == Exit::Failure {
        exit = Exit::Failure;
    }
    if exit == Exit::Failure {
        say("Mend the file that is named above, and run `devrites-lsp init` again.")?;
    }
    Ok(exit)
}

fn set_up(setup: &mut Setup, due: Vec<Part>, options: &InitOptions) -> Result<Exit, CliError> {
    say("")?;
    let chosen = if options.yes {
        due
    } else if prompts::can_ask_a_person() {
        choose("Set up which?", &due)?
    } else {
        Vec::new()
    };
    if chosen.is_empty() {
        say("Nothing was written. `devrites-lsp init --yes` sets up all that it can.")?;
    }
    let mut exit = Exit::Success;
    for part in chosen {
        match setup.set_up(part) {
            Ok(obstacles) if obstacles.is_empty() => {
                say(&format!("Set up {}. {}", part.name(), part.next_step()))?;
            }
            Ok(obstacles) => {
                let obstacles = obstacles.join(" ");
                say(&format!(
                    "Set up {}, but it cannot work yet. {obstacles}",
                    part.name()
                ))?;
            }
            Err(error) => exit = CliError::from(error).report(),
        }
    }
    Ok(exit)
}

fn list_worktrees(found: &Worktrees) -> Result<(), CliError> {
    if found.is_empty() {
        return say("There is no .devrites folder here, so no DevRites project.");
    }
    say("Worktrees:")?;
    for root in &found.roots {
        let release = match disk::read_release(root) {
            Some(release) => format!("DevRites {release}"),
            None => "DevRites version unknown".into(),
        };
        say(&format!(
            "  {} ({release})",
            shown(layout::project_of(root))
        ))?;
    }
    for it in &found.unreadable {
        say(&format!(
            "  {} (cannot be read: {})",
            shown(&it.root),
            it.reason
        ))?;
    }
    Ok(())
}

/// Gives the parts that we could set up.
fn list_parts(setup: &Setup) -> Result<(Vec<Part>, Exit), CliError> {
    let (mut due, mut absent, mut exit) = (Vec::new(), Vec::new(), Exit::Success);
    say("")?;
    for part in Part::ALL {
        let name = part.name();
        if !setup.is_installed(part) {
            if !matches!(part, Part::Bash | Part::Zsh | Part::Fish) {
                absent.push(name);
            }
            continue;
        }
        let plan = match setup.plan(part) {
            Ok(plan) => plan,
            Err(error) => {
                say(&format!("{name:12} {:12} {error}", "left alone"))?;
                exit = Exit::Failure;
                continue;
            }
        };
        let state = match plan.state() {
            State::InPlace => "in place",
            State::NotWorking => "not working",
            State::Customized => "customized",
            State::OutOfDate => "out of date",
            State::Missing => "missing",
        };
        say(&format!("{name:12} {state:12} {}", plan.subject))?;
        let places = Vec::from_iter(plan.places().into_iter().map(shown));
        for line in places.iter().chain(&plan.obstacles).chain(&plan.notes) {
            say(&format!("{:12} {line}", ""))?;
        }
        if plan.state().is_due() && part != Part::VsCode {
            due.push(part);
        }
    }
    if !absent.is_empty() {
        say(&format!("Not found: {}.", absent.join(", ")))?;
    }
    Ok((due, exit))
}

fn remove(setup: &mut Setup, options: &InitOptions) -> Result<Exit, CliError> {
    let mut parts = Vec::from(Part::ALL);
    parts.retain(|part| setup.has_set_up(*part));
    for &part in &parts {
        for file in setup.edited_files(part) {
            say(&format!("{:12} is set up in {}", part.name(), shown(&file)))?;
        }
    }
    if parts.is_empty() {
        say("init has set up nothing, so there is nothing to remove.")?;
    } else if !options.yes && prompts::can_ask_a_person() {
        parts = choose("Remove which?", &parts)?;
    }
    let mut exit = Exit::Success;
    for part in parts {
        let left = setup.remove(part);
        let left = left.map_err(|error| CliError::new(Exit::Failure, error))?;
        let is_complete = left.changed.is_empty() && left.refused.is_empty();
        let but = if is_complete { "." } else { ", except:" };
        say(&format!("Undid the set-up of {}{but}", part.name()))?;
        for file in &left.changed {
            let reason = "you have changed what init wrote there";
            say(&format!(
                "  {} is left as it was, since {reason}.",
                shown(file)
            ))?;
        }
        if !left.changed.is_empty() {
            say(match part {
                Part::Claude | Part::Codex => {
                    "  `devrites-lsp hook uninstall` takes the hook out all the same."
                }
                _ => "  To be rid of it, delete by hand what names devrites there.",
            })?;
        }
        for refusal in &left.refused {
            say(&format!("  {refusal}"))?;
            exit = Exit::Failure;
        }
    }
    Ok(exit)
}

fn choose(message: &str, parts: &[Part]) -> Result<Vec<Part>, CliError> {
    let names = parts.iter().map(|part| part.name()).collect();
    let chosen = prompts::select_several(message, names).map_err(|mut error| {
        error.message = "cancelled; nothing was written".into();
        error
    })?;
    Ok(chosen.into_iter().map(|index| parts[index]).collect())
}

fn say(line: &str) -> Result<(), CliError> {
    output::print(&format!("{}\n", escape_controls(line)))
}

fn shown(path: &Path) -> String {
    match settings::home_folder().and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => Path::new("~").join(rest).display().to_string(),
        None => path.display().to_string(),
    }
}
