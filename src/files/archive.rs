//! Reads a zip into memory. Nothing is extracted, so no member's name can lead anywhere.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::names::{is_housekeeping, spell};
use super::{Input, Role, is_gzip, role};

const MOST_BYTES: u64 = 256 << 20;
const MOST_MEMBERS: usize = 200_000;

/// A document or a picture is cut off here. No source is so long, but a notebook with its pictures.
const MOST_OTHER_BYTES: u64 = 1 << 20;

/// The members in natural order. One that cannot be unpacked is an error only when it is opened.
/// `encoding` is that of the names that are not UTF-8.
pub(super) fn members(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Vec<Input>> {
    let too_large =
        || io::Error::other("it expands to over 256 MB or 200,000 files: unpack it yourself");
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    if archive.len() > MOST_MEMBERS {
        return Err(too_large());
    }
    let (mut members, mut room) = (Vec::new(), MOST_BYTES);
    for index in 0..archive.len() {
        let (name, is_folder) = archive
            .by_index_raw(index)
            .map(|raw| (name(raw.name_raw(), encoding), raw.is_dir()))?;
        if is_folder || name.iter().any(is_housekeeping) {
            continue;
        }
        // The sizes that an archive declares may be lies, so count what really comes out.
        let is_cut =
            role(&name) == Role::Other && name.extension().is_none_or(|end| end != "ipynb");
        let most = if is_cut { MOST_OTHER_BYTES.min(room) } else { room + 1 };
        let mut bytes = Vec::new();
        let read = archive.by_index(index).map_err(io::Error::from).and_then(|mut member| {
            let unpacked: &mut dyn Read =
                if is_gzip(&name) { &mut MultiGzDecoder::new(member) } else { &mut member };
            unpacked.take(most).read_to_end(&mut bytes)
        });
        room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        members.push(Input::member(path.join(name), read.map(|_| bytes)));
    }
    members.sort_by(|a, b| alphanumeric_sort::compare_path(&a.path, &b.path));
    Ok(members)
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
