//! A submission's text, and the little that is read from it without a compiler.

use std::path::Path;

use super::{JudgeError, Language};

pub(super) struct Source {
    pub text: String,
    /// It was not UTF-8, so its other bytes have been spelt in ASCII.
    pub garbled: bool,
    /// The text without comments and literals.
    pub code: String,
    pub literals: Vec<String>,
}

impl Source {
    pub fn read(path: &Path, language: Language) -> Result<Self, JudgeError> {
        let bytes =
            std::fs::read(path).map_err(|cause| JudgeError::Source { path: path.into(), cause })?;
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        // Spelt in ASCII, bytes of any encoding do in a comment or a string, and keep names apart.
        let spell = |&byte: &u8| {
            if byte.is_ascii() { char::from(byte).into() } else { format!("_{byte:x}") }
        };
        let text: String =
            if garbled { bytes.iter().map(spell).collect() } else { text.into_owned() };
        let (code, literals) = separate(&text, language == Language::Python);
        Ok(Self { text, garbled, code, literals })
    }
}

/// A rough lexer: good enough to name a class and to give a hint. Conditional blocks count as
/// comments, since they mostly hold what is meant for local testing.
fn separate(mut text: &str, hash_comments: bool) -> (String, Vec<String>) {
    let (mut code, mut literals) = (String::new(), Vec::new());
    let comments: &[(&str, &str)] = if hash_comments {
        &[("#", "\n")]
    } else {
        &[("//", "\n"), ("/*", "*/"), ("#if", "#endif")]
    };
    while let Some(first) = text.chars().next() {
        let rest = &text[first.len_utf8()..];
        if let Some((_, end)) = comments.iter().find(|(start, _)| text.starts_with(start)) {
            text = rest.split_once(end).map_or("", |(_, after)| after);
            code.push(' ');
        } else if first == '"' || first == '\'' {
            let mut escaped = false;
            let ends = |c: char| {
                let ends = c == '\n' || (c == first && !escaped);
                escaped = c == '\\' && !escaped;
                ends
            };
            let (literal, after) = rest.split_once(ends).unwrap_or((rest, ""));
            literals.push(literal.to_owned());
            text = after;
        } else {
            code.push(first);
            text = rest;
        }
    }
    (code, literals)
}
