//! What a Rust kernel, or a vertex or fragment [`stage`], sees of the GPU.
//!
//! ```
//! use unpoint::prelude::*;
//!
//! #[kernel(workgroup_size(64))]
//! pub fn saxpy(y: &mut [f32], x: &[f32], a: f32) {
//!     let i = global_id().x as usize;
//!     if i < y.len() {
//!         y[i] += a * x[i];
//!     }
//! }
//!
//! let mut y = [1.0, 2.0];
//! unpoint::cpu::dispatch(1, 64, || saxpy(&mut y, &[10.0, 20.0], 0.5));
//! assert_eq!(y, [6.0, 12.0]);
//! ```
//!
//! Unpoint compiles with `--cfg unpoint`. Without it, a kernel is an ordinary function that [`cpu`] can dispatch.
#![cfg_attr(unpoint, no_std)]

#[cfg(not(unpoint))]
pub mod cpu;
mod derivative;
#[cfg(unpoint)]
mod device;
#[doc(hidden)]
pub mod entry;
mod float;
mod private;
mod shared;
pub mod stage;
pub mod subgroup;
pub mod texture;

#[cfg(not(unpoint))]
use cpu::current as backend;
#[cfg(unpoint)]
use device as backend;

pub use derivative::Differentiable;
pub use float::Float;
pub use private::Private;
pub use shared::Shared;
pub use unpoint_macros::{fragment, kernel, vertex, Interface};

/// All that a typical shader needs.
pub mod prelude {
    pub use crate::{barrier, global_id, global_size, group_count, group_id, group_size, local_id, local_index};
    pub use crate::{fragment, kernel, stage, subgroup, vertex, Differentiable, Dim3, Float, Interface, Shared};
}

/// An id or a size in three dimensions.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[allow(missing_docs)]
pub struct Dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

impl From<[u32; 3]> for Dim3 {
    #[inline]
    fn from([x, y, z]: [u32; 3]) -> Self {
        Self { x, y, z }
    }
}

/// A size in one dimension. The others are 1.
impl From<u32> for Dim3 {
    #[inline]
    fn from(x: u32) -> Self {
        Self { x, y: 1, z: 1 }
    }
}

impl From<Dim3> for [u32; 3] {
    #[inline]
    fn from(Dim3 { x, y, z }: Dim3) -> Self {
        [x, y, z]
    }
}

macro_rules! built_ins {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name() -> Dim3 {
            Dim3 { x: backend::$name(0), y: backend::$name(1), z: backend::$name(2) }
        }
    )*};
}

built_ins! {
    /// This invocation's id in the whole dispatch.
    global_id;
    /// This invocation's id in its workgroup.
    local_id;
    /// This workgroup's id.
    group_id;
    /// How many workgroups the dispatch has.
    group_count;
    /// How many invocations this workgroup has.
    group_size;
    /// How many invocations the dispatch has.
    global_size;
}

/// This invocation's place in its workgroup as one number, with `x` running fastest.
#[inline]
pub fn local_index() -> u32 {
    let (id, size) = (local_id(), group_size());
    (id.z * size.y + id.y) * size.x + id.x
}

/// Waits for the whole workgroup, whose writes to workgroup memory and buffers are then visible.
#[inline]
pub fn barrier() {
    backend::barrier();
}
