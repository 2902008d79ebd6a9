//! A submission's text.

use std::io::{self, Read};

use encoding_rs::{EUC_KR, UTF_8};

use super::{JudgeError, MEGABYTE};
use crate::files::Input;

/// Enough for a notebook with its pictures.
pub(crate) const MOST_SOURCE_BYTES: u64 = 64 * MEGABYTE;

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
        let (text, is_recoded) =
            read_text(file, MOST_SOURCE_BYTES).map_err(|cause| unreadable(cause.to_string()))?;
        if text.len() as u64 >= MOST_SOURCE_BYTES {
            return Err(unreadable("a source must be under 64 MB".into()));
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name: file.short_name(), text, is_recoded, standard: None })
    }
}

/// The start of a file in UTF-8 or CP949, and whether it was anything but UTF-8.
pub(crate) fn read_text(file: &Input, most_bytes: u64) -> io::Result<(String, bool)> {
    let mut bytes = Vec::new();
    file.open()?.take(most_bytes).read_to_end(&mut bytes)?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    let cp949 = is_malformed.then(|| EUC_KR.decode(&bytes)).filter(|(_, _, is_bad)| !is_bad);
    Ok((cp949.map_or(text, |(text, ..)| text).into_owned(), is_malformed))
}
