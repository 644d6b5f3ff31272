//! Bounds the work of one job, and lets a newer job cancel it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that the owner of a job raises to stop it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Flag>);

/// Every thread reads it for each op, so it shares no cache line with the count that clones write.
#[derive(Debug, Default)]
#[repr(align(64))]
struct Flag(AtomicBool);

impl Cancel {
    pub fn cancel(&self) {
        self.0.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.0.load(Ordering::Relaxed)
    }
}

/// Why a job stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spent {
    Cancelled,
    Steps,
}

#[derive(Clone, Debug)]
pub struct Budget {
    pub cancel: Cancel,
    steps_left: u64,
}

impl Budget {
    pub fn new(steps: u64, cancel: Cancel) -> Budget {
        Budget { cancel, steps_left: steps }
    }

    pub fn charge(&mut self, steps: u64) -> Result<(), Spent> {
        if self.cancel.is_cancelled() {
            return Err(Spent::Cancelled);
        }
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.unwrap_or(0);
        left.map(drop).ok_or(Spent::Steps)
    }
}
