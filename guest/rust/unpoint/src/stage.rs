//! Vertex and fragment stages.
//!
//! ```
//! use unpoint::prelude::*;
//!
//! #[derive(Interface)]
//! pub struct Varyings {
//!     #[position]
//!     clip: [f32; 4],
//!     height: f32,
//! }
//!
//! #[vertex]
//! pub fn place(#[input] [x, y]: [f32; 2], scale: f32) -> Varyings {
//!     Varyings { clip: [x * scale, y * scale, 0.0, 1.0], height: y }
//! }
//!
//! #[fragment]
//! pub fn paint(#[input] varyings: Varyings) -> [f32; 4] {
//!     if varyings.height < 0.0 {
//!         stage::discard();
//!     }
//!     [varyings.height; 4]
//! }
//!
//! assert_eq!(unpoint::cpu::shade(|| paint(place([1.0, 0.5], 2.0))), Some([0.5; 4]));
//! assert_eq!(unpoint::cpu::shade(|| paint(place([1.0, -0.5], 2.0))), None);
//! ```

use crate::backend::fragment as backend;

/// Drops the fragment. The function goes on, so that its neighbours have derivatives, but writes nothing.
#[inline(always)]
pub fn discard() {
    backend::discard();
}

/// Drops the fragment and ends its invocation, after which its neighbours' derivatives are unspecified.
#[inline(always)]
pub fn terminate() -> ! {
    backend::terminate()
}

macro_rules! derivatives {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(value: f32) -> f32 {
            #[cfg(unpoint)]
            unsafe extern "C" {
                #[link_name = concat!("unpoint_", stringify!($name))]
                safe fn derivative(value: f32) -> f32;
            }
            #[cfg(not(unpoint))]
            use backend::derivative;
            derivative(value)
        }
    )*};
}

derivatives! {
    /// How the value changes from one pixel to the next, rightwards. On the CPU, every derivative is 0.
    dfdx;
    /// How the value changes from one pixel to the next, downwards.
    dfdy;
    /// As [`dfdx`], in this pixel's own row.
    dfdx_fine;
    /// As [`dfdy`], in this pixel's own column.
    dfdy_fine;
    /// As [`dfdx`], and the same for four pixels.
    dfdx_coarse;
    /// As [`dfdy`], and the same for four pixels.
    dfdy_coarse;
}

/// How much the value changes across a pixel.
#[inline(always)]
pub fn fwidth(value: f32) -> f32 {
    dfdx(value).abs() + dfdy(value).abs()
}
