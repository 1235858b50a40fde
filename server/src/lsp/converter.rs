//! How the client names files and counts columns.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use lsp_types::Url;

use super::capabilities::ClientCapabilities;
use crate::text::BOM;
use crate::workspace::layout;

/// All that is needed to convert to and from the protocol's types, on any thread.
#[derive(Clone, Debug, Default)]
pub struct Converter {
    pub client: ClientCapabilities,
    /// Each root, and how the client spells it. The two differ if the project is behind a link.
    pub roots: Vec<(PathBuf, PathBuf)>,
    pub open_files: HashMap<PathBuf, OpenFile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpenFile {
    pub uri: Url,
    pub has_bom: bool,
}

impl Converter {
    /// The URI by which the client knows `path`.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        if let Some(open) = self.open_files.get(path) {
            return Some(open.uri.clone());
        }
        // One project may lie inside another, and then the inner one counts.
        let holders = self
            .roots
            .iter()
            .filter(|(root, _)| path.starts_with(layout::project_of(root)));
        let innermost = holders.max_by_key(|(root, _)| root.as_os_str().len());
        let Some((root, spelt_root)) = innermost else {
            return self.client.uri_style.uri(path);
        };
        let project = layout::project_of(root);
        let spelt_project = layout::project_of(spelt_root);
        let spelt_path = layout::moved(path, project, spelt_project);
        self.client.uri_style.uri(&spelt_path)
    }

    /// The columns that a BOM takes on `line`. Few clients keep one in the buffer, but those that
    /// do count it.
    pub fn bom_width(&self, path: &Path, line: usize) -> usize {
        let has_bom = line == 0 && self.open_files.get(path).is_some_and(|open| open.has_bom);
        if has_bom {
            self.client.encoding.width(BOM)
        } else {
            0
        }
    }
}
