//! Lists the files of the Neovim plugin and of Helix's runtime, so that `init` has a copy of each
//! and none can be forgotten.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    for editor in ["neovim", "helix"] {
        let top = format!("editors/{editor}");
        println!("cargo::rerun-if-changed={top}");
        let mut list = String::from("&[\n");
        for name in files_in(Path::new(&top))? {
            // What lies at the top is for developers, or is merged into a file of the user's.
            if name.contains('/') {
                let path = format!("/{top}/{name}");
                let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))");
                list += &format!("({name:?}, {text}),\n");
            }
        }
        fs::write(output.join(format!("{editor}.rs")), list + "]")?;
    }
    Ok(())
}

/// The paths from `folder`, in order, without hidden files and an editor's backups.
fn files_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        if entry.path().is_dir() {
            for below in files_in(&entry.path())? {
                files.push(format!("{name}/{below}"));
            }
        } else {
            files.push(name);
        }
    }
    files.sort();
    Ok(files)
}
