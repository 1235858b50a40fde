//! `gates.md`, the ledger of what must be shown to hold, and the table in `test-plan.md` that
//! approves its commands.

pub mod drivers;
mod evidence;
mod gate;
mod ledger;
mod misspelt;
mod preflight;
mod re2;
mod transcript;

pub use gate::{Gate, GateProgress};
pub use ledger::Ledger;
pub use preflight::{Approval, DRY_RUN, Preflight, directory};
pub use transcript::{GateRun, records_pass};
