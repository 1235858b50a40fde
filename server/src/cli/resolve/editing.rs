//! Writing an answer in the user's editor, like a commit message: the text that it opens with, and
//! the answer in what comes back.
//!
//! Editors format Markdown when they save. The help stands in an HTML comment, which formatters
//! leave alone. Should the comment be broken or wrapped anew, each line of the help is still known
//! by the `#` before it and by its letters, whatever has become of its blanks and punctuation.

use std::collections::HashMap;
use std::ops::Range;

use crate::cli::interruption;
use crate::cli::output::{CliError, Exit};
use crate::cli::question_text::{in_listed_order, option_marker, wording};
use crate::cli::show::QuestionReport;
use crate::disk::AnswerFile;
use crate::text::{escape_controls, strip_bom, unindented};

/// If the editor fails, the error names the file that has what was saved in it.
pub fn write_answer(report: &QuestionReport, draft: &str) -> Result<EditedAnswer, CliError> {
    let failure = |error| CliError::new(Exit::Failure, format!("{error}; nothing is recorded"));
    let template = Template::new(report);
    let offered = template.around(draft);
    let file = AnswerFile::create(&offered).map_err(failure)?;
    let ending = interruption::while_editing(file.path(), || file.edit());

    let saved = file.read();
    let is_untouched = saved.as_ref().is_ok_and(|text| *text == offered);
    match ending.and(saved) {
        Ok(text) => Ok(template.answer_in(&text)),
        Err(cause) => {
            let mut error = failure(cause);
            if !is_untouched {
                error.details.push(interruption::kept_in(&file.keep()));
            }
            Err(error)
        }
    }
}

const OPENING: &str =
    "<!-- Write your answer above. This help is left out, and an empty answer cancels.";
const CLOSING: &str = "-->";

/// Lines that show the question below the answer that is being written.
pub struct Template {
    help: String,
}

pub struct EditedAnswer {
    pub text: String,
    /// Whether some of it comes from a line of the help that was changed or added, such as a third
    /// option. It is then unclear whether all its words are the user's.
    pub is_from_help: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark {
    Opening,
    Hash,
    Closing,
}

/// A part of a line, from its start or from a mark up to the next mark.
struct Piece {
    range: Range<usize>,
    mark: Option<Mark>,
    letters: String,
    is_blank: bool,
}

impl Template {
    pub fn new(report: &QuestionReport) -> Self {
        let question = &report.question;
        let mut lines = vec![
            format!("{}/{} in {}", report.slug, question.id, report.project),
            wording(question).into(),
        ];
        for option in in_listed_order(&question.options) {
            let mark = if option.recommended {
                " (recommended)"
            } else {
                ""
            };
            lines.push(format!("  {} {}{mark}", option_marker(option), option.text));
            if let Some(rationale) = &option.rationale {
                lines.push(format!("     {rationale}"));
            }
        }
        for reference in &report.context {
            lines.push(format!("{}: {}", reference.name(), reference.text));
        }
        Self::with_lines(&lines)
    }

    fn with_lines(lines: &[String]) -> Self {
        let mut help = format!("{OPENING}\n");
        for line in lines {
            // The question's own text must not end the comment.
            let line = escape_controls(line.trim_end())
                .replace("<!--", "<! --")
                .replace(CLOSING, "-- >");
            help += &format!("# {line}\n");
        }
        help += CLOSING;
        Self { help }
    }

    pub fn around(&self, draft: &str) -> String {
        format!("{draft}\n\n{}\n", self.help)
    }

    /// All but the help. A line of the user's may stand below it, start with `#`, or repeat an option.
    pub fn answer_in(&self, edited: &str) -> EditedAnswer {
        let edited = &with_ends_apart(strip_bom(edited));
        let pieces = pieces(edited);
        let (is_help, comment) = self.find_help(&pieces);

        // The user's text is what lies between the pieces of the help.
        let mut parts = Vec::new();
        let mut part_start = 0;
        let mut is_from_help = false;
        for (index, piece) in pieces.iter().enumerate() {
            let start = piece.range.start;
            let is_first_in_line = edited[..start].ends_with('\n');
            if is_help[index] {
                parts.push(&edited[part_start..start]);
                part_start = piece.range.end;
            } else if comment.contains(&index) && piece.mark == Some(Mark::Hash) && is_first_in_line
            {
                // Here `# ` is the margin of the help, and no heading.
                let text = &edited[piece.range.clone()];
                parts.push(&edited[part_start..start]);
                part_start = piece.range.end - text.trim_start_matches(['#', ' ']).len();
                is_from_help |= part_start < piece.range.end;
            }
        }
        parts.push(&edited[part_start..]);
        EditedAnswer {
            text: as_paragraphs(&parts),
            is_from_help,
        }
    }

