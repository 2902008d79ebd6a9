//! Command lines, to and from their words.

use std::path::Path;

use super::os::path_text;

/// A program, and arguments that hold no spaces.
pub(super) fn command(program: impl AsRef<Path>, arguments: &str) -> Vec<String> {
    [path_text(program)].into_iter().chain(arguments.split_whitespace().map(String::from)).collect()
}

/// The words of a user's command line. `None` if it has none, or leaves a quote open.
pub(super) fn words_of(line: &str) -> Option<Vec<String>> {
    let words = if cfg!(windows) { split_keeping_backslashes(line) } else { shlex::split(line) };
    words.filter(|words| !words.is_empty())
}

fn split_keeping_backslashes(line: &str) -> Option<Vec<String>> {
    // No command line can hold a NUL, so that stands in while the line is split.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[test]
fn a_windows_path_keeps_its_backslashes_however_it_is_quoted() {
    let line = r#".\a.exe "C:\My Files\" '\\server\b c' C:\new"#;
    let words = [r".\a.exe", r"C:\My Files\", r"\\server\b c", r"C:\new"];
    assert_eq!(split_keeping_backslashes(line).unwrap(), words);
    assert_eq!(split_keeping_backslashes(r#""C:\open"#), None);
}
