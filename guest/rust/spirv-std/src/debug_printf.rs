//! What `debug_printf!` expands to.

use crate::Vector;
use core::ffi::{c_char, c_int};

extern "C" {
    pub fn printf(format: *const c_char, ...) -> c_int;
}

/// A value that suits a conversion, for which `printf` takes `LANES` numbers of type `T`.
#[diagnostic::on_unimplemented(message = "a value of type `{Self}` does not suit its conversion in the format")]
pub trait Printable<T, const LANES: usize> {
    fn numbers(self) -> [T; LANES];
}

/// A number that a conversion for `T` can print.
pub trait Passed<T>: crate::Scalar {
    fn passed(self) -> T;
}

macro_rules! passed {
    ($($passed:ty: $($number:ty)*;)*) => {$($(
        impl Passed<$passed> for $number {
            #[inline(always)]
            fn passed(self) -> $passed {
                self as $passed
            }
        }
    )*)*};
}

passed! {
    u32: i32 u32;
    u64: i64 u64;
    f64: f32 f64;
}

impl<T, S: Passed<T>> Printable<T, 1> for S {
    #[inline(always)]
    fn numbers(self) -> [T; 1] {
        [self.passed()]
    }
}

macro_rules! vectors {
    ($($lanes:literal)*) => {$(
        impl<T, S: Passed<T>, V: crate::ScalarOrVector<Scalar = S> + Vector<S, $lanes>> Printable<T, $lanes> for V {
            #[inline(always)]
            fn numbers(self) -> [T; $lanes] {
                self.into_scalars().map(S::passed)
            }
        }
    )*};
}

vectors!(2 3 4);
