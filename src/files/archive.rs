//! Reads a zip into memory. Nothing is extracted, so no member's name can lead anywhere.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use flate2::read::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipFileHeaderRecord};

use super::names::{is_housekeeping, spell};
use super::{Input, Role, is_gzip, role};

const MOST_BYTES: u64 = 256 << 20;
const MOST_MEMBERS: u64 = 200_000;

/// A document or a picture is cut off here. No source is so long, but a notebook with its pictures.
const MOST_OTHER_BYTES: u64 = 1 << 20;

/// The members in natural order. One that cannot be unpacked is an error only when it is opened.
/// `encoding` is that of the names that are not UTF-8.
pub(super) fn members(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Vec<Input>> {
    let too_large =
        || io::Error::other("it expands to over 256 MB or 200,000 files: unpack it yourself");
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive =
        ZipArchive::from_file(File::open(path)?, &mut buffer).map_err(io::Error::other)?;
    let mut entries = archive.entries(&mut buffer);
    let mut members = Vec::new();
    let mut names = HashSet::new();
    let mut listed = 0;
    let mut room = MOST_BYTES;
    while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
        listed += 1;
        if listed > MOST_MEMBERS {
            return Err(too_large());
        }
        let raw_name = entry.file_path().as_bytes();
        let name = name(raw_name, encoding);
        if raw_name.ends_with(b"/") || raw_name.ends_with(b"\\") || name.iter().any(is_housekeeping)
        {
            continue;
        }
        // The sizes that an archive declares may be lies, so count what really comes out.
        let is_cut =
            role(&name) == Role::Other && name.extension().is_none_or(|end| end != "ipynb");
        let most = if is_cut { MOST_OTHER_BYTES.min(room) } else { room + 1 };
        let mut bytes = Vec::new();
        let read = if names.insert(name.clone()) {
            unpack(&archive, &entry, &name)
                .and_then(|member| member.take(most).read_to_end(&mut bytes))
        } else {
            Err(io::Error::other("the zip holds two files of this name: remove or rename one"))
        };
        room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        members.push(Input::member(path.join(name), read.map(|_| bytes)));
    }
    if listed < archive.entries_hint() {
        return Err(io::Error::other("its list of files is cut short: make the zip again"));
    }
    members.sort_by(|a, b| alphanumeric_sort::compare_path(&a.path, &b.path));
    Ok(members)
}

/// A member's bytes. Its checksum is compared when their end is read.
fn unpack<'a>(
    archive: &'a ZipArchive<FileReader>,
    entry: &ZipFileHeaderRecord,
    name: &Path,
) -> io::Result<Box<dyn Read + 'a>> {
    if entry.flags().is_encrypted() {
        return Err(io::Error::other("it is encrypted: unpack the zip yourself"));
    }
    if entry.mode().is_symlink() {
        return Err(io::Error::other("it is a symbolic link: zip the file that it leads to"));
    }
    let stored = archive.get_entry(entry.wayfinder()).map_err(io::Error::other)?;
    let unpacked: Box<dyn Read> = match entry.compression_method() {
        CompressionMethod::STORE => Box::new(stored.reader()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.reader())),
        _ => {
            return Err(io::Error::other("it is not packed with Deflate: unpack the zip yourself"));
        }
    };
    let checked = stored.verifying_reader(unpacked);
    Ok(if is_gzip(name) { Box::new(MultiGzDecoder::new(checked)) } else { Box::new(checked) })
}

fn name(raw: &[u8], encoding: Option<&'static Encoding>) -> PathBuf {
    let encoding =
        encoding.filter(|encoding| encoding.is_ascii_compatible() && str::from_utf8(raw).is_err());
    let decoded = encoding
        .and_then(|encoding| encoding.decode_without_bom_handling_and_without_replacement(raw));
    let name = decoded.map_or_else(|| spell(raw), String::from);
    name.split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | "..") && !part.ends_with(':'))
        .collect()
}
