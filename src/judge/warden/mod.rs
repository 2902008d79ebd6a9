//! The small process that starts one program again and again, and cleans up after each run.

mod meter;
mod resident;
mod run;

use std::io::{self, BufRead};

use super::os::Launcher;
use super::protocol::{Orders, Request, Response, send};

/// Obeys the grader until its pipe closes, which also happens if the grader is killed.
pub(crate) fn serve() -> io::Result<()> {
    let mut lines = io::stdin().lock().lines();
    let mut grader = io::stdout().lock();
    let Some(orders) = lines.next().transpose()? else {
        return Ok(());
    };
    let orders: Orders = serde_json::from_str(&orders)?;
    let mut launcher = match Launcher::new(&orders) {
        Ok(launcher) => launcher,
        Err(error) => return send(&Response::from(error), &mut grader),
    };
    send(&Response::Ready, &mut grader)?;
    let mut requests = lines.map(|line| Ok(serde_json::from_str::<Request>(&line?)?));
    while let Some(request) = requests.next().transpose()? {
        if request.warm {
            // The grader takes silence as its cue to run the board cold, and needs no reason.
            resident::serve(&mut launcher, &orders, request, requests, &mut grader).ok();
            break;
        }
        match run::run(&mut launcher, &orders, &request) {
            Ok(Some(response)) => send(&response, &mut grader)?,
            Ok(None) => break,
            Err(error) => send(&Response::from(error), &mut grader)?,
        }
    }
    Ok(())
}
