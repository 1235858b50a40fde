//! What the grammar alone would get wrong about the words of a command line: `-C` may stand
//! anywhere, and a slug may start with a dash.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;

use crate::disk::process;

/// The commands that take an ID. An answer may start with a dash too, as `-Cheaper` does.
const WITH_ID: [&str; 2] = ["resolve", "show"];

/// A command line, without the program's name.
pub struct Words {
    /// Each `-C DIR` before `--`.
    directories: Vec<OsString>,
    others: Vec<OsString>,
}

impl Words {
    pub fn of_process() -> Self {
        let (mut directories, mut others) = (Vec::new(), Vec::<OsString>::new());
        let mut words = process::arguments().into_iter().skip(1).peekable();
        while let Some(word) = words.next_if(|word| word != "--") {
            let command = others.first();
            let takes_id = command.is_some_and(|it| WITH_ID.iter().any(|name| it == name));
            // With no folder after it, `-C` is an answer.
            if word == "-C"
                && let Some(folder) = words.next_if(|it| !starts_with(it, "--"))
            {
                directories.extend([word, folder]);
            } else if word != "-C" && starts_with(&word, "-C") && !takes_id {
                directories.push(word);
            } else {
                others.push(word);
            }
        }
        others.extend(words);
        Self {
            directories,
            others,
        }
    }

    /// Whether `-C` is given.
    pub fn has_directory(&self) -> bool {
        !self.directories.is_empty()
    }

    /// Where the `-C` options lead, from the folder in which the program was started.
    pub fn directory(&self) -> Option<PathBuf> {
        let mut path = PathBuf::new();
        let mut words = self.directories.iter();
        while let Some(word) = words.next() {
            match word.to_string_lossy().strip_prefix("-C")? {
                "" => path.push(words.next()?),
                attached => path.push(attached.trim_start_matches('=')),
            }
        }
        self.has_directory().then_some(path)
    }

    pub fn command(&self) -> Option<&str> {
        self.others.first()?.to_str()
    }

    /// Whether the whole line is just these `words`.
    pub fn is_only(&self, words: &[&str]) -> bool {
        self.directories.is_empty() && self.others == words
    }

    pub fn parse<T: Parser>(&self) -> Result<T, clap::Error> {
        let mut grammar = T::command();
        // Were that always allowed, a mistyped option would pass for an ID.
        if self.others.iter().any(is_id_with_dash) {
            for name in WITH_ID {
                grammar = grammar.mut_subcommand(name, |command| {
                    command.mut_args(|it| match it.get_id() == "id" {
                        true => it.allow_hyphen_values(true),
                        false => it,
                    })
                });
            }
        }
        let program = OsString::from(grammar.get_name());
        let words = [&[program][..], &self.directories, &self.others].concat();
        T::from_arg_matches(&grammar.try_get_matches_from(words)?)
    }
}

/// As `-wip/q-2026-03-05-001` is, and `--file=notes/answer.txt` is not.
fn is_id_with_dash(word: &OsString) -> bool {
    let word = word.to_string_lossy();
    word.split_once('/')
        .is_some_and(|(slug, _)| slug.starts_with('-') && !slug.contains('='))
}

fn starts_with(word: &OsString, start: &str) -> bool {
    word.as_encoded_bytes().starts_with(start.as_bytes())
}
