//! Keeping an automatic save from writing an undone reload over the agent's work. This reads the
//! disk, and must run in the background.

use lsp_types::TextEdit;

use super::command::unsaved_buffer;
use crate::disk;
use crate::lsp::converter::Converter;
use crate::lsp::state::OpenDocument;
use crate::lsp::to_proto;
use crate::resolve::Texts;
use crate::text::Edit;

/// The edit to make before `open` is saved, and what to tell the user.
pub fn before_automatic_save(
    open: &OpenDocument,
    converter: &Converter,
) -> Option<(TextEdit, String)> {
    let name = unsaved_buffer(open)?.name;
    let workspace = disk::load_cursor_files(open.address.path.parent()?);
    let on_disk = Texts::saved_in(&workspace);
    let open = open.compared_with(on_disk.get(name));
    let (text, notice) =
        unsaved_buffer(&open)?.with_undo_taken_back(&on_disk, &workspace.journal)?;
    let document = open.document()?;
    let edit = Edit::difference(document.text(), &text);
    let range = to_proto::range(converter, document, edit.span);
    Some((TextEdit::new(range, edit.text), notice))
}
