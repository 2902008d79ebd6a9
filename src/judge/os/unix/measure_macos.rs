//! What macOS shows, through `libproc`, of a program's process group.
#![expect(unsafe_code, reason = "`libproc` has no safe wrapper")]

use std::time::Duration;

use rustix::process::{Pid, getpid};

use crate::judge::os::Usage;

pub(super) const WHY_NOT: &str = "macOS does not show what a program is doing here";

pub(super) fn is_possible() -> bool {
    task(getpid().as_raw_pid()).is_some()
}

pub(super) fn tasks_on_machine() -> Option<u64> {
    None
}

/// Orphans cannot be adopted, so the warden has no descendants once a program is reaped.
pub(super) fn each_descendant(_visit: impl FnMut(Pid)) {}

/// The whole group together, or `None` if it cannot be seen.
pub(super) fn family(leader: Pid) -> Option<Usage> {
    let mut usage = Usage { is_asleep: true, ..Usage::default() };
    let mut ticks = 0;
    for (task, account) in group(leader).filter_map(|pid| task(pid).zip(account(pid))) {
        usage.processes += 1;
        usage.threads += task.pti_threadnum as u64;
        // Pages that macOS has compressed are no longer resident, but are in the footprint.
        usage.memory_kb += account.ri_resident_size.max(account.ri_phys_footprint) / 1024;
        ticks += account.ri_user_time + account.ri_system_time;
        ticks += account.ri_child_user_time + account.ri_child_system_time;
        usage.is_asleep &= task.pti_numrunning == 0;
    }
    usage.cpu = duration(ticks)?;
    (usage.processes > 0).then_some(usage)
}

fn group(leader: Pid) -> impl Iterator<Item = libc::pid_t> {
    let mut pids: [libc::pid_t; 1024] = [0; _];
    let size = size_of_val(&pids) as i32;
    // SAFETY: no more than `size` bytes are written.
    unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
    pids.into_iter().take_while(|&pid| pid > 0)
}

fn task(pid: libc::pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: all zeros is a valid value, and no more than `size` bytes are written.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let place = (&raw mut task).cast();
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, place, size) == size).then_some(task)
    }
}

fn account(pid: libc::pid_t) -> Option<libc::rusage_info_v2> {
    // SAFETY: all zeros is a valid value, and the structure is the one that its version calls for.
    unsafe {
        let mut account: libc::rusage_info_v2 = std::mem::zeroed();
        let place = (&raw mut account).cast();
        (libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, place) == 0).then_some(account)
    }
}

/// A tick is a nanosecond on Intel processors, but not on Apple's.
#[expect(deprecated, reason = "`libc` would have us take a whole crate for this one call")]
fn duration(ticks: u64) -> Option<Duration> {
    let mut tick = libc::mach_timebase_info { numer: 0, denom: 0 };
    // SAFETY: the call only fills in the structure.
    unsafe { libc::mach_timebase_info(&mut tick) };
    (ticks * u64::from(tick.numer)).checked_div(tick.denom.into()).map(Duration::from_nanos)
}
