//! Moves each pixel of a square picture along a flow, with bilinear filtering.
#![no_std]
use unpoint::prelude::*;

#[kernel]
pub fn warp(warped: &mut [f32], picture: &[f32], flow: &[[f32; 2]], size: u32) {
    let (id, size) = (global_id(), size as usize);
    let own = id.y as usize * size + id.x as usize;
    let place = |at: u32, by: f32| (at as f32 + by).max(0.0).min(size as f32 - 1.5);
    let (x, y) = (place(id.x, flow[own][0]), place(id.y, flow[own][1]));
    let corner = y as usize * size + x as usize;
    let row = |start: usize| picture[start] + (picture[start + 1] - picture[start]) * x.fract();
    warped[own] = row(corner) + (row(corner + size) - row(corner)) * y.fract();
}
