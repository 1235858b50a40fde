//! Code fences that hide what the engine should read.
//!
//! One unclosed fence makes everything below it an example, so other rules report all of that as
//! missing. These checks report the fence, and remove or reword such findings.

mod check;
mod consequences;
mod hidden;

pub(super) use check::{check_shared, check_workspace};
