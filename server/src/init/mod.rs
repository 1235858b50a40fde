//! Setting up the hosts, the editors and the shell, and undoing that.
//!
//! Each `part` has a `plan`: the files that would change. `hosts`, `neovim`, `helix`, `shells` and
//! `vscode` make those plans, and `setup` carries them out. The `receipt` keeps what each file held
//! before, and `undo` works out what to put back. Editors start the program through `launcher`.

mod helix;
mod hosts;
mod launcher;
mod neovim;
mod part;
mod plan;
mod receipt;
mod setup;
mod shells;
mod undo;
mod vscode;

pub use part::Part;
pub use plan::State;
pub use setup::Setup;
