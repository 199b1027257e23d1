// The start of every generated program in Rust. Arithmetic wraps, since both sides compile without overflow checks.
#![no_std]
#![allow(warnings, arithmetic_overflow)]
use core::{mem::MaybeUninit, num::NonZeroU16, ptr::NonNull, slice};

type P = *mut Unit;
type Function = fn(u32) -> u32;

extern "C" {
    fn unpoint_global_id(dim: u32) -> u32;
    fn unpoint_local_id(dim: u32) -> u32;
    fn unpoint_barrier();
}

fn fold(x: u64) -> u32 {
    x as u32 ^ (x >> 32) as u32 * 5
}

unsafe fn fill(to: P, count: usize, seed: u32) {
    let mut n = 0;
    while n < count {
        *to.add(n) = ((seed as u64 + n as u64) * 0x9e3779b97f4a7c15 >> 7) as Unit;
        n += 1;
    }
}

fn digest_all(mut units: &[Unit]) -> u32 {
    let mut sum = 0;
    while let [first, rest @ ..] = units {
        (sum, units) = (sum * 31 + fold(*first as u64), rest);
    }
    sum
}

trait Value: Copy {
    unsafe fn make(x: u32, p: P) -> Self;
    unsafe fn digest(self) -> u32;
    unsafe fn change(&mut self, x: u32, p: P) {
        *self = Self::make(self.digest() + x, p)
    }
}

trait Machine {
    unsafe fn step(&mut self, x: u32, p: P) -> u32;
}

impl<T: Value> Machine for T {
    unsafe fn step(&mut self, x: u32, p: P) -> u32 {
        self.change(x, p);
        T::digest(*self)
    }
}

/// Leaves a mark when it is dropped, so that the order of drops shows.
struct Guard(P, u32);

impl Drop for Guard {
    fn drop(&mut self) {
        unsafe { *self.0 = *self.0 * 3 + self.1 as Unit }
    }
}

// Each of these returns its argument, an address, which is below 2^48.
fn through_double(x: usize) -> usize {
    core::hint::black_box(x as f64) as usize
}

fn through_text(x: usize) -> usize {
    let (mut text, mut copy) = ([0u8; 12], 0);
    for n in 0..12 {
        text[11 - n] = b"0123456789abcdef"[x >> 4 * n & 15];
    }
    for digit in &text {
        copy = copy << 4 | (digit - if *digit <= b'9' { b'0' } else { b'a' - 10 }) as usize;
    }
    copy
}

fn through_branches(x: usize) -> usize {
    let (mut copy, mut bit) = (0, 1);
    while bit <= x {
        if x & bit != 0 {
            copy = core::hint::black_box(copy | bit);
        }
        bit <<= 1;
    }
    copy
}
