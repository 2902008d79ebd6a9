//! Java's rules about names, which submissions meet in every possible way.

use std::path::Path;

use walkdir::WalkDir;

/// The name that `javac` wants for the file: that of its public top-level class.
pub(super) fn file_name(code: &str) -> Option<String> {
    let mut depth = 0;
    let top_level = |&c: &char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    };
    let outline: String = code.chars().filter(top_level).collect();
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let words = outline.split(|c| !is_name(c)).filter(|word| !word.is_empty());
    let mut declaration =
        words.skip_while(|&word| word != "public").skip_while(|&word| word != "class");
    Some(format!("{}.java", declaration.nth(1)?))
}

/// The full name of the compiled class that has a `main`, preferring `preferred`.
pub(super) fn main_class(classes: &Path, preferred: &str) -> Option<String> {
    // Entries of a class file's constant pool: a tag, a length and the text.
    const NAME: &[u8] = b"\x01\x00\x04main";
    const SIGNATURE: &[u8] = b"([Ljava/lang/String;)V";
    let has_main = |path: &Path| {
        let holds = |bytes: &[u8], text: &[u8]| memchr::memmem::find(bytes, text).is_some();
        std::fs::read(path).is_ok_and(|bytes| holds(&bytes, NAME) && holds(&bytes, SIGNATURE))
    };
    let files = WalkDir::new(classes).sort_by_file_name().into_iter().flatten();
    let names = files.filter(|file| has_main(file.path())).filter_map(|file| {
        Some(file.path().strip_prefix(classes).ok()?.with_extension("").to_str()?.replace('/', "."))
    });
    names.min_by_key(|name| name.rsplit('.').next() != Some(preferred))
}
