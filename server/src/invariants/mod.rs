//! What must hold for any input. The fuzzers and the tests call these checks, which panic on a breach.

mod damage;
mod models;
mod resolving;
mod scanner;

pub use damage::damaging;
pub use models::models;
pub use resolving::resolving;
pub use scanner::scanner;

const TIME: &str = "2026-03-05T10:00:00Z";

/// The name and text of each file in `input`, where a line `//- NAME` starts one, as in the tests' fixtures.
fn files(input: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    let parts: Vec<&str> = input
        .split("//- ")
        .filter(|_| !input.contains('\0'))
        .collect();
    parts.into_iter().filter_map(|part| part.split_once('\n'))
}
