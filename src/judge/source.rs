//! A submission's text.

use std::io::Read;

use encoding_rs::{EUC_KR, UTF_8};

use super::{JudgeError, MEGABYTE};
use crate::files::Input;

/// Enough for a notebook with its pictures.
const MOST_MB: u64 = 64;

#[derive(Clone, Default)]
pub(super) struct Source {
    /// The author's name for the file, without its folders.
    pub name: String,
    /// Each line ends in a line feed alone, which every grammar takes for the end of a comment.
    pub text: String,
    /// It was saved in an older encoding than UTF-8.
    pub is_recoded: bool,
    /// The version of the language that it compiled as, once that is known.
    pub standard: Option<&'static str>,
}

impl Source {
    pub fn read(file: &Input) -> Result<Self, JudgeError> {
        let unreadable = |cause: String| JudgeError::Source { path: file.path.clone(), cause };
        let mut bytes = Vec::new();
        let read = file.open().and_then(|all| all.take(MOST_MB * MEGABYTE).read_to_end(&mut bytes));
        if read.map_err(|cause| unreadable(cause.to_string()))? as u64 == MOST_MB * MEGABYTE {
            return Err(unreadable(format!("a source must be under {MOST_MB} MB")));
        }
        let (mut text, _, is_recoded) = UTF_8.decode(&bytes);
        if is_recoded {
            text = EUC_KR.decode(&bytes).0;
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name: file.short_name(), text, is_recoded, standard: None })
    }
}
