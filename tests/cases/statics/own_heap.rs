//! A static that starts undefined, and whose address is in another's initializer, has one address in code and data.
#![no_std]

use core::mem::MaybeUninit;

extern "C" {
    fn unpoint_global_id(dimension: u32) -> u32;
    fn unpoint_barrier();
}

#[link_section = ".invocation"]
static mut HEAP: MaybeUninit<[u32; 8]> = MaybeUninit::uninit();
#[link_section = ".invocation"]
static mut STARTS: [*mut u32; 2] = [&raw mut HEAP as *mut u32; 2];

#[no_mangle]
pub unsafe extern "C" fn k(out: *mut u32, input: *const u32) {
    let own = 16 * unpoint_global_id(0) as usize;
    let choice = *input.add(own) as usize % 2;
    let start = STARTS[choice];
    let aligned = (start as usize).next_multiple_of(2 << choice) as *mut u32;
    *aligned = 7;
    unpoint_barrier();
    STARTS[1 - choice] = STARTS[choice];
    *out.add(own) = *aligned + 100 * u32::from(start == &raw mut HEAP as *mut u32);
}
