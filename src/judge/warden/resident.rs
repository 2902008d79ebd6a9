//! Keeps one warm runtime alive, and holds each of its boards to the limits.
//!
//! The driver's standard input names a pipe, on which each board comes as its length, a line feed
//! and its bytes. On standard output the driver answers with what the program printed and then
//! [`ENDED`], or with [`FAILED`] alone. An empty answer comes first, to say that the runtime is up.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::meter::Meter;
use super::run::{RunEnd, first_made, is_overfull, place_files, supervise};
use crate::judge::folder;
use crate::judge::os::{Launcher, Running, Streams};
use crate::judge::protocol::{Ending, Observation, Orders, Request, Response, send};

/// For the runtime to come up, which is no part of any board's time.
const START_UP: Duration = Duration::from_secs(5);

const ENDED: &[u8] = b"\0ended";
const FAILED: &[u8] = b"\0failed";

/// Serves `first` and the later requests. When the runtime dies, passes a limit or is left with
/// anything of a board's, it is ended and the request gets no reply.
pub(super) fn serve(
    launcher: &mut Launcher,
    orders: &Orders,
    first: Request,
    later: impl Iterator<Item = io::Result<Request>>,
    grader: &mut impl Write,
) -> io::Result<()> {
    let scratch = orders.folder.path().ok_or(io::ErrorKind::InvalidInput)?;
    let (reader, boards) = io::pipe()?;
    // The script itself may be among the files.
    place_files(scratch, &first)?;
    let running = launcher.start(hand_down(&reader)?.as_bytes())?;
    let mut resident = Resident { running, boards, orders, scratch, cpu: Duration::ZERO };
    let served = resident.serve(std::iter::once(Ok(first)).chain(later), grader);
    resident.running.finish(&mut Streams::default()).and(served)
}

/// Lets the next child inherit a pipe, and gives the path at which it can open it.
#[cfg(unix)]
fn hand_down(pipe: &PipeReader) -> io::Result<String> {
    rustix::io::fcntl_setfd(pipe, rustix::io::FdFlags::empty())?;
    Ok(format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(pipe)))
}

#[cfg(not(unix))]
fn hand_down(_: &PipeReader) -> io::Result<String> {
    Err(io::ErrorKind::Unsupported.into())
}

fn unfit() -> io::Error {
    io::Error::other("the runtime cannot go on")
}

struct Resident<'a> {
    running: Running<'a>,
    boards: PipeWriter,
    orders: &'a Orders,
    scratch: &'a Path,
    /// All that it had used when it last answered.
    cpu: Duration,
}

impl Resident<'_> {
    fn serve(
        &mut self,
        requests: impl Iterator<Item = io::Result<Request>>,
        grader: &mut impl Write,
    ) -> io::Result<()> {
        self.answer(&Orders { cpu: START_UP, wall: START_UP, ..self.orders.clone() })?;
        for request in requests {
            send(&self.run(&request?)?.map_or(Response::Ready, Response::Ran), grader)?;
        }
        Ok(())
    }

    fn run(&mut self, request: &Request) -> io::Result<Option<Observation>> {
        place_files(self.scratch, request)?;
        self.boards.write_all(format!("{}\n{}", request.input.len(), request.input).as_bytes())?;
        let run = self.answer(self.orders)?;
        let left = folder::entries(self.scratch)?;
        let is_tidy = left.is_empty() || !is_overfull(self.orders);
        let wrote = first_made(&left, request);
        folder::empty(self.scratch, left)?;
        Ok(run.filter(|_| is_tidy).map(|run| Observation { wrote, ..run }))
    }

    /// Waits for the driver's next answer. `None` if the program did not end normally.
    fn answer(&mut self, orders: &Orders) -> io::Result<Option<Observation>> {
        let start = Instant::now();
        let mut meter = Meter::after(self.cpu);
        let mut streams = Streams::default();
        let is_answered = |output: &[u8]| output.ends_with(ENDED) || output.ends_with(FAILED);
        let end = supervise(&mut self.running, orders, &mut meter, &mut streams, is_answered)?;
        let usage = self.running.measure().ok_or_else(unfit)?;
        let breach = meter.look(Some(usage), start.elapsed(), orders);
        if !matches!(end, RunEnd::Answered) || breach.is_some() || usage.processes > 1 {
            return Err(unfit());
        }
        self.cpu = usage.cpu;
        Ok(streams.output.strip_suffix(ENDED).map(|output| Observation {
            ending: Ending::Exited(0),
            cpu: meter.cpu,
            wall: start.elapsed(),
            memory_kb: meter.memory_kb,
            wrote: None,
            output: String::from_utf8_lossy(output).into_owned(),
            errors: String::new(),
            kept: String::new(),
        }))
    }
}
