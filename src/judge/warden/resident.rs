//! Keeps one warm runtime alive, and holds each of its boards to the limits.
//!
//! The driver's standard input names a pipe, on which each board comes as its length, a line feed
//! and its bytes. On standard output the driver answers `warm`, a length, a line feed and what the
//! program printed, or `warm -` if it did not end normally. An empty answer comes first, to say
//! that the runtime is up.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::meter::Meter;
use super::watch::{first_made, is_overfull, place_files};
use crate::judge::folder;
use crate::judge::os::{Event, Launcher, Running, Streams, Usage};
use crate::judge::protocol::{Ending, Observation, Orders, Request, Response};

/// For the runtime to come up, which is no part of any board's time.
const START_UP: Duration = Duration::from_secs(5);

/// More than a driver ever sends at once.
const MOST_BYTES: usize = 2 << 20;

/// Serves `first` and the later requests. When the runtime dies, passes a limit or is left with
/// anything of a board's, it is ended and the request gets no reply.
pub(super) fn serve(
    launcher: &mut Launcher,
    orders: &Orders,
    first: Request,
    later: impl Iterator<Item = io::Result<Request>>,
    grader: &mut impl Write,
) -> io::Result<()> {
    let scratch = orders.place.path().ok_or(io::ErrorKind::InvalidInput)?;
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
            self.run(&request?)?.map_or(Response::Ready, Response::Ran).send(grader)?;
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
        let (start, mut meter, mut streams) =
            (Instant::now(), Meter::default(), Streams::default());
        loop {
            let patience = meter.next_look().saturating_sub(start.elapsed());
            let Event::StillRunning = self.running.wait(patience, &mut streams)? else {
                return Err(unfit());
            };
            streams.errors.clear();
            let answer = Answer::parse(&streams.output)?;
            if answer == Answer::Incomplete && start.elapsed() < meter.next_look() {
                continue;
            }
            let usage = self.running.measure().ok_or_else(unfit)?;
            let own = Usage { cpu: usage.cpu.saturating_sub(self.cpu), ..usage };
            let breach = meter.look(Some(own), start.elapsed(), orders);
            if breach.is_some() || meter.is_starved(orders) {
                return Err(unfit());
            }
            let output = match answer {
                Answer::Incomplete if is_overfull(orders) => return Err(unfit()),
                Answer::Incomplete => continue,
                _ if usage.processes > 1 => return Err(unfit()),
                Answer::Abnormal => None,
                Answer::Printed(output) => Some(output.to_vec()),
            };
            self.cpu = usage.cpu;
            return Ok(output.map(|output| Observation {
                ending: Ending::Exited(0),
                cpu: meter.cpu,
                memory_kb: meter.memory_kb,
                wrote: None,
                output,
                errors: Vec::new(),
                kept: Vec::new(),
            }));
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Answer<'a> {
    Incomplete,
    Abnormal,
    Printed(&'a [u8]),
}

impl<'a> Answer<'a> {
    /// Fails on anything that the driver did not write.
    fn parse(bytes: &'a [u8]) -> io::Result<Self> {
        if bytes.len() > MOST_BYTES {
            return Err(unfit());
        }
        let Some(end) = memchr::memchr(b'\n', bytes) else {
            return Ok(Self::Incomplete);
        };
        let (heading, output) = (String::from_utf8_lossy(&bytes[..end]), &bytes[end + 1..]);
        if heading == "warm -" && output.is_empty() {
            return Ok(Self::Abnormal);
        }
        match heading.strip_prefix("warm ").and_then(|length| length.parse::<usize>().ok()) {
            Some(length) if output.len() < length => Ok(Self::Incomplete),
            Some(length) if output.len() == length => Ok(Self::Printed(output)),
            _ => Err(unfit()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_answer_of_the_drivers_is_taken() {
        assert_eq!(Answer::parse(b"warm 3\n33\n").unwrap(), Answer::Printed(b"33\n"));
        assert_eq!(Answer::parse(b"warm 3\n33").unwrap(), Answer::Incomplete);
        assert_eq!(Answer::parse(b"warm -\n").unwrap(), Answer::Abnormal);
        assert!(Answer::parse(b"33\nwarm 0\n").is_err());
        assert!(Answer::parse(b"warm 0\n33\n").is_err());
    }
}
