//! Counts the bytes of a picture: first in workgroup memory, then into the totals. A workgroup has 256 invocations.
#![no_std]
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use unpoint::prelude::*;

#[kernel]
pub fn histogram(totals: &[AtomicU32; 256], pixels: &[[u8; 4]], #[workgroup] counts: &[AtomicU32; 256]) {
    let me = local_id().x as usize;
    counts[me].store(0, Relaxed);
    barrier();

    let mut at = global_id().x as usize;
    while let Some(&pixel) = pixels.get(at) {
        for byte in pixel {
            counts[usize::from(byte)].fetch_add(1, Relaxed);
        }
        at += global_size().x as usize;
    }
    barrier();

    totals[me].fetch_add(counts[me].load(Relaxed), Relaxed);
}
