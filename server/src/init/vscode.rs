//! The VS Code extension. It has a binary of its own inside, so only VS Code can install it.

use std::path::Path;

use super::part::Part;
use super::plan::Plan;
use crate::disk::machine;
use crate::model::release::Release;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// In the name of the extension's folder, between the publisher and the version.
const NAME: &str = ".devrites-";

pub fn plan(home: &Path, data: &Path) -> Plan {
    let mut folders = vec![data.join("code-server")];
    for name in [
        ".vscode",
        ".vscode-insiders",
        ".vscode-oss",
        ".vscode-server",
    ] {
        folders.push(home.join(name));
    }
    let mut newest = None;
    for folder in folders {
        for name in machine::names_in(&folder.join("extensions")) {
            let version = name.split_once(NAME).and_then(|(_, it)| numbers(it));
            newest = newest.max(version);
        }
    }
    let mut plan = Plan {
        subject: "the extension",
        is_present: newest.is_some(),
        is_behind: newest < numbers(VERSION),
        ..Plan::default()
    };
    if plan.state().is_due() {
        let mut programs = Part::VsCode.programs().iter();
        let program = programs.find(|name| machine::find_program(name).is_some());
        plan.notes = vec![
            format!("Take the .vsix for your platform from release {VERSION}, and run:"),
            format!(
                "{} --install-extension FILE.vsix",
                program.unwrap_or(&"code")
            ),
        ];
    }
    plan
}

fn numbers(version: &str) -> Option<[u64; 3]> {
    Some(Release::parse(version)?.numbers)
}
