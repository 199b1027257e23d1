//! Each invocation hashes one message, which is already padded to `length` blocks. `rounds` is 64.
#![no_std]
use unpoint::prelude::*;

const INITIAL: [u32; 8] =
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
const K: [u32; 64] = [
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98,
    0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
    0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8,
    0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
    0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819,
    0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
    0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
    0xc67178f2,
];

fn round([a, b, c, d, e, f, g, h]: [u32; 8], input: u32) -> [u32; 8] {
    let t1 = h
        .wrapping_add(e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25))
        .wrapping_add((e & f) ^ (!e & g))
        .wrapping_add(input);
    let t2 = (a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22)).wrapping_add((a & b) ^ (a & c) ^ (b & c));
    [t1.wrapping_add(t2), a, b, c, d.wrapping_add(t1), e, f, g]
}

/// Replaces sixteen words of the schedule with the next sixteen.
fn extend(w: &mut [u32; 16]) {
    for i in 0..16 {
        let (x, y) = (w[(i + 1) % 16], w[(i + 14) % 16]);
        w[i] = w[i]
            .wrapping_add(x.rotate_right(7) ^ x.rotate_right(18) ^ (x >> 3))
            .wrapping_add(w[(i + 9) % 16])
            .wrapping_add(y.rotate_right(17) ^ y.rotate_right(19) ^ (y >> 10));
    }
}

fn compress(state: &mut [u32; 8], block: &[[u8; 4]; 16], rounds: usize) {
    let mut w = block.map(u32::from_be_bytes);
    let mut working = *state;
    for (quarter, constants) in K.chunks_exact(16).enumerate().take(rounds / 16) {
        if quarter > 0 {
            extend(&mut w);
        }
        for (constant, word) in constants.iter().zip(w) {
            working = round(working, constant.wrapping_add(word));
        }
    }
    for (word, added) in state.iter_mut().zip(working) {
        *word = word.wrapping_add(added);
    }
}

#[kernel]
pub fn sha256(digests: &mut [[u32; 8]], blocks: &[[[u8; 4]; 16]], length: u32, rounds: u32) {
    let (message, length) = (global_id().x as usize, length as usize);
    let Some(digest) = digests.get_mut(message) else {
        return;
    };
    let mut state = INITIAL;
    for block in &blocks[message * length..][..length] {
        compress(&mut state, block, rounds as usize);
    }
    *digest = state;
}
