//! A fragment stage on the CPU: one pixel, with no neighbours.

use std::cell::Cell;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

thread_local! {
    /// None outside [`shade`].
    static IS_DISCARDED: Cell<Option<bool>> = const { Cell::new(None) };
}

/// What `terminate` unwinds with.
struct Terminated;

/// Calls a fragment stage, and gives its result unless it discards the fragment. Its derivatives are 0, and its writes
/// after a discard take effect, which on a device they do not.
///
/// # Panics
/// If the stage does.
pub fn shade<T>(stage: impl FnOnce() -> T) -> Option<T> {
    let outer = IS_DISCARDED.replace(Some(false));
    let outcome = catch_unwind(AssertUnwindSafe(stage));
    let is_kept = IS_DISCARDED.replace(outer) == Some(false);
    match outcome {
        Ok(result) => is_kept.then_some(result),
        Err(reason) if reason.is::<Terminated>() => None,
        Err(reason) => resume_unwind(reason),
    }
}

pub fn discard() {
    IS_DISCARDED.get().expect("call a stage that discards through `unpoint::cpu::shade`");
    IS_DISCARDED.set(Some(true));
}

pub fn terminate() -> ! {
    discard();
    resume_unwind(Box::new(Terminated))
}

pub fn derivative(_value: f32) -> f32 {
    0.0
}
