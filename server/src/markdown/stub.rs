//! Telling a file with content from a skeleton.

/// Whether `text` has nothing but frontmatter, `#` lines and blanks.
pub fn is_stub(text: &str) -> bool {
    without_frontmatter(text)
        .lines()
        .map(str::trim_start)
        .all(|line| line.is_empty() || line.starts_with('#'))
}

/// Whether the engine finds a stub too. To it, a BOM is content, and so is an opening `---` with a
/// blank after it.
pub fn is_stub_to_engine(text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    let has_inexact_opener = first_line.starts_with("---") && first_line != "---";
    is_stub(text) && !has_inexact_opener
}

fn without_frontmatter(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let Some(opener) = lines.next().filter(|line| line.trim_end() == "---") else {
        return text;
    };
    let mut length = opener.len();
    for line in lines {
        length += line.len();
        if line.trim_end() == "---" {
            return &text[length..];
        }
    }
    text
}
