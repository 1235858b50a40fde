//! Whether the files that a gate's `INPUTS` name are still those that its evidence records.

use std::collections::{BTreeMap, HashMap};
use std::fs::FileType;
use std::io::{self, Read};
use std::path::Path;

use glob::Pattern;

use super::tree::{Tree, TreeError};
use crate::model::digest::Digest;
use crate::model::relative_path;
use crate::text::excerpt;
use crate::workspace::Verification;

/// The engine's own limit for one gate.
const MAX_FILES: usize = 20_000;
/// The most that is hashed for one workspace, over all its gates.
const MAX_TOTAL_BYTES: u64 = 256 * 1024 * 1024;
/// No system has a longer path.
const MAX_PATTERN_BYTES: usize = 4096;

pub struct InputsReader<'t, 'a> {
    project: &'t mut Tree<'a>,
    /// Gates often share their inputs, so no list is expanded twice, and no file hashed twice.
    digests_by_inputs: HashMap<String, Result<String, Verification>>,
    digests_by_path: HashMap<String, String>,
    total_bytes: u64,
}

/// A file or folder that a pattern leads to.
#[derive(Default)]
struct Place {
    /// The path as the engine hashes it.
    name: String,
    /// The same without the links on the way.
    real: String,
}

impl Place {
    fn child(&self, name: &str) -> Self {
        let join = |folder: &str| match folder {
            "" => name.to_owned(),
            _ => format!("{folder}/{name}"),
        };
        Self {
            name: join(&self.name),
            real: join(&self.real),
        }
    }
}

impl<'t, 'a> InputsReader<'t, 'a> {
    pub fn new(project: &'t mut Tree<'a>) -> Self {
        Self {
            project,
            digests_by_inputs: HashMap::new(),
            digests_by_path: HashMap::new(),
            total_bytes: 0,
        }
    }

    pub fn verify(&mut self, inputs: &str, recorded: &str) -> Verification {
        if !self.digests_by_inputs.contains_key(inputs) {
            let digest = self.digest(inputs);
            self.digests_by_inputs.insert(inputs.into(), digest);
        }
        match &self.digests_by_inputs[inputs] {
            Ok(digest) if digest == recorded => Verification::Holds,
            Ok(_) => Verification::Fails("the files have changed since its run".into()),
            Err(verification) => verification.clone(),
        }
    }

    fn digest(&mut self, inputs: &str) -> Result<String, Verification> {
        // The real path of each file, by its name.
        let mut files = BTreeMap::new();
        for pattern in inputs.split_whitespace() {
            let refusal = |cause| Verification::Fails(format!("`{}` {cause}", excerpt(pattern)));
            let cleaned = relative_path::cleaned(pattern);
            if pattern.contains('\\') {
                return Err(refusal("has a backslash"));
            }
            if relative_path::may_escape(&cleaned) {
                return Err(refusal("is not a path in the project"));
            }
            let found = self
                .expand(&cleaned)
                .map_err(|error| unknown(pattern, &error))?;
            if found.is_empty() {
                return Err(refusal("names no file"));
            }
            let count_before = files.len();
            files.extend(found.into_iter().map(|file| (file.name, file.real)));
            if files.len() == count_before {
                return Err(refusal("adds no file to those before it"));
            }
            if files.len() > MAX_FILES {
                let reason = "they are over the engine's limit of 20,000 files";
                return Err(Verification::Fails(reason.into()));
            }
        }
        let mut digest = Digest::default();
        for (name, real) in &files {
            let file_digest = self.file_digest(real)?;
            digest.raw(format!("{}:{name}\0{file_digest}\n", name.len()));
        }
        Ok(digest.hex())
    }

