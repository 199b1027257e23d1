//! A lock with a guard, and a semaphore that tests before it swaps.
// EXCLUDE: wgsl
#![no_std]

use core::sync::atomic::{AtomicU32, Ordering::*};

extern "C" {
    fn unpoint_global_id(dim: u32) -> u32;
}

struct Guard<'a>(&'a AtomicU32);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.store(0, Release);
    }
}

fn lock(word: &AtomicU32) -> Guard<'_> {
    while word.compare_exchange_weak(0, 1, Acquire, Relaxed).is_err() {
        core::hint::spin_loop();
    }
    Guard(word)
}

#[no_mangle]
pub unsafe extern "C" fn k(out: *mut u32, input: *const u32) {
    let own = *input.add(16 * unpoint_global_id(0) as usize);
    {
        let _guard = lock(AtomicU32::from_ptr(out));
        *out.add(1) = (*out.add(1)).wrapping_add(own);
    }
    let users = AtomicU32::from_ptr(out.add(2));
    while users.fetch_update(Acquire, Relaxed, |count| (count == 0).then_some(count + 1)).is_err() {}
    *out.add(3) ^= own;
    users.fetch_sub(1, Release);
}
