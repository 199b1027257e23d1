//! The part of rust-gpu's `spirv-std` interface that compute, vertex and fragment shaders use, so that they compile
//! with Unpoint unchanged.
#![cfg_attr(unpoint, no_std)]

#[cfg(all(unpoint, not(target_arch = "spirv")))]
compile_error!("`cargo tree` did not show Unpoint that this package depends on `spirv-std`");

pub mod arch;
pub mod byte_addressable_buffer;
mod composite;
#[doc(hidden)]
pub mod debug_printf;
pub mod float;
mod glam_version;
pub mod image;
pub mod memory;
mod runtime_array;
pub mod scalar;
mod typed_buffer;
pub mod vector;

pub use byte_addressable_buffer::ByteAddressableBuffer;
pub use composite::{ScalarComposite, ScalarOrVectorTransform};
pub use glam_version::glam;
pub use image::Sampler;
pub use num_traits;
pub use runtime_array::RuntimeArray;
pub use scalar::{Float, Integer, Number, Scalar, SignedInteger, UnsignedInteger};
pub use typed_buffer::TypedBuffer;
#[doc(hidden)]
pub use unpoint::entry;
pub use unpoint_macros::{debug_printf, debug_printfln, spirv, Image, ScalarComposite};
pub use vector::{ScalarOrVector, Vector, VectorTruncateInto};

/// The macros, under their other path.
pub mod macros {
    pub use unpoint_macros::{debug_printf, debug_printfln, spirv, Image, ScalarComposite};
}

/// The traits of integers, under their other path.
pub mod integer {
    pub use crate::{Integer, SignedInteger, UnsignedInteger};
}

/// The trait of numbers, under its other path.
pub mod number {
    pub use crate::Number;
}