    fn file_digest(&mut self, path: &str) -> Result<&str, Verification> {
        if !self.digests_by_path.contains_key(path) {
            let (file, metadata) = self
                .project
                .open(path)
                .map_err(|error| unknown(path, &error))?;
            if self.total_bytes + metadata.len() > MAX_TOTAL_BYTES {
                let reason = "they are over the limit of 256 MiB";
                return Err(Verification::Unknown(reason.into()));
            }
            self.total_bytes += metadata.len();
            let mut digest = Digest::default();
            io::copy(&mut file.take(metadata.len()), &mut digest)
                .map_err(|error| unknown(path, &error.into()))?;
            self.digests_by_path.insert(path.into(), digest.hex());
        }
        Ok(&self.digests_by_path[path])
    }

    /// The regular files at or under what `pattern` matches. A link is followed only on the way to a
    /// match: one that is matched, or that lies in a matched folder, is passed over.
    fn expand(&mut self, pattern: &str) -> Result<Vec<Place>, TreeError> {
        let mut files = Vec::new();
        if pattern.len() > MAX_PATTERN_BYTES {
            return Ok(files);
        }
        let mut pending = vec![(Place::default(), Kind::Folder)];
        for segment in pattern.split('/').filter(|it| !matches!(*it, "" | ".")) {
            pending = self.step_into(pending, segment)?;
        }
        while files.len() <= MAX_FILES
            && let Some((place, kind)) = pending.pop()
        {
            if kind == Kind::File {
                files.push(place);
            } else if kind == Kind::Folder && !Path::new(&place.name).ends_with(".git") {
                for (name, kind) in self.project.list(&place.real)? {
                    pending.push((place.child(&name), Kind::new(kind)));
                }
            }
        }
        Ok(files)
    }

    /// What `segment` matches in those of the `places` that are folders, or links to one.
    fn step_into(
        &mut self,
        places: Vec<(Place, Kind)>,
        segment: &str,
    ) -> Result<Vec<(Place, Kind)>, TreeError> {
        let glob = is_glob(segment).then(|| Glob::new(segment));
        let mut matches = Vec::new();
        for (mut place, kind) in places {
            if kind == Kind::Link
                && let Some(target) = self.project.linked_folder(&place.real)?
            {
                place.real = target;
            } else if kind != Kind::Folder {
                continue;
            }
            if let Some(glob) = &glob {
                for (name, kind) in self.project.list(&place.real)? {
                    if glob.matches(&name) {
                        matches.push((place.child(&name), Kind::new(kind)));
                    }
                }
                continue;
            }
            let child = place.child(segment);
            match self.project.metadata(&child.real) {
                Ok(Some(metadata)) => matches.push((child, Kind::new(metadata.file_type()))),
                Ok(None) => {}
                Err(TreeError::SymbolicLink) => matches.push((child, Kind::Link)),
                Err(error) => return Err(error),
            }
        }
        Ok(matches)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    File,
    Folder,
    Link,
    Other,
}

impl Kind {
    fn new(kind: FileType) -> Self {
        if kind.is_file() {
            Self::File
        } else if kind.is_dir() {
            Self::Folder
        } else if kind.is_symlink() {
            Self::Link
        } else {
            Self::Other
        }
    }
}

fn is_glob(segment: &str) -> bool {
    segment.contains(['*', '?', '['])
}

/// One segment of a pattern.
struct Glob<'a> {
    written: &'a str,
    pattern: Option<Pattern>,
}

impl<'a> Glob<'a> {
    fn new(written: &'a str) -> Self {
        // The engine negates a class with `^`, and the library with `!`.
        let mut text = written.replace("[^", "[!");
        // To the engine `**` is `*`, and to the library any number of folders.
        while text.contains("**") {
            text = text.replace("**", "*");
        }
        let pattern = Pattern::new(&text).ok();
        Self { written, pattern }
    }

    /// Web projects have files with names such as `[id].ts`, so a segment also matches itself.
    fn matches(&self, name: &str) -> bool {
        name == self.written || self.pattern.as_ref().is_some_and(|it| it.matches(name))
    }
}

fn unknown(path: &str, error: &TreeError) -> Verification {
    Verification::Unknown(format!("`{}` {error}", excerpt(path)))
}
