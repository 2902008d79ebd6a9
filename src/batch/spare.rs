//! Buffers that go round between threads. A new one costs a page fault for every few lines, which
//! is more than solving them.

use std::sync::{Arc, Mutex};

/// Buffers that are not in use. The one that was returned last is likeliest to be in a cache.
#[derive(Default)]
pub(super) struct Spare<T>(Arc<Mutex<Vec<T>>>);

impl<T> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Default> Spare<T> {
    pub fn take(&self) -> T {
        self.0.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default()
    }

    pub fn give_back(&self, buffer: T) {
        if let Ok(mut spare) = self.0.lock() {
            spare.push(buffer);
        }
    }
}
