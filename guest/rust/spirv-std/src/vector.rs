//! What glam's vectors have in common, for generic shaders.

use crate::glam::*;
use crate::{Scalar, ScalarComposite, ScalarOrVectorTransform};
use core::num::NonZeroUsize;

pub use ScalarOrVector as VectorOrScalar;

/// One to four scalars of one type.
pub trait ScalarOrVector: ScalarComposite + Default {
    /// The type of its parts.
    type Scalar: Scalar;
    /// How many it has.
    const N: NonZeroUsize;
    /// Applies `change` to each part in turn.
    fn map_scalars(self, change: impl FnMut(Self::Scalar) -> Self::Scalar) -> Self;
}

/// `N` scalars of type `T`.
pub trait Vector<T: Scalar, const N: usize>: ScalarOrVector<Scalar = T> {
    #[doc(hidden)]
    fn into_scalars(self) -> [T; N];
    #[doc(hidden)]
    fn from_scalars(scalars: [T; N]) -> Self;
}

/// A vector whose first parts make a `T`.
pub trait VectorTruncateInto<T> {
    /// Drops the others.
    fn truncate_into(self) -> T;
}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(
        impl ScalarComposite for $scalar {
            #[inline(always)]
            fn transform<F: ScalarOrVectorTransform>(self, f: &mut F) -> Self {
                f.transform_scalar(self)
            }
        }

        impl ScalarOrVector for $scalar {
            type Scalar = Self;
            const N: NonZeroUsize = NonZeroUsize::MIN;
            #[inline(always)]
            fn map_scalars(self, mut change: impl FnMut(Self) -> Self) -> Self {
                change(self)
            }
        }
    )*};
}

scalars!(bool f32 f64 i8 i16 i32 i64 u8 u16 u32 u64);

macro_rules! vector {
    ($scalar:ty, $vector:ident, $count:literal, [$($lane:ident)*] $(, $shorter:ident [$($kept:ident)*])*) => {
        impl ScalarComposite for $vector {
            #[inline(always)]
            fn transform<F: ScalarOrVectorTransform>(self, f: &mut F) -> Self {
                f.transform_vector(self)
            }
        }

        impl ScalarOrVector for $vector {
            type Scalar = $scalar;
            const N: NonZeroUsize = NonZeroUsize::new($count).unwrap();
            #[inline(always)]
            fn map_scalars(self, mut change: impl FnMut($scalar) -> $scalar) -> Self {
                Self::new($(change(self.$lane)),*)
            }
        }

        impl Vector<$scalar, $count> for $vector {
            #[inline(always)]
            fn into_scalars(self) -> [$scalar; $count] {
                [$(self.$lane),*]
            }
            #[inline(always)]
            fn from_scalars([$($lane),*]: [$scalar; $count]) -> Self {
                Self::new($($lane),*)
            }
        }

        impl VectorTruncateInto<$scalar> for $vector {
            #[inline(always)]
            fn truncate_into(self) -> $scalar {
                self.x
            }
        }

        vector!(@into $vector, $vector [$($lane)*]);
        $(vector!(@into $vector, $shorter [$($kept)*]);)*
    };
    (@into $vector:ident, $shorter:ident [$($kept:ident)*]) => {
        impl VectorTruncateInto<$shorter> for $vector {
            #[inline(always)]
            fn truncate_into(self) -> $shorter {
                $shorter::new($(self.$kept),*)
            }
        }
    };
}

macro_rules! vectors {
    ($($scalar:ty: $two:ident $three:ident $four:ident;)*) => {$(
        vector!($scalar, $two, 2, [x y]);
        vector!($scalar, $three, 3, [x y z], $two[x y]);
        vector!($scalar, $four, 4, [x y z w], $two[x y], $three[x y z]);
    )*};
}

vector!(f32, Vec3A, 3, [x y z], Vec2[x y]);

vectors! {
    bool: BVec2 BVec3 BVec4;
    f32: Vec2 Vec3 Vec4;
    f64: DVec2 DVec3 DVec4;
    i32: IVec2 IVec3 IVec4;
    u32: UVec2 UVec3 UVec4;
}

// Before 0.30, glam lacks some of these.
#[cfg(not(any(
    feature = "glam_0_22",
    feature = "glam_0_23",
    feature = "glam_0_24",
    feature = "glam_0_25",
    feature = "glam_0_26",
    feature = "glam_0_27",
    feature = "glam_0_28",
    feature = "glam_0_29",
)))]
vectors! {
    i8: I8Vec2 I8Vec3 I8Vec4;
    i16: I16Vec2 I16Vec3 I16Vec4;
    i64: I64Vec2 I64Vec3 I64Vec4;
    u8: U8Vec2 U8Vec3 U8Vec4;
    u16: U16Vec2 U16Vec3 U16Vec4;
    u64: U64Vec2 U64Vec3 U64Vec4;
}
