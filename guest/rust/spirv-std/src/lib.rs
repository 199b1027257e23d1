//! The part of rust-gpu's `spirv-std` interface that compute, vertex and fragment shaders use, so that they compile
//! with Unpoint unchanged.
//!
//! This crate links `std` only for the methods of `f32` and `f64`, which shaders expect to have.

pub mod arch;
pub mod image;
pub mod memory;
mod runtime_array;

pub use arch::ScalarOrVector;
pub use glam;
pub use image::Sampler;
pub use num_traits;
pub use runtime_array::RuntimeArray;
#[doc(hidden)]
pub use unpoint::entry;
pub use unpoint_macros::{spirv, Image};

/// The attributes, under their other path.
pub mod macros {
    pub use crate::{spirv, Image};
}
