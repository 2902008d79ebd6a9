//! Lists a zip, and streams its members. Nothing is extracted, so no name can lead anywhere.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use zip::read::{Config, OwnedZipFileEntry};
use zip::unstable::format::flags::ZipFlags;
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipReadOptions};

use super::input::{Input, Origin};
use super::names::{is_housekeeping, spell};
use super::stored::{Member, Span, StoredFile};

/// A small zip can claim to hold petabytes, which would take for ever.
const MOST_BYTES: u64 = 256 << 20;
const MOST_MEMBERS: usize = 200_000;

/// The members in natural order, or `None` if the path is no zip. One that cannot be unpacked is an
/// error only when it is opened.
pub(crate) fn zip_members(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Option<io::Result<Vec<Input>>> {
    path.extension()?.eq_ignore_ascii_case("zip").then(|| list(path, encoding))
}

/// Names that are not UTF-8 are in `encoding`, or else in CP949, as Korean Windows writes them.
fn list(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Vec<Input>> {
    let file = File::open(path)?;
    let stored = Arc::new(StoredFile { opened: file.metadata()?, file });
    // Unlike `ZipArchive`, this lists both of two members that have one name.
    let mut zip = ZipIterable::try_new(BufReader::new(File::open(path)?), Config::default())?;
    let mut listed = Vec::new();
    let mut room = MOST_BYTES;
    for entry in zip.files()? {
        let entry = OwnedZipFileEntry::from(entry?);
        room = room.checked_sub(entry.size()).filter(|_| listed.len() < MOST_MEMBERS).ok_or_else(
            || io::Error::other("it expands to over 256 MB or 200,000 files: unpack it yourself"),
        )?;
        let origin = locate(&entry, &stored).map_or_else(Origin::Sealed, Origin::Zip);
        // The crate has put the Unicode path field in the name's place, and set the flag.
        let is_utf8 = entry.flags().matching(ZipFlags::LanguageEncoding);
        listed.push((entry.name_raw().to_vec(), is_utf8, origin));
    }
    // A short CP949 name can be UTF-8 by chance, so all the names decide together.
    let is_all_utf8 = listed.iter().all(|(name, ..)| str::from_utf8(name).is_ok());
    let encoding = encoding.filter(|given| given.is_ascii_compatible());
    let mut names = HashSet::new();
    let mut members = Vec::new();
    for (raw, is_utf8, mut origin) in listed {
        let encoding = encoding.or(Some(encoding_rs::EUC_KR)).filter(|_| !is_utf8 && !is_all_utf8);
        let name =
            encoding.and_then(|by| by.decode_without_bom_handling_and_without_replacement(&raw));
        let name = name.map_or_else(|| spell(&raw), String::from);
        let parts = name.split(['/', '\\']);
        let inside: PathBuf = parts
            .filter(|part| !matches!(*part, "" | "." | "..") && !part.ends_with(':'))
            .collect();
        if name.ends_with(['/', '\\']) || inside.iter().any(is_housekeeping) {
            continue;
        }
        if !names.insert(inside.clone()) {
            let cause = "the zip holds two files of this name: remove or rename one";
            origin = Origin::Sealed(cause.into());
        }
        members.push(Input::new(path.join(inside), origin));
    }
    members.sort_by(|a, b| alphanumeric_sort::compare_path(&a.path, &b.path));
    Ok(members)
}

fn locate(entry: &OwnedZipFileEntry, zip: &Arc<StoredFile>) -> Result<Member, String> {
    if entry.is_symlink() {
        return Err("it is a symbolic link: zip the file that it leads to".into());
    }
    let is_deflated = match entry.compression() {
        CompressionMethod::Stored => false,
        CompressionMethod::Deflated => true,
        _ => return Err("it is not packed with Deflate: unpack the zip yourself".into()),
    };
    let mut file = &zip.file;
    let opened = entry.as_ref().with_reader(&mut file, ZipReadOptions::new());
    let opened = opened.map_err(|cause| format!("{cause}: unpack the zip yourself"))?;
    let start = opened.data_start().unwrap_or_default();
    let packed = Span(Arc::clone(zip), start..start.saturating_add(entry.compressed_size()));
    Ok(Member { packed, is_deflated, size: entry.size(), checksum: entry.crc32() })
}
