//! A Unix on which a running program is not measured.

use rustix::process::Pid;

use crate::judge::os::Usage;

pub(super) const WHY_NOT: &str = "only Linux and macOS show what a program is doing";

pub(super) fn is_possible() -> bool {
    false
}

pub(super) fn tasks_on_machine() -> Option<u64> {
    None
}

pub(super) fn each_descendant(_visit: impl FnMut(Pid)) {}

pub(super) fn family(_leader: Pid) -> Option<Usage> {
    None
}
