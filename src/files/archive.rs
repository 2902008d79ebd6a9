//! Reads a zip of tests into memory. Nothing is extracted, so no member's name can lead anywhere.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use crate::files::{Input, Role, is_gzip, is_hidden, role};

const MOST_BYTES: u64 = 256 << 20;
const MOST_MEMBERS: usize = 200_000;

/// The members that may be tests or answers, in natural order.
pub(super) fn members(path: &Path) -> io::Result<Vec<Input>> {
    let too_large =
        || io::Error::other("it expands to over 256 MB or 200,000 files: unpack it yourself");
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    if archive.len() > MOST_MEMBERS {
        return Err(too_large());
    }
    let (mut members, mut room) = (Vec::new(), MOST_BYTES);
    for index in 0..archive.len() {
        let mut member = archive.by_index(index)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        let name: PathBuf =
            name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
        if member.is_dir() || name.iter().any(is_hidden) || role(&name) == Role::Other {
            continue;
        }
        // The sizes that an archive declares may be lies, so count what really comes out.
        let mut bytes = Vec::new();
        let declared = member.size();
        let unpacked: &mut dyn Read =
            if is_gzip(&name) { &mut MultiGzDecoder::new(member) } else { &mut member };
        if declared <= room {
            unpacked.take(room + 1).read_to_end(&mut bytes)?;
        }
        room = room.checked_sub(declared.max(bytes.len() as u64)).ok_or_else(too_large)?;
        members.push(Input::in_memory(path.join(name), bytes));
    }
    members.sort_by(|a, b| alphanumeric_sort::compare_path(&a.path, &b.path));
    Ok(members)
}
