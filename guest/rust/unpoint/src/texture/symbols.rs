//! The C symbols behind textures, from `<unpoint/texture.h>` and guest/textures/by_address.c.
#![allow(clippy::too_many_arguments)]

use super::{Depth, Sampler};

pub type Handle = *const u8;

/// Declares functions of the device. On the CPU no texture can be made, so they need only link.
macro_rules! on_device {
    ($($visibility:vis fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[cfg(unpoint)]
        unsafe extern "C" {
            $visibility safe fn $name($($parameter: $type),*) $(-> $result)?;
        }
        #[cfg(not(unpoint))]
        $visibility fn $name($(_: $type),*) $(-> $result)? {
            unreachable!("a texture exists only on a device")
        }
    )*};
}

/// Where and how to sample.
pub struct Place<'a> {
    pub texture: Handle,
    pub sampler: &'a Sampler,
    pub at: [f32; 4],
    pub layer: u32,
    pub offset: [i32; 4],
}

/// Declares a function that takes a `Place` and these parameters, calls it, and gives what it stored.
macro_rules! at_place {
    ($name:ident($place:ident $(, $parameter:ident: $type:ty)*) -> $result:ty) => {{
        on_device! {
            fn $name(texture: Handle, sampler: &Sampler, at: &[f32; 4], layer: u32, offset: &[i32; 4],
                     $($parameter: $type,)* result: &mut $result);
        }
        let mut result = Default::default();
        $name($place.texture, $place.sampler, &$place.at, $place.layer, &$place.offset, $($parameter,)* &mut result);
        result
    }};
}

on_device! {
    pub fn unpoint_texture_size(texture: Handle, axis: u32, level: u32) -> u32;
    pub fn unpoint_texture_layers(texture: Handle) -> u32;
    pub fn unpoint_texture_levels(texture: Handle) -> u32;
}

#[inline(always)]
pub fn sample_compare(place: &Place, reference: f32) -> f32 {
    at_place!(unpoint_by_address_sample_compare(place, reference: f32) -> f32)
}

#[inline(always)]
pub fn sample_compare_implicit(place: &Place, reference: f32) -> f32 {
    at_place!(unpoint_by_address_sample_compare_implicit(place, reference: f32) -> f32)
}

#[inline(always)]
pub fn sample_compare_level(place: &Place, reference: f32, level: f32) -> f32 {
    at_place!(unpoint_by_address_sample_compare_level(place, reference: f32, level: f32) -> f32)
}

#[inline(always)]
pub fn sample_compare_gradient(place: &Place, reference: f32, dx: &[f32; 4], dy: &[f32; 4]) -> f32 {
    at_place!(unpoint_by_address_sample_compare_gradient(place, reference: f32, dx: &[f32; 4], dy: &[f32; 4]) -> f32)
}

#[inline(always)]
pub fn levels_for_gradient(place: &Place, along_x: &[f32; 4], along_y: &[f32; 4]) -> [f32; 4] {
    at_place!(unpoint_by_address_levels_for_gradient(place, along_x: &[f32; 4], along_y: &[f32; 4]) -> [f32; 4])
}

#[inline(always)]
pub fn gather_compare(place: &Place, reference: f32) -> [f32; 4] {
    at_place!(unpoint_by_address_gather_compare(place, reference: f32) -> [f32; 4])
}

/// What a texture can hold.
pub trait Texel {
    /// One of a texel's four numbers.
    type Channel: Copy + Default;

    #[doc(hidden)]
    fn read(texture: Handle, at: &[u32; 4], layer: u32, level: u32) -> [Self::Channel; 4];
    #[doc(hidden)]
    fn write(texture: Handle, at: &[u32; 4], layer: u32, texel: &[Self::Channel; 4]);
    #[doc(hidden)]
    fn sample(place: &Place, level: f32) -> [Self::Channel; 4];
    #[doc(hidden)]
    fn sample_bias(place: &Place, bias: f32) -> [Self::Channel; 4];
    #[doc(hidden)]
    fn sample_gradient(place: &Place, along_x: &[f32; 4], along_y: &[f32; 4]) -> [Self::Channel; 4];
    #[doc(hidden)]
    fn gather(place: &Place, channel: u32) -> [Self::Channel; 4];
}

macro_rules! texels {
    ($($texel:ty),* => $channel:ty,
     [$read:ident, $write:ident, $sample:ident, $bias:ident, $gradient:ident, $gather:ident]) => {$(
        impl Texel for $texel {
            type Channel = $channel;

            #[inline(always)]
            fn read(texture: Handle, at: &[u32; 4], layer: u32, level: u32) -> [$channel; 4] {
                on_device!(fn $read(texture: Handle, at: &[u32; 4], layer: u32, level: u32, texel: &mut [$channel; 4]););
                let mut texel = Default::default();
                $read(texture, at, layer, level, &mut texel);
                texel
            }

            #[inline(always)]
            fn write(texture: Handle, at: &[u32; 4], layer: u32, texel: &[$channel; 4]) {
                on_device!(fn $write(texture: Handle, at: &[u32; 4], layer: u32, texel: &[$channel; 4]););
                $write(texture, at, layer, texel);
            }

            #[inline(always)]
            fn sample(place: &Place, level: f32) -> [$channel; 4] {
                at_place!($sample(place, level: f32) -> [$channel; 4])
            }

            #[inline(always)]
            fn sample_bias(place: &Place, bias: f32) -> [$channel; 4] {
                at_place!($bias(place, bias: f32) -> [$channel; 4])
            }

            #[inline(always)]
            fn sample_gradient(place: &Place, along_x: &[f32; 4], along_y: &[f32; 4]) -> [$channel; 4] {
                at_place!($gradient(place, along_x: &[f32; 4], along_y: &[f32; 4]) -> [$channel; 4])
            }

            #[inline(always)]
            fn gather(place: &Place, channel: u32) -> [$channel; 4] {
                at_place!($gather(place, channel: u32) -> [$channel; 4])
            }
        }
    )*};
}

texels!(f32, Depth => f32, [
    unpoint_by_address_read_float, unpoint_by_address_write_float, unpoint_by_address_sample_float,
    unpoint_by_address_sample_bias_float, unpoint_by_address_sample_gradient_float, unpoint_by_address_gather_float
]);
texels!(i32 => i32, [
    unpoint_by_address_read_sint, unpoint_by_address_write_sint, unpoint_by_address_sample_sint,
    unpoint_by_address_sample_bias_sint, unpoint_by_address_sample_gradient_sint, unpoint_by_address_gather_sint
]);
texels!(u32 => u32, [
    unpoint_by_address_read_uint, unpoint_by_address_write_uint, unpoint_by_address_sample_uint,
    unpoint_by_address_sample_bias_uint, unpoint_by_address_sample_gradient_uint, unpoint_by_address_gather_uint
]);
