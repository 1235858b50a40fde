//! Covering many folders with few watches, on the systems where each watch has a price.
//!
//! On Windows nobody can rename the parents of a watched folder. On macOS a process gets about 20
//! watches. On both, a recursive watch costs no more than a flat one. On Linux it is the reverse: a
//! recursive watch walks the whole tree, `node_modules` and all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use notify::RecursiveMode::{self, Recursive};

pub type Folders = BTreeMap<PathBuf, RecursiveMode>;

pub const IS_WORTHWHILE: bool = cfg!(any(windows, target_os = "macos"));

/// The watches that cover the `wanted` folders. The outermost become recursive, and stand for the
/// flat ones below them. A root keeps its own watch, since it may be a link; macOS does not count
/// one that lies inside another.
pub fn merged(wanted: &Folders) -> Folders {
    let mut watches = Folders::new();
    let mut outermost: Option<&PathBuf> = None;
    // In path order, all that lies under a folder comes right after it.
    for (folder, &mode) in wanted {
        if let Some(outer) = outermost.filter(|outer| folder.starts_with(outer)) {
            watches.insert(outer.clone(), Recursive);
            if mode == Recursive {
                watches.insert(folder.clone(), Recursive);
            }
        } else {
            outermost = Some(folder);
            watches.insert(folder.clone(), mode);
        }
    }
    watches
}

/// Whether separate watches on the `wanted` folders would report a change at `path`.
pub fn is_wanted(wanted: &Folders, path: &Path) -> bool {
    path.ancestors().enumerate().any(|(levels_up, folder)| {
        let mode = wanted.get(folder);
        mode.is_some_and(|&mode| mode == Recursive || levels_up <= 1)
    })
}

#[cfg(test)]
mod tests {
    use notify::RecursiveMode::NonRecursive;

    use super::*;

    fn folders(flat: &[&str], recursive: &[&str]) -> Folders {
        let flat = flat.iter().map(|path| (path.into(), NonRecursive));
        let recursive = recursive.iter().map(|path| (path.into(), Recursive));
        flat.chain(recursive).collect()
    }

    #[test]
    fn only_a_folder_with_others_below_it_becomes_recursive() {
        let roots = ["/a/.devrites", "/b/.devrites"];
        let wanted = folders(&["/a", "/a/src", "/a/src/beds", "/a-b", "/b"], &roots);
        let expected = folders(&["/a-b"], &["/a", "/b", roots[0], roots[1]]);
        assert_eq!(merged(&wanted), expected);
    }

    #[test]
    fn a_change_deeper_than_a_flat_watch_is_not_wanted() {
        let wanted = folders(&["/a", "/a/src"], &["/a/.devrites"]);
        for path in ["/a/src", "/a/src/x.rs", "/a/.devrites/work/b/state.md"] {
            assert!(is_wanted(&wanted, Path::new(path)), "{path}");
        }
        assert!(!is_wanted(&wanted, Path::new("/a/node_modules/x.js")));
    }
}
