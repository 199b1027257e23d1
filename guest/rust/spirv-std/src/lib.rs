//! The part of rust-gpu's `spirv-std` interface that compute shaders use, so that they compile with Unpoint unchanged.
//!
//! This crate links `std` only for the methods of `f32` and `f64`, which shaders expect to have.

pub mod arch;
pub mod memory;

pub use arch::ScalarOrVector;
pub use glam;
pub use num_traits;
#[doc(hidden)]
pub use unpoint::entry;
pub use unpoint_macros::spirv;

/// The attributes, under their other path.
pub mod macros {
    pub use crate::{spirv, Image};
}

/// Names for the imports of a crate that also has graphics stages. No compute shader can use them.
pub mod image {
    /// Any image type.
    pub enum Image {}
    /// An image with its sampler.
    pub struct SampledImage<I>(core::marker::PhantomData<I>);
}

/// See [`image`].
pub enum Sampler {}

/// See [`image`].
#[macro_export]
macro_rules! Image {
    ($($description:tt)*) => {
        $crate::image::Image
    };
}
