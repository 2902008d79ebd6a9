//! What Linux shows in `/proc` of the warden's descendants.

use std::time::Duration;

use procfs::process::{Process, Task};
use procfs::{Current, LoadAverage};
use rustix::process::{Pid, getpid};

use crate::judge::os::Usage;

pub(super) const WHY_NOT: &str = "/proc cannot be read";

/// Whether `/proc` is there, is ours, and lists children.
pub(super) fn is_possible() -> bool {
    let ours = Process::myself().ok().filter(|process| process.pid == getpid().as_raw_pid());
    ours.is_some_and(|process| process.task_main_thread().and_then(|task| task.children()).is_ok())
}

pub(super) fn tasks_on_machine() -> Option<u64> {
    LoadAverage::current().ok().map(|load| load.max.into())
}

fn threads(pid: Pid) -> impl Iterator<Item = Task> {
    Process::new(pid.as_raw_pid())
        .and_then(|process| process.tasks())
        .into_iter()
        .flatten()
        .flatten()
}

/// Calls `visit` on each descendant, before looking for its children.
pub(super) fn each_descendant(mut visit: impl FnMut(Pid)) {
    // A family that forks as fast as it is walked must not keep the warden here for ever.
    const MOST: usize = 4096;
    let mut pending = vec![getpid()];
    for _ in 0..MOST {
        let Some(parent) = pending.pop() else {
            return;
        };
        let children = threads(parent).flat_map(|thread| thread.children().unwrap_or_default());
        let children = children.filter_map(|child| Pid::from_raw(child as i32));
        pending.extend(children.inspect(|&child| visit(child)));
    }
}

/// The whole family together, or `None` if it cannot be seen.
pub(super) fn family(_leader: Pid) -> Option<Usage> {
    let mut usage = Usage { is_asleep: true, ..Usage::default() };
    let mut ticks = 0;
    // `R` is running or ready to, and `D` is waiting for the disk.
    let is_awake = |state: char| matches!(state, 'R' | 'D');
    each_descendant(|pid| {
        let Ok(stat) = Process::new(pid.as_raw_pid()).and_then(|process| process.stat()) else {
            return;
        };
        usage.processes += 1;
        usage.threads += stat.num_threads as u64;
        usage.memory_kb += stat.rss * procfs::page_size() / 1024;
        ticks += stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
        let has_thread_awake =
            || threads(pid).any(|thread| thread.stat().is_ok_and(|stat| is_awake(stat.state)));
        usage.is_asleep = usage.is_asleep && !is_awake(stat.state) && !has_thread_awake();
    });
    usage.cpu = Duration::from_millis(ticks * 1000 / procfs::ticks_per_second());
    (usage.processes > 0).then_some(usage)
}
