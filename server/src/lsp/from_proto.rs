//! From the protocol's types to ours.

use std::path::{Component, PathBuf};

use lsp_types::{InitializeParams, Url, WorkspaceFolder};

use super::converter::Converter;
use super::scope::Address;
use crate::text::{Position, Span};
use crate::workspace::Document;

/// The path that a `file:` URI spells.
pub fn path(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    let mut path = PathBuf::new();
    for (index, part) in uri.to_file_path().ok()?.components().enumerate() {
        // An escaped slash can smuggle `..` past the URI parser.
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

pub fn folders(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders
        .iter()
        .filter_map(|folder| path(&folder.uri))
        .collect()
}

/// The workspace folders, or for an older client its one root.
pub fn initial_folders(params: &InitializeParams) -> Vec<PathBuf> {
    match &params.workspace_folders {
        Some(listed) if !listed.is_empty() => folders(listed),
        _ => params.root_uri.iter().filter_map(path).collect(),
    }
}

pub fn offset(converter: &Converter, document: &Document, position: lsp_types::Position) -> usize {
    let line = position.line as usize;
    let column =
        (position.character as usize).saturating_sub(converter.bom_width(document.path(), line));
    document.lines().offset(
        document.text(),
        Position { line, column },
        converter.client.encoding,
    )
}

pub fn span(converter: &Converter, document: &Document, range: lsp_types::Range) -> Span {
    let start = offset(converter, document, range.start);
    let end = offset(converter, document, range.end);
    Span::new(start.min(end), start.max(end))
}
