//! A submission's text.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::JudgeError;
use crate::files::Input;

#[derive(Clone, Default)]
pub(super) struct Source {
    /// The author's name for the file, without its folders.
    pub name: String,
    pub text: String,
    /// It was not UTF-8, so its other bytes have been spelt in ASCII.
    pub is_garbled: bool,
    pub companions: Vec<Companion>,
    /// The version of the language that it compiled as, once that is known.
    pub standard: Option<&'static str>,
}

/// Another file of the author's, which a source needs beside it.
#[derive(Clone, Debug)]
pub(crate) struct Companion {
    pub path: PathBuf,
    /// Its path from the source's folder, as the compiler or the interpreter wants it.
    pub file: String,
    pub text: String,
    /// The compiler must be given it, unlike a header or a module.
    pub is_compiled: bool,
}

impl Source {
    pub fn read(file: &Input) -> Result<Self, JudgeError> {
        let mut bytes = Vec::new();
        if let Err(cause) = file.open().and_then(|mut opened| opened.read_to_end(&mut bytes)) {
            return Err(JudgeError::Source { path: file.path.clone(), cause: cause.to_string() });
        }
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        // Spelt in ASCII, bytes of any encoding do in a comment or a string, and keep names apart.
        let spell = |&byte: &u8| {
            if byte.is_ascii() { char::from(byte).into() } else { format!("_{byte:x}") }
        };
        let text = if is_garbled { bytes.iter().map(spell).collect() } else { text.into_owned() };
        Ok(Self { name: file.short_name(), text, is_garbled, ..Self::default() })
    }
}

/// Whether a name from a source stays inside the folder that it starts from, and can be a file's.
pub(crate) fn stays_inside(name: &str) -> bool {
    let path = Path::new(name);
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        && path.file_name().is_some_and(|last| name.ends_with(&*last.to_string_lossy()))
        && name.len() < 250
        && !name.contains(['\0', '\\'])
        && !(cfg!(windows) && name.contains(['<', '>', ':', '"', '|', '?', '*']))
}
