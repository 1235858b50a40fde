//! One path at which editors and hosts can always start the program.
//!
//! An editor's PATH may lack a Python environment or nvm's folder, and an upgrade may move the
//! binary. So a script tries where the binary was, then PATH, and last a copy of its own. Windows
//! cannot start such a script, so there the path is the binary's.

use std::path::{Path, PathBuf};

use crate::disk::{Refusal, machine, read_settings, settings};

pub const PROGRAM: &str = "devrites-lsp";

pub struct Launcher {
    binary: PathBuf,
    script: PathBuf,
    spare: PathBuf,
}

impl Launcher {
    pub fn new(binary: PathBuf, folder: &Path) -> Self {
        Self {
            binary,
            script: folder.join("bin").join(PROGRAM),
            spare: folder.join("spare").join(PROGRAM),
        }
    }

    pub fn path(&self) -> &Path {
        if cfg!(windows) {
            &self.binary
        } else {
            &self.script
        }
    }

    /// Its path as one word of a shell.
    pub fn word(&self) -> String {
        quoted(self.path())
    }

    /// Whether the name alone starts this binary, also in a shell that has no Python environment
    /// active. From npm the name starts Node.js.
    pub fn is_name_enough(&self) -> bool {
        let environment = self.binary.ancestors().nth(2);
        machine::find_program(PROGRAM).as_ref() == Some(&self.binary)
            && !environment.is_some_and(|it| machine::is_present(&it.join("pyvenv.cfg")))
    }

    pub fn is_current(&self) -> bool {
        cfg!(windows)
            || (read_settings(&self.script).ok().flatten() == Some(self.text())
                && machine::has_same_bytes(&self.binary, &self.spare))
    }

    /// Whether `text` may start it. The start of its path can be written in several ways.
    pub fn is_named_in(&self, text: &str) -> bool {
        text.contains(&format!("{PROGRAM}/bin/{PROGRAM}"))
    }

    pub fn files(&self) -> [&Path; 2] {
        [&self.script, &self.spare]
    }

    pub fn install(&self) -> Result<(), Refusal> {
        if !machine::has_same_bytes(&self.binary, &self.spare) {
            let copied = machine::copy_program(&self.binary, &self.spare);
            copied.map_err(|error| Refusal::unwritable(&self.spare, &error))?;
        }
        settings::write(&self.script, &self.text())
            .and_then(|()| machine::make_executable(&self.script))
            .map_err(|error| Refusal::unwritable(&self.script, &error))
    }

    pub fn remove(&self) -> Result<(), Refusal> {
        for file in self.files() {
            machine::remove_file(file).map_err(|error| Refusal::unwritable(file, &error))?;
        }
        Ok(())
    }

    fn text(&self) -> String {
        let (binary, spare) = (quoted(&self.binary), quoted(&self.spare));
        format!(
            r#"#!/bin/sh
# Written by `devrites-lsp init`, which replaces it. It starts devrites-lsp wherever that is now.
[ -x {binary} ] && exec {binary} "$@"
found=$(command -v {PROGRAM}) && ! [ "$found" -ef "$0" ] && exec "$found" "$@"
exec {spare} "$@"
"#
        )
    }
}

fn quoted(path: &Path) -> String {
    // Only a NUL cannot be quoted, and no path has one.
    let path = path.to_string_lossy();
    shlex::try_quote(&path).unwrap_or_default().into()
}
