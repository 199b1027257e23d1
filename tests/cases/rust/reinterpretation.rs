//! Bytes, unions and transmutes; slices of locals and in structs; references and functions as values.
#![no_std]

extern "C" {
    fn unpoint_global_id(dim: u32) -> u32;
}

#[no_mangle]
pub unsafe extern "C" fn k(out: *mut [u32; 16], input: *const [u32; 16]) {
    let id = unpoint_global_id(0) as usize;
    let (out, input) = (&mut *out.add(id), &*input.add(id));
    bytes_into_part_of_a_buffer(&mut *out.as_mut_ptr().cast::<[u8; 12]>(), input);
    out[3] = struct_as_array_by_union(input);
    out[4] = struct_as_array_by_transmute(input);
    out[5] = local_array_as_slice(input);
    out[6] = slice_in_a_struct(input);
    out[7] = option_of_a_matrix(input);
    out[8] = u32::from(u16::try_from(input[0] >> 16).ok().unwrap());
    swap(&mut out[9..12], input);
    out[12] = apply(if input[0] & 1 == 0 { u32::swap_bytes } else { u32::reverse_bits }, input[1]);
    out[13] = apply(u32::count_ones, input[2]);
    out[14] = references_to_components(input);
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Vector {
    x: f32,
    y: f32,
    z: f32,
}

fn vector(input: &[u32; 16]) -> Vector {
    Vector { x: (input[0] >> 20) as f32, y: (input[1] >> 20) as f32, z: (input[2] >> 20) as f32 }
}

fn bytes_into_part_of_a_buffer(bytes: &mut [u8], input: &[u32; 16]) {
    let at = input[0] as usize % 9;
    bytes[at..at + 4].copy_from_slice(&input[1].to_be_bytes());
}

fn struct_as_array_by_union(input: &[u32; 16]) -> u32 {
    union View {
        vector: Vector,
        words: [u32; 3],
    }
    unsafe { View { vector: vector(input) }.words[input[3] as usize % 3] }
}

fn struct_as_array_by_transmute(input: &[u32; 16]) -> u32 {
    let vector = vector(input);
    let lanes = unsafe { core::mem::transmute::<&Vector, &[f32; 3]>(&vector) };
    lanes[input[4] as usize % 3] as u32
}

#[inline(never)]
fn checksum(words: &[u32]) -> u32 {
    words.iter().fold(1, |sum, word| sum.rotate_left(5) ^ word)
}

fn local_array_as_slice(input: &[u32; 16]) -> u32 {
    let local = [input[5], 7, input[6], !input[7]];
    checksum(&local[input[8] as usize % 4..]) ^ checksum(input)
}

fn slice_in_a_struct(input: &[u32; 16]) -> u32 {
    struct Reader<'a> {
        rest: &'a [u32],
    }
    let local = [3, input[9]];
    let mut reader = Reader { rest: if input[10] & 1 == 0 { &local } else { input } };
    let mut sum = 0u32;
    while let Some((first, rest)) = reader.rest.split_first() {
        sum = sum.wrapping_add(*first);
        reader.rest = rest;
    }
    sum
}

fn option_of_a_matrix(input: &[u32; 16]) -> u32 {
    #[inline(never)]
    fn matrix(input: &[u32; 16]) -> Option<[[f32; 4]; 4]> {
        let row = |i: usize| core::array::from_fn(|j| (input[4 * i + j] >> 24) as f32);
        (input[11] % 4 != 0).then(|| core::array::from_fn(row))
    }
    matrix(input).map_or(9999, |rows| rows[input[12] as usize % 4][input[13] as usize % 4] as u32)
}

fn swap(out: &mut [u32], input: &[u32; 16]) {
    let mut local = (input[0], input[1] as u8);
    let mut other = (input[2], 5);
    core::mem::swap(&mut local, &mut other);
    core::mem::swap(&mut out[input[3] as usize % 2], &mut local.0);
    out[2] = other.0 ^ u32::from(local.1) ^ local.0;
}

#[inline(never)]
fn apply(function: fn(u32) -> u32, value: u32) -> u32 {
    function(value)
}

fn references_to_components(input: &[u32; 16]) -> u32 {
    let mut vector = vector(input);
    *[&mut vector.x, &mut vector.y, &mut vector.z][input[14] as usize % 3] += 1.0;
    (vector.x + 2.0 * vector.y + 4.0 * vector.z) as u32
}
