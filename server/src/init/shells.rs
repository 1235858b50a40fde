//! Completions. Each shell asks the program for its script, so an upgrade leaves none out of date.

use std::path::Path;

use super::launcher::{Launcher, PROGRAM};
use super::part::Part;
use super::plan::Plan;
use super::receipt::Receipt;
use crate::disk::{Refusal, machine, process};

const SUBJECT: &str = "the completions";

/// Whether `shell` is the user's. Most machines have several that nobody types into.
pub fn is_used(shell: Part) -> bool {
    match process::variable("SHELL") {
        Some(path) => Path::new(&path).file_stem() == Some(shell.name().as_ref()),
        None => machine::find_program(shell.name()).is_some(),
    }
}

/// The package bash-completion loads this file at the first Tab.
pub fn bash(data: &Path, launcher: &Launcher, receipt: &Receipt) -> Result<Plan, Refusal> {
    let folder = machine::folder_from("BASH_COMPLETION_USER_DIR");
    let folder = folder.unwrap_or_else(|| data.join("bash-completion"));
    let text = format!("eval \"$({} completions bash)\"\n", launcher.word());
    in_own_file(&folder.join("completions").join(PROGRAM), &text, receipt)
}

pub fn fish(config: &Path, launcher: &Launcher, receipt: &Receipt) -> Result<Plan, Refusal> {
    let file = config.join(format!("fish/completions/{PROGRAM}.fish"));
    let text = format!("{} completions fish | source\n", launcher.word());
    in_own_file(&file, &text, receipt)
}

/// zsh reads no folder of the user's unless it is told to, so it takes a line in `.zshrc`.
pub fn zsh(home: &Path, launcher: &Launcher) -> Result<Plan, Refusal> {
    let folder = machine::folder_from("ZDOTDIR").unwrap_or_else(|| home.into());
    let file = folder.join(".zshrc");
    let program = launcher.word();
    // The file may be shared with machines that lack the program.
    let line = format!(
        "if [[ -x {program} ]]; then (( $+functions[compdef] )) || \
         {{ autoload -Uz compinit && compinit -i -D; }}; eval \"$({program} completions zsh)\"; fi"
    );
    let mut plan = Plan::new(SUBJECT, &file);
    plan.lines(&file, &line)?;
    plan.is_present = plan.edits.is_empty();
    Ok(plan)
}

fn in_own_file(file: &Path, text: &str, receipt: &Receipt) -> Result<Plan, Refusal> {
    let mut plan = Plan::new(SUBJECT, file);
    plan.whole_file(file, text, receipt)?;
    Ok(plan)
}
