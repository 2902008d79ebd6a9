//! One run: start the program, drain it, hold it to its limits, and leave nothing behind.

use std::fs::{DirEntry, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use super::meter::{Meter, TICK};
use crate::judge::os::{self, Event, Launcher, Running, Streams};
use crate::judge::protocol::{
    Breach, Confinement, Ending, Observation, Orders, Request, Response, WorkingFolder,
};
use crate::judge::{MEGABYTE, folder};

/// More standard output than this is `OLE`.
const MOST_OUTPUT_BYTES: usize = 4 << 20;

/// What is kept of each end of standard error: enough for Java's 1,024 frames and their heading.
const ERRORS_END_BYTES: usize = 256 << 10;

const MOST_KEPT_BYTES: u64 = 16 * MEGABYTE;

/// A program that has woken the warden this often is heard only after each further `PAUSE`.
const MOST_WAKINGS: usize = 100;
const PAUSE: Duration = Duration::from_micros(200);

pub(super) enum RunEnd {
    /// A warm driver has finished a board, and lives on.
    Answered,
    Exited,
    Breached(Breach),
    Starved,
    Dismissed,
}

/// Runs the program once. `None` if the warden was dismissed meanwhile.
pub(super) fn run(
    launcher: &mut Launcher,
    orders: &Orders,
    request: &Request,
) -> io::Result<Option<Response>> {
    let scratch = match &orders.folder {
        WorkingFolder::Scratch(folder) => Some(folder.as_path()),
        WorkingFolder::Callers | WorkingFolder::Build(_) => None,
    };
    if let Some(scratch) = scratch {
        place_files(scratch, request)?;
    }
    let mut meter = Meter::default();
    let mut streams = Streams::default();
    let mut running = launcher.start(request.input.as_bytes())?;
    let ended = supervise(&mut running, orders, &mut meter, &mut streams, |_| false);
    let wall = running.started.elapsed();
    let exit = running.finish(&mut streams)?;
    forget_middle(&mut streams.errors, 0);

    let left = scratch.map_or(Ok(Vec::new()), folder::entries)?;
    let too_large = !left.is_empty() && is_overfull(orders);
    let wrote = first_made(&left, request);
    let kept = read_kept(&left, request);
    if let Some(scratch) = scratch {
        folder::empty(scratch, left)?;
    }
    let ending = match ended? {
        RunEnd::Dismissed => return Ok(None),
        RunEnd::Starved => return Ok(Some(Response::Starved)),
        RunEnd::Breached(breach) => Ending::Stopped(breach),
        RunEnd::Exited if streams.output.len() > MOST_OUTPUT_BYTES => {
            Ending::Stopped(Breach::Output)
        }
        RunEnd::Exited if too_large => Ending::Stopped(Breach::Disk),
        RunEnd::Exited | RunEnd::Answered => exit.ending,
    };
    let cpu = meter.cpu.max(exit.cpu);
    let memory_kb = meter.memory_kb.max(exit.memory_kb);
    let [output, errors, kept] = [streams.output, streams.errors, kept]
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let run = Observation { ending, cpu, wall, memory_kb, wrote, output, errors, kept };
    Ok(Some(Response::Ran(run)))
}

pub(super) fn supervise(
    running: &mut Running,
    orders: &Orders,
    meter: &mut Meter,
    streams: &mut Streams,
    is_answered: fn(&[u8]) -> bool,
) -> io::Result<RunEnd> {
    let start = Instant::now();
    let mut wakings = 0;
    let mut next_disk_check = Duration::ZERO;
    loop {
        match running.wait(meter.next_look().saturating_sub(start.elapsed()), streams)? {
            Event::Exited => return Ok(RunEnd::Exited),
            Event::Dismissed => return Ok(RunEnd::Dismissed),
            Event::StillRunning if is_answered(&streams.output) => return Ok(RunEnd::Answered),
            Event::StillRunning => forget_middle(&mut streams.errors, 8 * ERRORS_END_BYTES),
        }
        if streams.output.len() > MOST_OUTPUT_BYTES {
            return Ok(RunEnd::Breached(Breach::Output));
        }
        // Each small write would wake the warden. During a pause they gather in the pipe.
        wakings += 1;
        if wakings > MOST_WAKINGS {
            std::thread::sleep(PAUSE);
        }
        if start.elapsed() >= meter.next_look() {
            let earlier_cpu = meter.cpu;
            if let Some(breach) = meter.look(running.measure(), start.elapsed(), orders) {
                return Ok(RunEnd::Breached(breach));
            }
            // Measuring many files is slow, so it is seldom done for a program that seems idle.
            if meter.cpu > earlier_cpu || start.elapsed() > next_disk_check {
                if is_overfull(orders) {
                    return Ok(RunEnd::Breached(Breach::Disk));
                }
                next_disk_check = start.elapsed() + 10 * TICK;
            }
            if meter.is_starved(orders) {
                return Ok(RunEnd::Starved);
            }
        }
    }
}

/// Moving the end is slow, so while a program runs, `slack` bytes may gather first.
fn forget_middle(errors: &mut Vec<u8>, slack: usize) {
    if errors.len() > 2 * ERRORS_END_BYTES + slack {
        errors.drain(ERRORS_END_BYTES..errors.len() - ERRORS_END_BYTES);
    }
}

pub(super) fn place_files(scratch: &Path, request: &Request) -> io::Result<()> {
    for (name, text) in &request.files {
        folder::place(scratch, name, text)?;
    }
    Ok(())
}

pub(super) fn is_overfull(orders: &Orders) -> bool {
    let confined = orders.confinement.as_ref().zip(orders.folder.path());
    confined.is_some_and(|(&Confinement { disk_bytes, .. }, path)| {
        let left = disk_bytes.checked_sub(os::nameless_bytes(path, disk_bytes));
        left.is_none_or(|left| folder::is_overfull(path, left))
    })
}

/// The first, by name, of the entries that the warden did not put there.
pub(super) fn first_made(left: &[DirEntry], request: &Request) -> Option<String> {
    let names = left.iter().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let was_placed =
        |name: &String| request.files.iter().any(|(path, _)| Path::new(path).starts_with(name));
    names.filter(|name| !was_placed(name)).min()
}

/// Only a regular file is read: a link could lead the warden to what the program may not see.
fn read_kept(left: &[DirEntry], request: &Request) -> Vec<u8> {
    let is_wanted = |entry: &&DirEntry| {
        request.keep.as_deref().is_some_and(|name| entry.file_name() == name)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    let mut bytes = Vec::new();
    if let Some(file) = left.iter().find(is_wanted).and_then(|entry| File::open(entry.path()).ok())
    {
        file.take(MOST_KEPT_BYTES).read_to_end(&mut bytes).ok();
    }
    bytes
}
