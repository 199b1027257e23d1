//! What only a fragment stage can do.

use crate::image::Lanes;
use unpoint::stage;

pub use stage::terminate as kill;

#[cfg(unpoint)]
unpoint::private! { static IS_DEMOTED: core::cell::Cell<bool> = core::cell::Cell::new(false); }

/// Drops the fragment. The function goes on, so that its neighbours have derivatives, but writes nothing.
#[inline(always)]
pub fn demote_to_helper_invocation() {
    #[cfg(unpoint)]
    IS_DEMOTED.with(|is_demoted| is_demoted.set(true));
    stage::discard();
}

/// Whether it runs only for its neighbours' derivatives: it lies outside the primitive, or has been demoted.
#[cfg(unpoint)]
#[inline(always)]
pub fn is_helper_invocation() -> bool {
    unsafe extern "C" {
        safe fn unpoint_covers_sample() -> u32;
    }
    IS_DEMOTED.with(|is_demoted| is_demoted.get()) || unpoint_covers_sample() == 0
}

/// A fragment on the CPU has no neighbours to help.
#[cfg(not(unpoint))]
pub fn is_helper_invocation() -> bool {
    false
}

macro_rules! derivatives {
    ($($along_x:ident, $along_y:ident, $width:ident;)*) => {
        /// How a number or vector changes from one pixel to the next.
        pub trait Derivative: Lanes<f32> + Copy {$(
            /// Rightwards.
            #[inline(always)]
            fn $along_x(self) -> Self {
                each_lane(self, stage::$along_x)
            }

            /// Downwards.
            #[inline(always)]
            fn $along_y(self) -> Self {
                each_lane(self, stage::$along_y)
            }

            /// The sum of the magnitudes of both.
            #[inline(always)]
            fn $width(self) -> Self {
                each_lane(self, |lane| stage::$along_x(lane).abs() + stage::$along_y(lane).abs())
            }
        )*}
    };
}

derivatives! {
    dfdx, dfdy, fwidth;
    dfdx_fine, dfdy_fine, fwidth_fine;
    dfdx_coarse, dfdy_coarse, fwidth_coarse;
}

impl<V: Lanes<f32> + Copy> Derivative for V {}

/// The compiler drops the derivatives of lanes that the vector lacks.
#[inline(always)]
fn each_lane<V: Lanes<f32>>(vector: V, derive: impl Fn(f32) -> f32) -> V {
    let [x, y, z, w] = vector.to_four();
    V::from_four([derive(x), derive(y), derive(z), derive(w)])
}
