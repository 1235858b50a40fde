//! What must hold for any input. The fuzzers and the tests call these checks, which panic if not.

mod damage;
mod models;
mod resolving;
mod scanner;

pub use damage::{damaging, foreseeing};
pub use models::models;
pub use resolving::{NOW, resolving};
pub use scanner::scanner;
