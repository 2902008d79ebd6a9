//! The kernel's limits: the judge's instead of the caller's, as far as the caller's allow.

use std::io;
use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::measure;
use crate::judge::os::MOST_THREADS;
use crate::judge::protocol::Orders;
use crate::judge::{MEGABYTE, Shortage};

const OPEN_FILES: u64 = 256;

/// Runtimes and sanitizers reserve far more addresses than they use, so any limit may be met.
const ADDRESS_SPACE: u64 = u64::MAX;

/// The limit that a process cannot raise for itself.
fn ceiling(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

pub(super) fn allows_file(bytes: u64) -> bool {
    ceiling(Resource::Fsize) >= bytes
}

pub(in crate::judge) fn most_stack_bytes() -> u64 {
    ceiling(Resource::Stack)
}

/// `ulimit -s` lowers the ceiling too. Only a privileged process can undo that.
pub(in crate::judge) fn lift_limits() {
    setrlimit(Resource::Stack, Rlimit { maximum: None, ..getrlimit(Resource::Stack) }).ok();
}

/// Sets the warden's own limits, for every program to inherit.
pub(super) fn set_for_all(orders: &Orders) -> io::Result<()> {
    use Resource::{As, Core, Cpu, Data, Fsize, Nofile, Nproc, Stack};
    // A system may refuse a value that it reports as allowed. The caller's then stays.
    for resource in [As, Cpu, Data, Fsize, Nproc] {
        let maximum = getrlimit(resource).maximum;
        setrlimit(resource, Rlimit { current: maximum, maximum }).ok();
    }
    let stack = Some(orders.stack_bytes.min(ceiling(Stack)));
    setrlimit(Stack, Rlimit { current: stack, ..getrlimit(Stack) }).ok();
    let files = getrlimit(Nofile).current.map(|files| files.max(OPEN_FILES).min(ceiling(Nofile)));
    setrlimit(Nofile, Rlimit { current: files, ..getrlimit(Nofile) }).ok();

    let mut bounds = vec![(Core, 0)];
    if let Some(confinement) = &orders.confinement {
        bounds.extend([(Fsize, confinement.disk_bytes), (Nofile, OPEN_FILES)]);
        // This limit counts all of a user's processes, so it starts from those that are running.
        bounds.extend(measure::tasks_on_machine().map(|tasks| (Nproc, tasks + 4 * MOST_THREADS)));
    }
    for (resource, most) in bounds {
        let most = Some(most.min(ceiling(resource)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

/// Whether the machine has less of something than a process in this folder is promised.
pub(in crate::judge) fn is_short_of(shortage: Shortage, folder: &Path, disk_bytes: u64) -> bool {
    match shortage {
        Shortage::Disk => rustix::fs::statvfs(folder).is_ok_and(|disk| {
            disk.f_bavail * disk.f_frsize < disk_bytes || (disk.f_files > 0 && disk.f_favail < 16)
        }),
        Shortage::Processes => {
            ceiling(Resource::Nproc) < measure::tasks_on_machine().unwrap_or(0) + MOST_THREADS
        }
        Shortage::OpenFiles => ceiling(Resource::Nofile) < OPEN_FILES,
        Shortage::FileSize => !allows_file(disk_bytes),
        Shortage::Memory => ceiling(Resource::As).min(ceiling(Resource::Data)) < ADDRESS_SPACE,
    }
}

/// A note for each limit that cannot be held or granted.
pub(in crate::judge) fn limit_gaps(stack_bytes: u64) -> Vec<String> {
    let mut notes = Vec::new();
    if !measure::is_possible() {
        notes.push(format!(
            "{}, so time and memory are known only after a run: a runaway is stopped by the clock \
             alone, and a busy machine can cause a TLE",
            measure::WHY_NOT
        ));
    }
    let stack = ceiling(Resource::Stack);
    if stack < stack_bytes {
        notes.push(format!(
            "`ulimit -Hs` holds the stack to {} MB, so a program that needs more may crash here \
             and not on the real judge",
            stack / MEGABYTE
        ));
    }
    notes
}
