//! The invariants of `docs/architecture.md` that can be read off the source.

mod cycles;

use std::path::Path;

use crate::support::files_under;

/// Each module, and the modules directly below it. It may use whatever those may.
const LAYERS: [(&str, &[&str]); 15] = [
    ("invariants", &["ide", "project"]),
    ("cli", &["init"]),
    ("init", &["hook"]),
    ("hook", &["project"]),
    ("lsp", &["ide", "project"]),
    ("project", &["disk", "views"]),
    ("views", &["rules", "resolve"]),
    ("ide", &["views"]),
    ("disk", &["resolve"]),
    ("rules", &["workspace"]),
    ("resolve", &["workspace"]),
    ("workspace", &["model"]),
    ("model", &["markdown"]),
    ("markdown", &["text"]),
    ("text", &[]),
];

/// A file inside one of the modules, without its comments and unit tests.
struct Source {
    path: String,
    module: String,
    code: String,
}

fn sources() -> Vec<Source> {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("server/src"));
    let sources = files
        .into_iter()
        .filter(|(path, _)| path.ends_with(".rs") && !path.ends_with("/tests.rs"));
    let sources = Vec::from_iter(sources.filter_map(|(path, text)| {
        let product = text.split("#[cfg(test)]\nmod tests {").next()?;
        let code = Vec::from_iter(
            product
                .lines()
                .filter(|line| !line.trim_start().starts_with("//")),
        )
        .join("\n");
        Some(Source {
            module: path.split_once('/')?.0.into(),
            path,
            code,
        })
    }));
    assert!(
        LAYERS
            .iter()
            .all(|(module, _)| sources.iter().any(|source| source.module == *module))
    );
    sources
}

fn may_use(module: &str, used: &str) -> bool {
    let (_, below) = LAYERS
        .iter()
        .find(|(name, _)| *name == module)
        .expect("every module has a layer");
    module == used || below.iter().any(|lower| may_use(lower, used))
}

/// Asserts that no module but `owner` has any of `words`, and that `owner` has one.
#[track_caller]
fn only_in(owner: &str, words: &[&str]) {
    let users = sources().into_iter().filter_map(|source| {
        Some((
            words.iter().find(|word| source.code.contains(**word))?,
            source,
        ))
    });
    let (inside, outside): (Vec<_>, Vec<_>) = users.partition(|(_, source)| source.module == owner);
    assert!(!inside.is_empty());
    assert_eq!(
        Vec::from_iter(
            outside
                .iter()
                .map(|(word, source)| format!("{}: {word}", source.path))
        ),
        [""; 0]
    );
}

#[test]
fn imports_run_one_way() {
    for Source { path, module, code } in sources() {
        for import in code.split("crate::").skip(1) {
            let used = import
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap();
            assert!(may_use(&module, used), "{path} uses crate::{used}");
        }
        let depth = path.matches('/').count() + usize::from(!path.ends_with("/mod.rs"));
        assert!(
            !code.contains(&"super::".repeat(depth)),
            "{path} leaves its module by `super`"
        );
    }
}

#[test]
fn protocol_types_stay_in_lsp() {
    only_in("lsp", &["lsp_types", "tower_lsp"]);
}

#[test]
fn file_access_stays_in_disk() {
    let probes = [
        ".is_dir()",
        ".is_file()",
        ".is_symlink()",
        ".try_exists()",
        "metadata()",
        "canonicalize(",
        "read_dir(",
    ];
    only_in(
        "disk",
        &[&["fs::", "::fs", "tempfile::", "notify::"][..], &probes].concat(),
    );
}

#[test]
fn printing_stays_in_cli() {
    only_in(
        "cli",
        &["print!", "println!", "anstream", "annotate_snippets"],
    );
    // The server's stdout is the protocol, and its stderr the log.
    for Source { path, module, code } in sources() {
        assert!(
            matches!(&*module, "cli" | "lsp")
                || !(code.contains("stdout") || code.contains("stderr")),
            "{path}"
        );
    }
}
