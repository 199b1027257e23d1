// Steps of `wrapping_offset` that each fit 32 bits, and together do not.
#![no_std]
extern "C" {
    fn unpoint_global_id(dimension: u32) -> u32;
}

#[inline(never)]
fn step(pointer: *const u8, bytes: u32) -> *const u8 {
    pointer.wrapping_offset(bytes as i32 as isize)
}

#[no_mangle]
pub unsafe extern "C" fn k(out: *mut u32, input: *const u32) {
    let id = 16 * unpoint_global_id(0) as usize;
    let (out, input) = (out.add(id), input.add(id));
    let base = input.cast::<u8>();
    let count = (*input & 7) as usize;
    let mut far = base;
    for i in 0..count {
        far = far.wrapping_offset(*input.add(i + 1) as i32 as isize);
    }
    *out = ((far as usize).wrapping_sub(base as usize) >> 32) as u32;
    *out.add(1) = (far > base) as u32;

    let mut back = far;
    for i in 0..count {
        back = step(back, (*input.add(i + 1)).wrapping_neg());
    }
    *out.add(2) = *back.cast::<u32>();

    let mut round = base;
    for _ in 0..count {
        round = step(round, 1 << 30);
    }
    *out.add(3) = (round == base) as u32;
}
