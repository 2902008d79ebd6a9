//! Ending everything that descends from the warden.
//!
//! On Linux the warden adopts orphans, so a process cannot hide by leaving its group or outliving
//! its parent. Where descendants cannot be listed, only the process group is ended.

use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions};

use super::measure;

pub(super) fn adopt_orphans() -> std::io::Result<()> {
    // An orphan that cannot be found cannot be killed, and would be waited for without end.
    #[cfg(target_os = "linux")]
    if measure::is_possible() {
        process::set_child_subreaper(Some(process::getpid()))?;
    }
    Ok(())
}

/// Kills and reaps whatever is left, until the warden has no children.
pub(super) fn end_all() {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            Ok(None) => {
                measure::each_descendant(kill);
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
