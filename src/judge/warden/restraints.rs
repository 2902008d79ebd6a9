//! What a child gives up between `fork` and `exec`.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::confine::Rules;
use crate::judge::protocol::Orders;

pub(super) const MOST_THREADS: u64 = 1024;

pub(super) struct Restraints {
    limits: Vec<(Resource, u64)>,
    rules: Option<Rules>,
}

impl Restraints {
    pub fn new(orders: &Orders, folder: Option<&Path>) -> io::Result<Self> {
        // The warden stops a program first. The kernel's limit is for when it cannot see it.
        let mut limits = vec![(Resource::Core, 0), (Resource::Cpu, orders.cpu.as_secs() + 2)];
        let mut rules = None;
        if let Some((confinement, folder)) = orders.confinement.as_ref().zip(folder) {
            limits.extend([(Resource::Fsize, confinement.disk_bytes), (Resource::Nofile, 256)]);
            limits.extend(
                tasks_on_machine().map(|tasks| (Resource::Nproc, tasks + 4 * MOST_THREADS)),
            );
            rules = Some(Rules::new(confinement, folder)?);
        }
        for (resource, most) in &mut limits {
            *most = getrlimit(*resource).maximum.map_or(*most, |allowed| allowed.min(*most));
        }
        Ok(Self { limits, rules })
    }

    #[expect(unsafe_code, reason = "limits and Landlock must be set in the child, after `fork`")]
    pub fn apply_to(&self, command: &mut Command) -> io::Result<()> {
        let limits = self.limits.clone();
        let mut rules = self.rules.as_ref().map(Rules::try_clone).transpose()?;
        let restrain = move || {
            for &(resource, most) in &limits {
                setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
            }
            #[cfg(target_os = "linux")]
            rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
            rules.take().map_or(Ok(()), Rules::enforce)
        };
        // SAFETY: a warden has one thread, so no lock can be held when it forks.
        unsafe { command.pre_exec(restrain) };
        Ok(())
    }
}

/// The kernel's limit on processes counts all of a user's, so it has to start from those running.
fn tasks_on_machine() -> Option<u64> {
    std::fs::read_to_string("/proc/loadavg").ok()?.split(['/', ' ']).nth(4)?.parse().ok()
}
