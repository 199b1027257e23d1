//! Floats packed into words, with the first in the lowest bits. These also run on the CPU.

use crate::glam::{Vec2, Vec4};
pub use crate::scalar::Float;

/// How many more bits the fraction of an `f32` has than that of a half.
const EXTRA_BITS: u32 = 13;
/// The difference between the biases of their exponents, in an `f32`'s place for one.
const REBIAS: u32 = (127 - 15) << 23;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_QUIET: u32 = 0x200;
const HALF_LEAST_NORMAL: u32 = 0x400;
/// A subnormal half is its bits over this.
const SUBNORMAL_SCALE: f32 = (1 << 24) as f32;

/// Ties go to the even neighbour.
#[inline]
fn nearest(value: f32) -> f32 {
    unpoint::Float::round_ties_even(value)
}

/// The bits of the nearest half.
#[inline]
pub fn f32_to_f16(float: f32) -> u32 {
    let (sign, magnitude) = (float.to_bits() >> 16 & 0x8000, float.to_bits() & 0x7fff_ffff);
    sign | if magnitude > f32::INFINITY.to_bits() {
        HALF_INFINITY | HALF_QUIET
    } else if magnitude < REBIAS + (HALF_LEAST_NORMAL << EXTRA_BITS) {
        nearest(f32::from_bits(magnitude) * SUBNORMAL_SCALE) as u32
    } else {
        let almost_half = (1 << (EXTRA_BITS - 1)) - 1;
        let odd = magnitude >> EXTRA_BITS & 1;
        ((magnitude - REBIAS + almost_half + odd) >> EXTRA_BITS).min(HALF_INFINITY)
    }
}

/// The half in the low 16 bits.
#[inline]
pub fn f16_to_f32(packed: u32) -> f32 {
    let (sign, magnitude) = ((packed & 0x8000) << 16, packed & 0x7fff);
    let bits = match magnitude {
        ..HALF_LEAST_NORMAL => (magnitude as f32 * (1.0 / SUBNORMAL_SCALE)).to_bits(),
        HALF_INFINITY.. => magnitude << EXTRA_BITS | f32::INFINITY.to_bits(),
        _ => (magnitude << EXTRA_BITS) + REBIAS,
    };
    f32::from_bits(sign | bits)
}

/// Two halves.
#[inline]
pub fn vec2_to_f16x2(vec: Vec2) -> u32 {
    f32_to_f16(vec.x) | f32_to_f16(vec.y) << 16
}

/// The reverse of [`vec2_to_f16x2`].
#[inline]
pub fn f16x2_to_vec2(int: u32) -> Vec2 {
    Vec2::new(f16_to_f32(int), f16_to_f32(int >> 16))
}

macro_rules! fractions {
    ($($pack:ident, $unpack:ident: $vector:ident[$($lane:ident $index:literal)*], $integer:ident, $least:literal;)*) => {$(
        #[doc = concat!("Clamps each lane from ", $least, " to 1, and rounds it to an `", stringify!($integer), "` whose `MAX` is 1.")]
        #[inline]
        pub fn $pack(vec: $vector) -> u32 {
            let field = |lane: f32| nearest(lane.clamp($least, 1.0) * $integer::MAX as f32) as i32 as u32;
            $((field(vec.$lane) & (u32::MAX >> (32 - $integer::BITS))) << ($index * $integer::BITS))|*
        }

        #[doc = concat!("The reverse of [`", stringify!($pack), "`].")]
        #[inline]
        pub fn $unpack(int: u32) -> $vector {
            let lane = |index: u32| ((int >> (index * $integer::BITS)) as $integer as f32 / $integer::MAX as f32).max($least);
            $vector::new($(lane($index)),*)
        }
    )*};
}

fractions! {
    vec4_to_u8x4_snorm, u8x4_to_vec4_snorm: Vec4[x 0 y 1 z 2 w 3], i8, -1.0;
    vec4_to_u8x4_unorm, u8x4_to_vec4_unorm: Vec4[x 0 y 1 z 2 w 3], u8, 0.0;
    vec2_to_u16x2_snorm, u16x2_to_vec2_snorm: Vec2[x 0 y 1], i16, -1.0;
    vec2_to_u16x2_unorm, u16x2_to_vec2_unorm: Vec2[x 0 y 1], u16, 0.0;
}
