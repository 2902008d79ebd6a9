//! The small process that starts one program again and again, and cleans up after each run.

mod meter;
mod resident;
mod run;

use std::io::{self, BufRead};

use super::protocol::{Orders, Request, Response};
use run::Warden;

/// Obeys the grader until its pipe closes, which also happens if the grader is killed.
pub(crate) fn serve() -> io::Result<()> {
    let mut lines = io::stdin().lock().lines();
    let mut grader = io::stdout().lock();
    let Some(orders) = lines.next().transpose()? else {
        return Ok(());
    };
    let mut warden = match Warden::new(serde_json::from_str::<Orders>(&orders)?) {
        Ok(warden) => warden,
        Err(error) => return Response::Failed(error.into()).send(&mut grader),
    };
    Response::Ready.send(&mut grader)?;
    let mut requests = lines.map(|line| Ok(serde_json::from_str::<Request>(&line?)?));
    while let Some(request) = requests.next().transpose()? {
        if request.warm {
            // The grader takes silence as its cue to run the board cold, and needs no reason.
            let Warden { launcher, orders } = &mut warden;
            resident::serve(launcher, orders, request, requests, &mut grader).ok();
            break;
        }
        match warden.run(&request).transpose() {
            Some(run) => run.map_or_else(Response::Failed, Response::Ran).send(&mut grader)?,
            None => break,
        }
    }
    Ok(())
}
