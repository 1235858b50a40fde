//! Import cycles between the files of one module.
//!
//! A `pub use` only passes a name on, so an import of that name counts as one of the file that
//! defines it.

use std::collections::{BTreeMap, BTreeSet};

use super::sources;

/// A module's path from the crate's root, such as `["model", "state"]`.
type Module = Vec<String>;

#[derive(Default)]
struct File {
    /// The paths that it names, each from the crate's root.
    paths: Vec<Vec<String>>,
    /// The path behind each name that it passes on.
    exports: BTreeMap<String, Vec<String>>,
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | ':')
}

/// The paths of a `use` tree, such as `a::b` and `a::c` for `a::{b, c}`.
fn expand(tree: &str) -> Vec<String> {
    let Some((prefix, list)) = tree.split_once('{') else {
        return vec![tree.split(" as ").next().unwrap().trim().into()];
    };
    let mut depth = 0;
    let items = list
        .trim_end()
        .strip_suffix('}')
        .unwrap()
        .split(|character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            character == ',' && depth == 0
        });
    let items: Vec<&str> = items.filter(|item| !item.trim().is_empty()).collect();
    items
        .into_iter()
        .flat_map(expand)
        .map(|item| format!("{}{item}", prefix.trim()))
        .collect()
}

fn absolute(module: &Module, path: &str) -> Vec<String> {
    let mut result = module.clone();
    for segment in path.split("::") {
        match segment {
            "crate" => result.clear(),
            "super" => drop(result.pop()),
            "self" => {}
            _ => result.push(segment.into()),
        }
    }
    result
}

/// What stands before `use` and after it, if `line` starts such a statement.
fn use_statement(line: &str) -> Option<(&str, &str)> {
    let (lead, rest) = line.trim_start().split_once("use ")?;
    let is_visibility =
        matches!(lead, "" | "pub ") || (lead.starts_with("pub(") && lead.ends_with(") "));
    (is_visibility && rest.ends_with([';', '{'])).then_some((lead, rest))
}

fn parse(module: &Module, code: &str) -> File {
    let (mut file, mut body) = (File::default(), String::new());
    let mut lines = code.lines();
    while let Some(line) = lines.next() {
        let Some((visibility, start)) = use_statement(line) else {
            body += line;
            body.push('\n');
            continue;
        };
        let mut tree = start.to_owned();
        while !tree.ends_with(';') {
            tree += lines.next().unwrap();
        }
        for path in expand(tree.trim_end_matches(';')) {
            let path = absolute(module, &path);
            if visibility.is_empty() {
                file.paths.push(path);
            } else {
                file.exports.insert(path.last().unwrap().clone(), path);
            }
        }
    }
    for word in body.split(|character| !is_in_path(character)) {
        let first = word.split("::").next().unwrap().trim_end_matches(':');
        match file.exports.get(first) {
            Some(path) => file.paths.push(path.clone()),
            None if word.contains("::") => file.paths.push(absolute(module, word)),
            None => {}
        }
    }
    file
}

/// The file that defines what `path` names.
fn defining_file(files: &BTreeMap<Module, File>, path: &[String]) -> Module {
    let length = (0..=path.len())
        .rfind(|&length| files.contains_key(&path[..length]))
        .unwrap_or(0);
    let export = files
        .get(&path[..length])
        .zip(path.get(length))
        .and_then(|(file, name)| file.exports.get(name));
    match export {
        Some(export) if export[..] != path[..=length] => defining_file(files, export),
        _ => path[..length].to_vec(),
    }
}

/// The files that lie on a cycle, each with those of them that it imports.
fn cycles(sources: &[(&str, &str)]) -> Vec<String> {
    let mut files = BTreeMap::new();
    for (path, code) in sources {
        let module: Module = path
            .trim_end_matches(".rs")
            .trim_end_matches("/mod")
            .split('/')
            .map(String::from)
            .collect();
        files.insert(module.clone(), parse(&module, code));
    }
    let mut imports: BTreeMap<&Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, file) in &files {
        let used = file.paths.iter().map(|path| defining_file(&files, path));
        imports.insert(
            module,
            used.filter(|used| used != module && files.contains_key(used))
                .collect(),
        );
    }
    let reaches = |from: &Module, to: &Module| {
        let (mut seen, mut todo) = (BTreeSet::new(), vec![from]);
        while let Some(module) = todo.pop() {
            todo.extend(imports[module].iter().filter(|used| seen.insert(*used)));
        }
        seen.contains(to)
    };
    let mut found = Vec::new();
    for (module, used) in &imports {
        let back: Vec<String> = used
            .iter()
            .filter(|used| reaches(used, module))
            .map(|used| used.join("::"))
            .collect();
        if !back.is_empty() {
            found.push(format!("{} -> {}", module.join("::"), back.join(", ")));
        }
    }
    found
}

#[test]
fn no_files_import_each_other() {
    let sources = sources();
    let found = cycles(&Vec::from_iter(
        sources.iter().map(|source| (&*source.path, &*source.code)),
    ));
    assert!(
        found.is_empty(),
        "these imports form cycles:\n{}",
        found.join("\n")
    );
}

#[test]
fn a_cycle_is_found_through_an_export_and_through_the_parent() {
    let exports = ("m/mod.rs", "pub use a::{\n    A,\n};\npub use b::B;");
    assert_eq!(
        cycles(&[exports, ("m/a.rs", "use super::B;"), ("m/b.rs", "")]),
        [""; 0]
    );
    let through_export = cycles(&[
        exports,
        ("m/a.rs", "use super::B;"),
        ("m/b.rs", "fn f(_: crate::m::A) {}"),
    ]);
    assert_eq!(through_export, ["m::a -> m::b", "m::b -> m::a"]);
    let through_parent = cycles(&[
        ("m/mod.rs", "fn f() { a::g() }"),
        ("m/a.rs", "use super::f;"),
    ]);
    assert_eq!(through_parent, ["m -> m::a", "m::a -> m"]);
}