    /// Which of the `pieces` are ours, and where the comment is if both of its ends are left.
    fn find_help(&self, pieces: &[Piece]) -> (Vec<bool>, Range<usize>) {
        let mut unseen = HelpLines::new(&self.help);
        let opening = (0..pieces.len()).find(|&index| {
            pieces[index].mark == Some(Mark::Opening) && unseen.find(&pieces[index..]).is_some()
        });
        let mut is_help = vec![false; pieces.len()];
        let mut help_end = None;
        let mut index = opening.unwrap_or(0);
        while index < pieces.len() {
            let Some(count) = unseen.take(&pieces[index..]) else {
                index += 1;
                continue;
            };
            is_help[index..index + count].fill(true);
            index += count;
            help_end = Some(index);
            if pieces.get(index).and_then(|it| it.mark) == Some(Mark::Closing) {
                break;
            }
        }
        // The closing is the first after the help, unless the user has opened a comment themselves.
        let mut comment = 0..0;
        for index in help_end.unwrap_or(pieces.len())..pieces.len() {
            match pieces[index].mark {
                Some(Mark::Opening) => break,
                Some(Mark::Closing) => {
                    is_help[index] = true;
                    comment = opening.unwrap_or(index)..index;
                    break;
                }
                _ => {}
            }
        }
        (is_help, comment)
    }
}

/// The lines of the help that are yet to be found, each by its mark and its letters. A line that the
/// help has once is taken once, so the user's copy of it stays.
struct HelpLines {
    counts: HashMap<(Mark, String), usize>,
    max_letters: usize,
}

impl HelpLines {
    fn new(help: &str) -> Self {
        let mut counts = HashMap::new();
        let mut max_letters = 0;
        for piece in pieces(help) {
            if let Some(mark @ (Mark::Opening | Mark::Hash)) = piece.mark {
                max_letters = max_letters.max(piece.letters.len());
                *counts.entry((mark, piece.letters)).or_default() += 1;
            }
        }
        Self {
            counts,
            max_letters,
        }
    }

    /// The line with which `pieces` start, and over how many of them it is wrapped.
    fn find(&self, pieces: &[Piece]) -> Option<((Mark, String), usize)> {
        let mut key = (pieces.first()?.mark?, String::new());
        let mut longest = None;
        for (index, piece) in pieces.iter().enumerate() {
            let is_continuation = piece.mark.is_none() && !piece.is_blank;
            if (index > 0 && !is_continuation) || key.1.len() > self.max_letters {
                break;
            }
            key.1 += &piece.letters;
            // A line of mere punctuation after the help, such as `---`, is the user's.
            let adds_letters = index == 0 || !piece.letters.is_empty();
            if adds_letters && self.counts.get(&key).is_some_and(|&count| count > 0) {
                longest = Some((key.clone(), index + 1));
            }
        }
        longest
    }

    fn take(&mut self, pieces: &[Piece]) -> Option<usize> {
        let (key, count) = self.find(pieces)?;
        *self.counts.get_mut(&key)? -= 1;
        Some(count)
    }
}

/// Parts the ends of the comment from what the user has typed right against them. That is easily
/// done once a formatter has removed the blank lines at the top.
fn with_ends_apart(edited: &str) -> String {
    let Some((above, below)) = edited.split_once(OPENING) else {
        return edited.into();
    };
    let below = below.trim_start_matches(' ');
    let below = below.replacen(&format!("\n{CLOSING}"), &format!("\n{CLOSING} "), 1);
    format!("{above}\n{OPENING}\n{below}")
}

fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let mut piece = Piece::new(offset, None, line);
        for word in line.split_inclusive(char::is_whitespace) {
            let mark = mark_of(word.trim_end());
            let follows_closing = piece.mark == Some(Mark::Closing) && !word.trim().is_empty();
            if mark.is_some() || follows_closing {
                let next = Piece::new(offset, mark, line);
                let done = std::mem::replace(&mut piece, next);
                // The blanks before a line's first mark are no piece.
                if done.mark.is_some() || !text[done.range.clone()].trim().is_empty() {
                    pieces.push(done);
                }
            }
            offset += word.len();
            piece.range.end = offset;
            piece.letters += &letters(word);
        }
        pieces.push(piece);
    }
    pieces
}

impl Piece {
    fn new(start: usize, mark: Option<Mark>, line: &str) -> Self {
        Self {
            range: start..start,
            mark,
            letters: String::new(),
            is_blank: line.trim_start().is_empty(),
        }
    }
}

/// A formatter may have escaped the mark, or made the heading a lower one.
fn mark_of(word: &str) -> Option<Mark> {
    match word.replace('\\', "").as_str() {
        "<!--" => Some(Mark::Opening),
        CLOSING => Some(Mark::Closing),
        hashes if !hashes.is_empty() && hashes.chars().all(|c| c == '#') => Some(Mark::Hash),
        _ => None,
    }
}

