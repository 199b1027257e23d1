// A pair with structs in and out, drawn on four pixels: two instances, of which the second is discarded on the left.
// DEFINE: %{draw} = %unpoint run %s --size 2,2 --arg corner=-1,-1,3,-1,-1,3 --instances 2 --depth-test none \
// DEFINE:   --arg shades=%t.shades --arg gain=2 --arg picture=%t.picture.npy --arg how=nearest -o %t.png
// RUN: %python -c "open(r'%t.shades', 'wb').write(bytes([10, 20, 0, 0]))"
// RUN: %npy write %t.picture.npy '<f4' 2,2 0 0.2 0.4 0.6
// RUN: %{draw} && %png %t.png | FileCheck %s
// RUN: %{draw} -O0 && %png %t.png | FileCheck %s
// CHECK:      20 0 51 255 40 51 51 255
// CHECK-NEXT: 20 102 51 255 40 153 51 255

// RUN: %text-targets %s %t --entry paint
#![no_std]
use unpoint::prelude::*;
use unpoint::texture::{Sampler, Texture2d};

#[derive(Clone, Copy)]
pub struct Vec2 {
    x: f32,
    y: f32,
}

pub struct Vertex {
    corner: Vec2,
}

#[derive(Interface)]
pub struct Varyings {
    shade: u8,
    #[position]
    clip: [f32; 4],
    is_second: bool,
    #[point_size]
    size: f32,
    #[no_perspective]
    uv: Vec2,
}

#[vertex]
pub fn place(#[input] vertex: Vertex, #[instance_index] instance: u32, shades: &[u8]) -> Varyings {
    let Vec2 { x, y } = vertex.corner;
    let uv = Vec2 { x: 0.5 + 0.5 * x, y: 0.5 - 0.5 * y };
    Varyings { shade: shades[instance as usize], clip: [x, y, 0.0, 1.0], is_second: instance == 1, size: 1.0, uv }
}

#[fragment]
pub fn paint(#[input] varyings: &Varyings, gain: f32, picture: &Texture2d<f32>, how: &Sampler) -> [f32; 4] {
    if varyings.is_second && varyings.clip[0] < 1.0 {
        stage::discard();
    }
    let [texel, ..] = picture.sample_implicit(how, [varyings.uv.x, varyings.uv.y]);
    [f32::from(varyings.shade) * gain / 255.0, texel, 0.4 * stage::fwidth(varyings.uv.x), 1.0 - varyings.size]
}
