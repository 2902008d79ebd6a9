//! One run: start the program, drain it, hold it to its limits, and leave nothing behind.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use signal_hook::consts::{SIGCHLD, SIGTERM, SIGXFSZ};
use wait4::ResUse;

use super::capture::Capture;
use super::family::{self, Usage};
use super::launch::Launcher;
use super::limits::{self, MOST_THREADS};
use super::scratch::{self, Scratch};
use crate::judge::protocol::{Breach, Ending, Folder, Orders, Request, Run};

/// How often a running program is measured. Most are done before the first time.
const TICK: Duration = Duration::from_millis(10);

pub(super) struct Warden {
    orders: Orders,
    launcher: Launcher,
    scratch: Option<Scratch>,
    /// Readable when a child has changed state.
    child_signal: UnixStream,
    terminated: Arc<AtomicBool>,
}

enum Watched {
    Exited,
    Breached(Breach),
    Dismissed,
}

fn reap(child: Pid) -> io::Result<ResUse> {
    retry_on_intr(|| waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT))?;
    wait4::try_wait4_pid(child.as_raw_pid() as u32)?.ok_or_else(|| io::ErrorKind::NotFound.into())
}

impl Warden {
    pub fn new(orders: Orders) -> io::Result<Self> {
        family::adopt_orphans()?;
        let (child_signal, sender) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, sender)?;
        let terminated = Arc::default();
        signal_hook::flag::register(SIGTERM, Arc::clone(&terminated))?;
        limits::lower_for_all(&orders)?;
        let launcher = Launcher::new(&orders)?;
        let scratch = match &orders.folder {
            Folder::Scratch(folder) => Some(Scratch::new(folder.clone())),
            Folder::Callers | Folder::Build(_) => None,
        };
        Ok(Self { orders, launcher, scratch, child_signal, terminated })
    }

    /// Runs the program once. `None` if the warden was dismissed meanwhile.
    pub fn run(&mut self, request: &Request) -> io::Result<Option<Run>> {
        if let Some(scratch) = &mut self.scratch {
            scratch.offer(request.offer_file.then_some(&request.input))?;
        }
        let (child, mut output, mut errors) = self.start(&request.input)?;
        let mut peak = Usage::default();
        let watched = self.watch(child, &mut output, &mut errors, &mut peak);
        // The child is not reaped yet, so its number cannot have passed to another process.
        family::kill(child);
        let used = reap(child);
        family::end_all();
        output.drain();
        errors.drain();
        let (used, watched) = (used?, watched?);
        let left = self.scratch.as_mut().map_or(Ok(Vec::new()), Scratch::leftovers)?;
        let too_large =
            used.status.signal() == Some(SIGXFSZ) || (!left.is_empty() && self.is_overfull());
        left.iter().try_for_each(scratch::remove)?;
        let ending = match (watched, used.status.code()) {
            (Watched::Dismissed, _) => return Ok(None),
            (Watched::Breached(breach), _) => Ending::Stopped(breach),
            _ if output.is_flooded() => Ending::Stopped(Breach::Output),
            _ if too_large => Ending::Stopped(Breach::Disk),
            (Watched::Exited, Some(code)) => Ending::Exited(code),
            (Watched::Exited, None) => Ending::Signalled(used.status.signal().unwrap_or(0)),
        };
        Ok(Some(Run {
            ending,
            output: output.tokens(),
            errors_start: errors.first_lines(),
            errors_end: errors.last_lines(),
            cpu: peak.cpu.max(used.rusage.utime + used.rusage.stime),
            memory_kb: peak.memory_kb.max(used.rusage.maxrss / 1024),
            wrote: left.first().map(|entry| entry.file_name().to_string_lossy().into_owned()),
        }))
    }

    fn start(&mut self, input: &str) -> io::Result<(Pid, Capture, Capture)> {
        // A board is far smaller than a pipe's buffer, so it can all be there before the start.
        let (stdin, mut feed) = io::pipe()?;
        feed.write_all(input.as_bytes())?;
        drop(feed);
        let ((output, stdout), (errors, stderr)) = (Capture::new()?, Capture::new()?);
        Ok((self.launcher.launch([stdin.into(), stdout.into(), stderr.into()])?, output, errors))
    }

    /// Waits for the child itself, not for its pipes, which a descendant may hold open.
    fn watch(
        &self,
        child: Pid,
        output: &mut Capture,
        errors: &mut Capture,
        peak: &mut Usage,
    ) -> io::Result<Watched> {
        let (start, grader) = (Instant::now(), io::stdin());
        let mut next_tick = TICK;
        loop {
            let pipes = [&output.pipe, &errors.pipe].into_iter().flatten().map(AsFd::as_fd);
            let sources = [grader.as_fd(), self.child_signal.as_fd()].into_iter().chain(pipes);
            let mut sources: Vec<PollFd> =
                sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
            let timeout = Timespec::try_from(next_tick.saturating_sub(start.elapsed())).ok();
            match poll(&mut sources, timeout.as_ref()) {
                Ok(_) | Err(rustix::io::Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            // The grader says nothing during a run, so any news from it is the end of its pipe.
            if !sources[0].revents().is_empty() || self.terminated.load(Relaxed) {
                return Ok(Watched::Dismissed);
            }
            if !sources[1].revents().is_empty() {
                let _count: usize = (&self.child_signal).read(&mut [0; 64])?;
            }
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if waitid(WaitId::Pid(child), peek)?.is_some() {
                return Ok(Watched::Exited);
            }
            output.drain();
            errors.drain();
            errors.forget_middle();
            if output.is_flooded() {
                return Ok(Watched::Breached(Breach::Output));
            }
            if start.elapsed() >= next_tick {
                let usage = family::measure();
                (peak.cpu, peak.memory_kb) =
                    (peak.cpu.max(usage.cpu), peak.memory_kb.max(usage.memory_kb));
                if let Some(breach) = self.breach(usage, start.elapsed()) {
                    return Ok(Watched::Breached(breach));
                }
                next_tick = start.elapsed() + TICK;
            }
        }
    }

    fn breach(&self, usage: Usage, elapsed: Duration) -> Option<Breach> {
        let Orders { confinement, cpu, wall, memory_kb, .. } = &self.orders;
        let crowded = confinement
            .as_ref()
            .is_some_and(|it| usage.processes > it.processes || usage.threads > MOST_THREADS);
        let breaches = [
            (crowded, Breach::Processes),
            (usage.memory_kb > *memory_kb, Breach::Memory),
            (usage.cpu > *cpu, Breach::Cpu),
            (elapsed > *wall, Breach::Wall),
            (self.is_overfull(), Breach::Disk),
        ];
        breaches.into_iter().find_map(|(happened, breach)| happened.then_some(breach))
    }

    fn is_overfull(&self) -> bool {
        let confined = self.orders.confinement.as_ref().zip(self.orders.folder.path());
        confined.is_some_and(|(confinement, folder)| {
            scratch::is_overfull(folder, confinement.disk_bytes)
        })
    }
}