/// What no formatter changes in `word`. Dashes, curly quotes and `…` are punctuation too.
fn letters(word: &str) -> String {
    let mut letters = String::new();
    for c in word.chars() {
        if !c.is_whitespace() && !c.is_ascii_punctuation() && !matches!(c, '‐'..='‧') {
            letters.extend(c.to_lowercase());
        }
    }
    letters
}

fn as_paragraphs(parts: &[&str]) -> String {
    let mut paragraphs = Vec::new();
    for part in parts {
        if !part.trim().is_empty() {
            // The first line keeps its indent, and the blank lines before it go.
            let first_letter = part.len() - part.trim_start().len();
            let start = part[..first_letter].rfind('\n').map_or(0, |end| end + 1);
            paragraphs.push(part[start..].trim_end());
        }
    }
    unindented(&paragraphs.join("\n\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn template() -> Template {
        let lines = [
            "shed/q-1 in /src/my_shed #1",
            "Is a member told --> by *whom*, or # not? 🌱",
            "  1. A note (recommended)",
            "     logic: no “addresses”...",
            "  2. An email.",
            "     logic: no “addresses”...",
        ];
        Template::with_lines(&lines.map(String::from))
    }

    #[track_caller]
    fn assert_answer(edited: &str, expected: &str) {
        let answer = template().answer_in(edited);
        assert_eq!(answer.text, expected, "in:\n{edited}");
        assert!(!answer.is_from_help, "in:\n{edited}");
    }

    /// The help, and what formatters and deletions make of it.
    fn spoilt_helps() -> Vec<String> {
        let whole = template().help;
        let lines: Vec<&str> = whole.lines().collect();
        let mut helps = vec![whole.clone(), lines[1..lines.len() - 1].join("\n")];
        for index in 0..lines.len() {
            helps.push([&lines[..index], &lines[index + 1..]].concat().join("\n"));
        }
        let mut spoilt = Vec::new();
        for help in helps {
            let words: Vec<&str> = help.split_whitespace().collect();
            for width in 1..20 {
                let rows: Vec<String> = words.chunks(width).map(|row| row.join(" ")).collect();
                spoilt.push(rows.join("\n"));
            }
            spoilt.push(help.replace("\n#  ", "\n#").replace('\n', "\n\n"));
            spoilt.push(help.replace("\n#", "\n##").replace(['.', '?', ':'], ""));
            spoilt.push(help.replace("\n#", "\n\\#").replace('_', "\\_"));
            spoilt.push(help.replace('*', "_").replace(['“', '”'], "\""));
            spoilt.push(help.replace("...", "…").replace('\n', "  \r\n"));
            spoilt.push(help);
        }
        spoilt
    }

    #[test]
    fn the_help_goes_and_the_users_lines_stay() {
        let own = [
            "An email.",
            "2. An email.",
            "# Decision\n\n#12 has it\n\n    code",
            "---\n🌱",
            "<!-- my note -->",
            "# 1",
        ];
        for help in spoilt_helps() {
            assert_answer(&format!("\n\n{help}\n"), "");
            for text in own {
                assert_answer(&format!("{text}\n\n{help}\n"), text);
                assert_answer(&format!("\n\n{help}\n{text}\n"), text);
                assert_answer(
                    &format!("{text}\n{help}\n\n{text}"),
                    &format!("{text}\n\n{text}"),
                );
            }
        }
    }

    #[test]
    fn a_copy_of_a_line_of_the_help_stays() {
        let help = template().help;
        let copy = "# 2. An email.";
        assert_answer(&format!("{copy}\n\n{help}\n"), copy);
        assert_answer(&format!("{help}\n{copy}\n"), copy);
        assert_answer(&format!("{help} Yes --> no\n"), "Yes --> no");
        assert_answer("Draft --> final", "Draft --> final");
    }

    #[test]
    fn what_is_typed_into_the_help_is_kept() {
        let help = template().help;
        assert_answer(&format!("Yes{help}No"), "Yes\n\nNo");
        assert_answer(&help.replace("cancels.", "cancels. Yes"), "Yes");
        assert_answer(&help.replace("#   2. An", "2. An"), "2. An email.");
        assert_answer(&help.replace("#   2.", "By post\n#   2."), "By post");
        for (new, expected) in [
            ("email, weekly", "2. An email, weekly"),
            ("email.\n#   3. By post", "3. By post"),
        ] {
            let answer = template().answer_in(&help.replace("email.", new));
            assert_eq!(answer.text, expected);
            assert!(answer.is_from_help);
        }
    }
}
