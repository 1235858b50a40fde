//! From the protocol's types to ours.

use std::path::{Component, PathBuf};

use lsp_types::{InitializeParams, Url, WorkspaceFolder};

use super::converter::Converter;
use super::scope::Address;
use super::uri_style;
use crate::text::{Position, Span};
use crate::workspace::{Document, layout};

/// The path that a `file:` URI spells.
pub fn path(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    let spelt = uri_style::file_path(uri)?;
    let mut path = PathBuf::new();
    for (index, part) in spelt.components().enumerate() {
        // The URI parser resolves `..`, but not next to an escaped slash, as in `a%2F..%2Fb`.
        if part == Component::ParentDir {
            return None;
        }
        // VS Code writes `c%3A` where others write `C:`.
        let is_drive = index <= 1 && matches!(part.as_os_str().as_encoded_bytes(), [_, b':']);
        if is_drive {
            path.push(part.as_os_str().to_ascii_uppercase());
        } else {
            path.push(part);
        }
    }
    Some(path)
}

pub fn address(uri: &Url) -> Option<Address> {
    Address::resolve(&path(uri)?)
}

/// Where `uri` lies, and the folder of its workspace.
pub fn workspace(uri: &Url) -> Option<(Address, PathBuf)> {
    let address = address(uri)?;
    let folder = layout::workspace_of(&address.path)?;
    Some((address, folder))
}

pub fn folders(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders
        .iter()
        .filter_map(|folder| path(&folder.uri))
        .collect()
}

/// The workspace folders, or the one root of a client that has none.
pub fn initial_folders(params: &InitializeParams) -> Vec<PathBuf> {
    if let Some(listed) = &params.workspace_folders
        && !listed.is_empty()
    {
        return folders(listed);
    }
    Vec::from_iter(params.root_uri.as_ref().and_then(path))
}

pub fn offset(converter: &Converter, document: &Document, position: lsp_types::Position) -> usize {
    let line = position.line as usize;
    let bom_width = converter.bom_width(document.path(), line);
    let column = (position.character as usize).saturating_sub(bom_width);
    let position = Position { line, column };
    let encoding = converter.client.encoding;
    document.lines().offset(document.text(), position, encoding)
}

pub fn span(converter: &Converter, document: &Document, range: lsp_types::Range) -> Span {
    let start = offset(converter, document, range.start);
    let end = offset(converter, document, range.end);
    Span::new(start.min(end), start.max(end))
}
