//! Telling a file with content from a skeleton.

/// Whether `text` has nothing but frontmatter, `#` lines and blanks.
pub fn is_stub(text: &str) -> bool {
    without_frontmatter(text).lines().map(str::trim_start).all(|line| line.is_empty() || line.starts_with('#'))
}

fn without_frontmatter(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let Some(opener) = lines.next().filter(|line| line.trim_end() == "---") else { return text };
    let mut length = opener.len();
    for line in lines {
        length += line.len();
        if line.trim_end() == "---" {
            return &text[length..];
        }
    }
    text
}
