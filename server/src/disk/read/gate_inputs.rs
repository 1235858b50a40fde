//! Whether the files that a gate's `INPUTS` name are still those that its evidence records.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read};

use glob::Pattern;

use super::tree::{Tree, TreeError};
use crate::model::digest::Digest;
use crate::model::relative_path;
use crate::text::excerpt;
use crate::workspace::Verification;
use crate::workspace::layout::ROOT;

/// The engine's own limit for one gate.
const MAX_FILES: usize = 20_000;
/// The most that is hashed for one workspace, over all its gates.
const MAX_TOTAL_BYTES: u64 = 256 * 1024 * 1024;
const ANY_FOLDERS: &str = "**";

pub struct InputsReader<'t, 'a> {
    project: &'t mut Tree<'a>,
    /// Gates often share their inputs, so no list is expanded twice, and no file hashed twice.
    digests_by_inputs: HashMap<String, Result<InputsDigest, Verification>>,
    digests_by_path: HashMap<String, String>,
    total_bytes: u64,
}

#[derive(Clone)]
struct InputsDigest {
    hex: String,
    /// A link that was passed over. What the engine does with one is not known.
    link: Option<String>,
}

#[derive(Default)]
struct Expansion {
    files: BTreeSet<String>,
    link: Option<String>,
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
        let verification = self.compare(inputs, recorded);
        if !matches!(verification, Verification::Fails(_)) {
            return verification;
        }
        if inputs.contains('{') {
            return Verification::Unknown("how the engine reads `{` is not known".into());
        }
        // The engine may take `**` for any folders, or for one as `*` is. Either reading will do.
        if inputs.contains(ANY_FOLDERS) {
            let with_one_folder = self.compare(&inputs.replace(ANY_FOLDERS, "*"), recorded);
            if !matches!(with_one_folder, Verification::Fails(_)) {
                return with_one_folder;
            }
        }
        verification
    }

    fn compare(&mut self, inputs: &str, recorded: &str) -> Verification {
        if !self.digests_by_inputs.contains_key(inputs) {
            let digest = self.digest(inputs);
            self.digests_by_inputs.insert(inputs.into(), digest);
        }
        match &self.digests_by_inputs[inputs] {
            Ok(digest) if digest.hex == recorded => Verification::Holds,
            Ok(InputsDigest {
                link: Some(link), ..
            }) => unknown(link, &TreeError::SymbolicLink),
            Ok(_) => Verification::Fails("the files have changed since its run".into()),
            Err(verification) => verification.clone(),
        }
    }

    fn digest(&mut self, inputs: &str) -> Result<InputsDigest, Verification> {
        let mut all = Expansion::default();
        for pattern in inputs.split_whitespace() {
            let mut found = self
                .expand(pattern)
                .map_err(|error| unknown(pattern, &error))?;
            if found.files.is_empty() && found.link.is_none() {
                let reason = format!("`{}` names no file", excerpt(pattern));
                return Err(Verification::Fails(reason));
            }
            all.files.append(&mut found.files);
            all.link = all.link.or(found.link);
            if all.files.len() > MAX_FILES {
                let reason = "they are over the engine's limit of 20,000 files";
                return Err(Verification::Fails(reason.into()));
            }
        }
        let mut digest = Digest::default();
        for path in &all.files {
            let file_digest = self.file_digest(path)?;
            digest.raw(format!("{}:{path}\0{file_digest}\n", path.len()));
        }
        Ok(InputsDigest {
            hex: digest.hex(),
            link: all.link,
        })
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

    /// The regular files at or under what `pattern` matches.
    fn expand(&mut self, pattern: &str) -> Result<Expansion, TreeError> {
        if relative_path::may_escape(pattern) {
            return Err(TreeError::Escapes);
        }
        let pattern = relative_path::cleaned(pattern);
        let segments: Vec<&str> = pattern.split('/').filter(|it| *it != ".").collect();
        let literal_count = segments.iter().take_while(|it| !is_glob(it)).count();
        let start = segments[..literal_count].join("/");
        let globs: Vec<Glob> = segments[literal_count..]
            .iter()
            .map(|it| Glob::new(it))
            .collect();

        let mut found = Expansion::default();
        let Some(metadata) = self.project.metadata(&start)? else {
            return Ok(found);
        };
        // Each place comes with the number of the globs that the path to it has matched.
        let mut pending = vec![(start, metadata.file_type(), 0)];
        let mut seen = BTreeSet::new();
        while let Some((path, kind, matched)) = pending.pop() {
            if found.files.len() > MAX_FILES {
                break;
            }
            // Two `**` can reach one place in many ways.
            if !seen.insert((path.clone(), matched)) {
                continue;
            }
            let glob = globs.get(matched);
            let is_any_folders = glob.is_some_and(|glob| glob.written == ANY_FOLDERS);
            if is_any_folders {
                pending.push((path.clone(), kind, matched + 1));
            }
            if kind.is_symlink() {
                found.link.get_or_insert(path);
            } else if kind.is_file() && glob.is_none() {
                found.files.insert(path);
            } else if kind.is_dir() {
                for (name, kind) in self.project.list(&path)? {
                    let matched = match glob {
                        // Evidence cannot cover `.devrites`, since it is written there.
                        _ if name == ".git" || name == ROOT => continue,
                        None => matched,
                        Some(_) if is_any_folders => matched,
                        Some(glob) if glob.matches(&name) => matched + 1,
                        Some(_) => continue,
                    };
                    let slash = if path.is_empty() { "" } else { "/" };
                    pending.push((format!("{path}{slash}{name}"), kind, matched));
                }
            }
        }
        Ok(found)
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
        let pattern = Pattern::new(&written.replace("[^", "[!")).ok();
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
