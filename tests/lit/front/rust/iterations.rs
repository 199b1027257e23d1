// An operation before `break` belongs to its iteration, with no `let` to show that, in macros, and whatever rustc's flags.
// REQUIRES: rustc
// DEFINE: %{run} = %unpoint run %s --threads 8 --workgroup-size 8 --arg out=zeros:32
// RUN: %{run} --entry ways | FileCheck %s
// RUN: %{run} --entry ways -O0 --features none | FileCheck %s
// RUN: %{run} --entry ways --rustc -O | FileCheck %s
// RUN: %{run} --entry ways --rustc -Copt-level=1 | FileCheck %s
// RUN: %{run} --entry ways --rustc -Cdebuginfo=1 | FileCheck %s
// CHECK: 4433333, 4433333, 4433333, 4411111, 4422222, 4422222, 4422222, 4422222
// RUN: %exits 1 %unpoint compile %s --entry hidden -o %t.spv | FileCheck %s --check-prefix=HIDDEN
// RUN: %exits 1 %unpoint compile %s --entry ways --rustc --remap-path-prefix=%S=/nowhere -o %t.spv \
// RUN:   | FileCheck %s --check-prefix=UNREAD
// UNREAD: error: cannot read the source, to see whether this subgroup operation is in a loop
#![no_std]

use unpoint::subgroup::{first, reduce, Add};
use unpoint::{kernel, local_index};

fn is_first() -> bool {
    local_index() / 3 == first(local_index() / 3)
}

fn count() -> u32 {
    reduce(Add, 1)
}

macro_rules! whole {
    () => {
        loop {
            if is_first() {
                break count();
            }
        }
    };
}

macro_rules! when_first {
    ($body:expr) => {
        loop {
            if is_first() {
                $body;
                break;
            }
        }
    };
}

#[inline(always)]
fn by_return() -> u32 {
    for _ in 0..const { 4 } + { 4 } {
        // Neither this } nor those below end the loop.
        if is_first() && '}' != '"' && !r#""}"#.is_empty() {
            return count();
        }
    }
    0
}

#[kernel(subgroup_size(4))]
pub fn ways(out: &mut [u32]) {
    let last;
    loop {
        if is_first() {
            last = count();
            break;
        }
    }
    let in_macros = [whole!(), whole!()];
    let returned = [by_return(), by_return()];
    while !is_first() {}
    let after = count();
    when_first!(());
    let after_macro = count();
    let digits = [after_macro, after, returned[1], returned[0], in_macros[1], in_macros[0], last];
    out[local_index() as usize] = digits.iter().fold(0, |number, digit| number * 10 + digit);
}

#[kernel(subgroup_size(4))]
pub fn hidden() {
    // HIDDEN: iterations.rs:[[@LINE+1]]:{{.*}} error: macros hide whether this subgroup operation is in a loop
    when_first!(count());
}
