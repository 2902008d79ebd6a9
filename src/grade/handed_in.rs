//! What a file among the sources is, going by its name and its text.

use std::io;
use std::path::Path;

use crate::files::Input;
use crate::judge::{MOST_SOURCE_BYTES, Notebook, read_text};

const OTHER_LANGUAGES: &str = "kts swift rb ts mjs cjs php scala dart hs lua pl m mm ml fs jl zig nim \
    d r vb pas f90 clj ex exs erl lisp scm rkt groovy cr sh asm bf";
const ARCHIVES: &str = "zip 7z rar tar tgz gz xz bz2 zst alz egg";
const DOCUMENTS: &str = "doc docx hwp hwpx odt rtf pages pdf ppt pptx";

/// A solution in any common language holds one of these.
const SIGNS_OF_CODE: [&str; 10] = [
    "main(",
    "main (",
    "Main(",
    "print(",
    "printf(",
    "println",
    "console.log(",
    "stdout",
    "cout <<",
    "cout<<",
];

/// Tools fill these with sources that nobody wrote. Plain `build` or `bin` could be a member's.
const BUILD_FOLDERS: &str = "/CMakeFiles/ /cmake-build- /__pycache__/ /.ipynb_checkpoints/ /venv/ \
    /site-packages/ /node_modules/ /obj/Debug/ /obj/Release/ /target/debug/ /target/release/";

pub(super) fn is_hidden(inside: &Path) -> bool {
    inside.iter().any(|name| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
}

pub(super) fn is_in_build_folder(inside: &Path) -> bool {
    let path = format!("/{}", inside.to_string_lossy().replace('\\', "/"));
    BUILD_FOLDERS.split(' ').any(|folder| path.contains(folder))
}

pub(super) fn is_archive(path: &Path) -> bool {
    has_extension_among(ARCHIVES, path)
}

pub(crate) fn is_in_other_language(path: &Path) -> bool {
    has_extension_among(OTHER_LANGUAGES, path)
}

/// For a file in no language that can be run: why it is not graded, if it may be a solution.
pub(super) fn why_not_graded(path: &Path, text: &str) -> Option<&'static str> {
    if has_extension_among(DOCUMENTS, path) {
        Some("a document: save its code as a source file")
    } else if text.contains('\0') {
        None
    } else if is_in_other_language(path) {
        Some("not in a known language: give --recipe")
    } else if SIGNS_OF_CODE.iter().any(|sign| text.contains(sign)) {
        Some("it holds code, but is not in a known language: save the code as a source file")
    } else {
        None
    }
}

/// What its author typed: a notebook's cells, or any other file's first megabyte.
pub(super) fn typed_text(file: &Input) -> io::Result<String> {
    if !Notebook::is_at(&file.path) {
        return Ok(read_text(file, 1 << 20)?.0);
    }
    let (json, _) = read_text(file, MOST_SOURCE_BYTES)?;
    Ok(Notebook::parse(&json).map_or(json, |notebook| notebook.typed))
}

fn has_extension_among(extensions: &str, path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}
