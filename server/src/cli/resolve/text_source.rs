//! The text that a `resolve` is given: in an argument, in a file or on standard input.

use std::path::Path;

use crate::cli::arguments::ResolveOptions;
use crate::cli::output::{CliError, Exit};
use crate::disk::process;
use crate::disk::{self, WriteError};
use crate::text::{excerpt, strip_bom};

pub struct GivenText {
    pub text: String,
    /// The lines of an argument are joined. Those of a file or of standard input are kept.
    pub keeps_lines: bool,
}

pub fn given_text(options: &ResolveOptions) -> Result<Option<GivenText>, CliError> {
    let (text, keeps_lines) = match (&options.file, &options.text) {
        (Some(file), _) => (read_input(file, "file")?, true),
        (None, None) => return Ok(None),
        (None, Some(text)) if follows_two_dashes() => (text.clone(), false),
        (None, Some(text)) if text == "-" => (read_standard_input()?, true),
        (None, Some(text)) if text.starts_with("--") => {
            let message = format!(
                "`{}` is not an option; to record it as text, put `--` before it",
                excerpt(text)
            );
            return Err(CliError::new(Exit::BadRequest, message));
        }
        (None, Some(text)) => (text.clone(), false),
    };
    Ok(Some(GivenText { text, keeps_lines }))
}

/// The text is the last argument that is no option, so it follows the `--` if anything does.
pub fn follows_two_dashes() -> bool {
    let from_dashes = process::arguments()
        .into_iter()
        .skip_while(|argument| argument != "--");
    from_dashes.count() > 1
}

/// The text of `file`, or of standard input if that is `-`. `noun` says what kind of file it is.
pub fn read_input(file: &Path, noun: &str) -> Result<String, CliError> {
    if file == Path::new("-") {
        return read_standard_input();
    }
    match disk::read_named(file) {
        Some(Ok(text)) => Ok(strip_bom(&text).into()),
        Some(Err(error)) => Err(WriteError::Unreadable(file.into(), error).into()),
        None => {
            let message = format!("there is no {noun} {}", file.display());
            Err(CliError::new(Exit::BadRequest, message))
        }
    }
}

fn read_standard_input() -> Result<String, CliError> {
    match disk::read_limited(std::io::stdin().lock(), 0) {
        Ok(text) => Ok(strip_bom(&text).into()),
        Err(error) => Err(CliError::new(
            Exit::BadRequest,
            format!("standard input {error}"),
        )),
    }
}
