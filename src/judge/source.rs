//! A submission's text, and the little that is read from it without a compiler.

use std::io::Read;
use std::ops::Range;

use super::JudgeError;
use crate::files::Input;

pub(super) struct Source {
    /// The author's name for the file, without its folders.
    pub name: String,
    pub text: String,
    /// It was not UTF-8, so its other bytes have been spelt in ASCII.
    pub garbled: bool,
}

impl Source {
    pub fn read(file: &Input) -> Result<Self, JudgeError> {
        let (path, mut bytes) = (&file.path, Vec::new());
        file.open()
            .and_then(|mut opened| opened.read_to_end(&mut bytes))
            .map_err(|cause| JudgeError::Source { path: path.into(), cause: cause.to_string() })?;
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        // Spelt in ASCII, bytes of any encoding do in a comment or a string, and keep names apart.
        let spell = |&byte: &u8| {
            if byte.is_ascii() { char::from(byte).into() } else { format!("_{byte:x}") }
        };
        let text: String =
            if garbled { bytes.iter().map(spell).collect() } else { text.into_owned() };
        let name = file.short_name();
        Ok(Self { name, text, garbled })
    }
}

/// How a language writes comments and strings.
pub(super) struct Syntax {
    /// What starts and what ends each kind.
    pub comments: &'static [(&'static str, &'static str)],
    pub quotes: &'static str,
}

/// A string as it is written in a source.
#[derive(Clone, Debug)]
pub(crate) struct Literal<'a> {
    /// Between the quotes, with escapes left as they are.
    pub text: &'a str,
    pub range: Range<usize>,
    /// The line that it stands on.
    pub line: &'a str,
}

impl Syntax {
    pub const LIKE_C: Self = Self { comments: &[("//", "\n"), ("/*", "*/")], quotes: "\"'" };

    /// The text without comments and literals, and the literals. A rough lexer: good enough to
    /// name a class or a file.
    pub fn separate<'a>(&self, whole: &'a str) -> (String, Vec<Literal<'a>>) {
        let (mut code, mut literals, mut text) = (String::new(), Vec::new(), whole);
        let mut line = whole.lines().next().unwrap_or_default();
        let mut line_end = line.len();
        while let Some(first) = text.chars().next() {
            let rest = &text[first.len_utf8()..];
            if let Some((_, end)) = self.comments.iter().find(|(start, _)| text.starts_with(start))
            {
                text = rest.split_once(end).map_or("", |(_, after)| after);
                code.push(' ');
            } else if self.quotes.contains(first) {
                let mut escaped = false;
                let ends = |c: char| {
                    let ends = c == '\n' || (c == first && !escaped);
                    escaped = c == '\\' && !escaped;
                    ends
                };
                let (literal, after) = rest.split_once(ends).unwrap_or((rest, ""));
                let start = whole.len() - rest.len();
                if start > line_end {
                    let line_start = whole[..start].rfind('\n').map_or(0, |at| at + 1);
                    line = whole[line_start..].lines().next().unwrap_or_default();
                    line_end = line_start + line.len();
                }
                literals.push(Literal { text: literal, range: start..start + literal.len(), line });
                text = after;
            } else {
                code.push(first);
                text = rest;
            }
        }
        (code, literals)
    }
}
