// Statics with interior mutability are shared, as is a marked `static mut`. Initializers run, in workgroup memory too.
#![no_std]

use core::cell::UnsafeCell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

extern "C" {
    fn unpoint_global_id(dim: u32) -> u32;
    fn unpoint_barrier();
}

struct Board(UnsafeCell<[u32; 256]>);
unsafe impl Sync for Board {}

static NEXT: AtomicU32 = AtomicU32::new(10);
static BOARD: Board = Board(UnsafeCell::new([1; 256]));
#[link_section = ".dispatch"]
static mut MARKED: [u32; 256] = [0; 256];
#[link_section = ".workgroup"]
static mut TABLE: [u32; 4] = [5, 6, 7, 8];
static mut SEED: u32 = 0;

extern "C" fn set_up() {
    unsafe { SEED = 42 }
}

#[used]
#[link_section = ".init_array"]
static SET_UP: extern "C" fn() = set_up;

#[no_mangle]
pub unsafe extern "C" fn k(out: *mut u32, input: *const u32) {
    let me = unpoint_global_id(0) as usize;
    *out.add(16 * (NEXT.fetch_add(1, Relaxed) as usize - 10) + 15) = 1;
    let (out, input) = (out.add(16 * me), input.add(16 * me));
    (*BOARD.0.get())[me] ^= *input;
    MARKED[me] = *input.add(1);
    unpoint_barrier();
    *out = (*BOARD.0.get())[me ^ 1];
    *out.add(1) = MARKED[me ^ 2];
    *out.add(2) = TABLE[*input as usize % 4] + SEED;
}
