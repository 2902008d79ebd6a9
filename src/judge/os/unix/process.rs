//! Starting a program, waiting for it and its output together, and ending it.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use signal_hook::consts::{SIGCHLD, SIGTERM, SIGXFSZ};

use super::launch::{self, Spawner};
use super::{family, limits, measure};
use crate::judge::os::{Event, Exit, Streams, Usage};
use crate::judge::protocol::{Breach, Ending, Orders};

/// Lives in a warden, whose folder and environment are already the program's.
pub(in crate::judge) struct Launcher {
    spawner: Spawner,
    /// Readable when a child has changed state.
    child_signal: UnixStream,
    terminated: Arc<AtomicBool>,
    /// A file that grows too large has met our limit, and not a lower one of the caller's.
    sets_file_size: bool,
}

impl Launcher {
    pub fn new(orders: &Orders) -> io::Result<Self> {
        // Leaving the terminal's session keeps Ctrl-C from killing a warden before it has cleaned
        // up, and keeps programs from the terminal.
        rustix::process::setsid()?;
        family::adopt_orphans()?;
        let (child_signal, sender) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, sender)?;
        let terminated = Arc::default();
        signal_hook::flag::register(SIGTERM, Arc::clone(&terminated))?;
        // With any handler, exceeding `ulimit -f` is a failed write instead of sudden death.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        limits::set_for_all(orders)?;
        let sets_file_size =
            orders.confinement.as_ref().is_some_and(|rules| limits::allows_file(rules.disk_bytes));
        Ok(Self { spawner: Spawner::new(orders)?, child_signal, terminated, sets_file_size })
    }

    /// Starts the program with a regular file of these bytes as its standard input.
    pub fn start(&mut self, input: &[u8]) -> io::Result<Running<'_>> {
        let stdin = launch::nameless_file()?;
        stdin.write_all_at(input, 0)?;
        let (output, stdout) = Pipe::new()?;
        let (errors, stderr) = Pipe::new()?;
        let started = Instant::now();
        let child = self.spawner.spawn([stdin.into(), stdout.into(), stderr.into()])?;
        Ok(Running { launcher: self, child, output, errors, started })
    }
}

pub(in crate::judge) struct Running<'a> {
    launcher: &'a Launcher,
    child: Pid,
    output: Pipe,
    errors: Pipe,
    /// After its input was written, which is not the program's time.
    pub started: Instant,
}

impl Running<'_> {
    /// Waits for the program itself, not for its pipes, and takes a bounded amount of its output.
    pub fn wait(&mut self, most: Duration, streams: &mut Streams) -> io::Result<Event> {
        let grader = io::stdin();
        let mut child_signal = &self.launcher.child_signal;
        let pipes = [&self.output.0, &self.errors.0].into_iter().flatten().map(AsFd::as_fd);
        let sources = [grader.as_fd(), self.launcher.child_signal.as_fd()].into_iter().chain(pipes);
        let mut sources: Vec<PollFd> =
            sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        match poll(&mut sources, Timespec::try_from(most).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        // The grader says nothing during a run, so any news from it is the end of its pipe.
        if !sources[0].revents().is_empty() || self.launcher.terminated.load(Relaxed) {
            return Ok(Event::Dismissed);
        }
        if !sources[1].revents().is_empty() {
            let _count: usize = child_signal.read(&mut [0; 64])?;
        }
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::Pid(self.child), peek)?.is_some() {
            return Ok(Event::Exited);
        }
        self.drain(streams);
        Ok(Event::StillRunning)
    }

    /// `None` if the system does not show it.
    pub fn measure(&self) -> Option<Usage> {
        measure::family(self.child)
    }

    /// Ends the program and all its descendants, and takes the rest of the output.
    pub fn finish(mut self, streams: &mut Streams) -> io::Result<Exit> {
        // The child is not reaped yet, so its number cannot have passed to another process.
        family::kill(self.child);
        let used = reap(self.child);
        family::end_all();
        self.drain(streams);
        let wait4::ResUse { status, rusage } = used?;
        let ending = match (status.code(), status.signal().unwrap_or(0)) {
            (Some(code), _) => Ending::Exited(code),
            (None, SIGXFSZ) if self.launcher.sets_file_size => Ending::Stopped(Breach::Disk),
            (None, signal) => Ending::Signalled(signal),
        };
        Ok(Exit { ending, cpu: rusage.utime + rusage.stime, memory_kb: rusage.maxrss / 1024 })
    }

    fn drain(&mut self, streams: &mut Streams) {
        self.output.drain(&mut streams.output);
        self.errors.drain(&mut streams.errors);
    }
}

fn reap(child: Pid) -> io::Result<wait4::ResUse> {
    retry_on_intr(|| waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT))?;
    wait4::try_wait4_pid(child.as_raw_pid() as u32)?.ok_or_else(|| io::ErrorKind::NotFound.into())
}

/// Empty once every writer has closed it.
struct Pipe(Option<PipeReader>);

impl Pipe {
    fn new() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok((Self(Some(reader)), writer))
    }

    /// Takes what is waiting, but never so much that a flood keeps the warden from its checks.
    fn drain(&mut self, bytes: &mut Vec<u8>) {
        const AT_ONCE: usize = 1 << 20;
        let read = self.0.as_ref().map(|reader| reader.take(AT_ONCE as u64).read_to_end(bytes));
        if matches!(read, Some(Ok(..AT_ONCE))) {
            self.0 = None;
        }
    }
}
