//! The kinds of scalars, for generic shaders.

use crate::ScalarOrVector;
use unpoint::subgroup::Value;

/// A number or a `bool`.
pub trait Scalar: ScalarOrVector<Scalar = Self> + PartialEq + Value + sealed::Primitive {}

/// An integer or a float.
pub trait Number: Scalar {}

/// An integer of up to 64 bits.
pub trait Integer: Number + num_traits::PrimInt {
    /// In bits.
    const WIDTH: usize;
    /// Whether it can be negative.
    const SIGNED: bool;
}

/// `i8` to `i64`.
pub trait SignedInteger: Integer + num_traits::Signed {}

/// `u8` to `u64`.
pub trait UnsignedInteger: Integer + num_traits::Unsigned {}

/// `f32` or `f64`.
pub trait Float: Number + num_traits::Float {
    /// In bits.
    const WIDTH: usize;
}

mod sealed {
    pub trait Primitive {}
}

macro_rules! members {
    ($kind:path: $($scalar:ty)*) => {
        $(impl $kind for $scalar {})*
    };
}

members!(sealed::Primitive: bool f32 f64 i8 i16 i32 i64 u8 u16 u32 u64);
members!(Scalar: bool f32 f64 i8 i16 i32 i64 u8 u16 u32 u64);
members!(Number: f32 f64 i8 i16 i32 i64 u8 u16 u32 u64);
members!(SignedInteger: i8 i16 i32 i64);
members!(UnsignedInteger: u8 u16 u32 u64);

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            const WIDTH: usize = Self::BITS as usize;
            const SIGNED: bool = Self::MIN != 0;
        }
    )*};
}

integers!(i8 i16 i32 i64 u8 u16 u32 u64);

impl Float for f32 {
    const WIDTH: usize = 32;
}

impl Float for f64 {
    const WIDTH: usize = 64;
}
