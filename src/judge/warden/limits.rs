//! The kernel's limits, which hold between the warden's looks at a program.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::judge::protocol::Orders;

pub(super) const MOST_THREADS: u64 = 1024;

/// Lowers the warden's own limits, for every program to inherit.
pub(super) fn lower_for_all(orders: &Orders) -> io::Result<()> {
    let mut limits = vec![(Resource::Core, 0)];
    if let Some(confinement) = &orders.confinement {
        limits.extend([(Resource::Fsize, confinement.disk_bytes), (Resource::Nofile, 256)]);
        limits.extend(tasks_on_machine().map(|tasks| (Resource::Nproc, tasks + 4 * MOST_THREADS)));
    }
    for (resource, most) in limits {
        let most = getrlimit(resource).maximum.map_or(most, |allowed| allowed.min(most));
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
    }
    Ok(())
}

/// The limit on processes counts all of a user's, so it has to start from those that are running.
fn tasks_on_machine() -> Option<u64> {
    std::fs::read_to_string("/proc/loadavg").ok()?.split(['/', ' ']).nth(4)?.parse().ok()
}
