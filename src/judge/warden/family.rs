//! Everything that descends from the warden: measuring it, and ending it.
//!
//! On Linux the warden adopts orphans, so a process cannot hide by leaving its group or outliving
//! its parent. Other systems have no `/proc` to walk, and only the process group is ended.

use std::fs;
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub processes: usize,
    pub threads: u64,
    pub cpu: Duration,
    pub memory_kb: u64,
}

pub(super) fn adopt_orphans() -> std::io::Result<()> {
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    Ok(())
}

/// Calls `visit` on each descendant, before looking for its children.
fn walk(mut visit: impl FnMut(Pid)) {
    // A family that forks as fast as it is walked must not keep the warden here for ever.
    const MOST: usize = 4096;
    let mut pending = vec![process::getpid()];
    for _ in 0..MOST {
        let Some(parent) = pending.pop() else {
            return;
        };
        for task in fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
            let children =
                children.split(' ').filter_map(|child| Pid::from_raw(child.parse().ok()?));
            pending.extend(children.inspect(|&child| visit(child)));
        }
    }
}

pub(super) fn measure() -> Usage {
    let (mut usage, mut ticks) = (Usage::default(), 0);
    walk(|pid| {
        let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
        // Numbered as in proc(5). The second field is a name that may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        let fields: Vec<&str> = str::from_utf8(after_name).unwrap_or_default().split(' ').collect();
        let field = |number: usize| {
            fields.get(number - 2).and_then(|it| it.parse::<u64>().ok()).unwrap_or(0)
        };
        usage.processes += 1;
        usage.threads += field(20);
        usage.memory_kb += field(24) * rustix::param::page_size() as u64 / 1024;
        ticks += (14..=17).map(field).sum::<u64>();
    });
    usage.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    usage
}

/// Kills and reaps whatever is left, until the warden has no children.
pub(super) fn end_all() {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            Ok(None) => {
                walk(kill);
                std::thread::sleep(Duration::from_micros(200));
            }
            Err(_) => return,
        }
    }
}

/// Kills a process and the group that it leads. Either may be gone already.
pub(super) fn kill(pid: Pid) {
    process::kill_process_group(pid, Signal::KILL).ok();
    process::kill_process(pid, Signal::KILL).ok();
}
