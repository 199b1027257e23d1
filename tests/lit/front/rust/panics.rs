// Each panic prints what Rust would, at the user's line, and brings no formatting code with it.
// DEFINE: %{which} = %exits 1 %unpoint run %s --threads 1 --arg data=zeros:64 --arg n=21 --arg x=1.5 --arg which
// RUN: %{which}=0 > %t; %{which}=1 >> %t; %{which}=2 >> %t; %{which}=3 >> %t; %{which}=4 >> %t
// RUN: %{which}=5 >> %t; %{which}=6 >> %t; %{which}=7 >> %t
// RUN: FileCheck %s < %t
// RUN: %unpoint inspect %s --print-after front 2>&1 | not grep '^define.*Formatter'
#![no_std]
use unpoint::prelude::*;

#[track_caller]
fn require(holds: bool, what: &str) {
    assert!(holds, "{what} is required");
}

#[kernel(workgroup_size(1))]
pub fn k(data: &mut [u32], n: u32, x: f32, which: u32) {
    match which {
        // CHECK: panics.rs:[[@LINE+1]]:14: error: {{.*}}: index out of bounds: the len is 16 but the index is 21
        0 => data[n as usize] = 1,
        // CHECK: panics.rs:[[@LINE+1]]:18: error: {{.*}}: range end index 21 out of range for slice of length 16
        1 => data[2..n as usize].fill(1),
        // CHECK: panics.rs:[[@LINE+3]]:14: error: {{.*}}: assertion `left == right` failed: {word} -21 of 1.5
        // CHECK-NEXT: left: 0
        // CHECK-NEXT: right: 21
        2 => assert_eq!(data[0], n, "{{word}} {} of {x}", -(n as i8)),
        // CHECK: panics.rs:[[@LINE+1]]:46: error: {{.*}}: no such word
        3 => data[0] = *data.get(n as usize).expect("no such word"),
        // CHECK: panics.rs:[[@LINE+1]]:24: error: {{.*}}: attempt to divide by zero
        4 => data[0] = n / data[1],
        // CHECK: panics.rs:[[@LINE+1]]:14: error: {{.*}}: "text" after 0.1
        5 => panic!("{1:?} after {0}", 0.1f64, "text"),
        // CHECK: panics.rs:[[@LINE+1]]:14: error: {{.*}}: an even number is required
        6 => require(n % 2 == 0, "an even number"),
        // CHECK: panics.rs:[[@LINE+1]]:54: error: {{.*}}: called `Result::unwrap()` on an `Err` value: …
        _ => data[0] = u32::from(u8::try_from(n * n).unwrap()),
    }
}
