//! Between glam's vectors and the arrays that textures take.

use crate::glam::{IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4};
use unpoint::texture::{Depth, Texel};

/// One to four numbers: a coordinate, a size or a texel.
pub trait Lanes<T>: Sized {
    fn to_four(self) -> [T; 4];
    fn from_four(lanes: [T; 4]) -> Self;
}

/// A coordinate of either sign.
pub trait Pixel<I> {
    fn to_pixel(self) -> [u32; 4];
}

macro_rules! lanes {
    ($lane:ty: $($vector:ty [$($name:ident)*])*) => {
        lanes!($lane, $lane, |value| [value], |[x, ..]| x);
        $(lanes!($lane, $vector, |value| value.to_array(), |[$($name,)* ..]| <$vector>::new($($name),*));)*
    };
    ($lane:ty, $vector:ty, |$value:ident| $array:expr, |$pattern:pat_param| $made:expr) => {
        impl Lanes<$lane> for $vector {
            #[inline(always)]
            fn to_four(self) -> [$lane; 4] {
                let $value = self;
                let lane = |index: usize| $array.get(index).copied().unwrap_or_default();
                [lane(0), lane(1), lane(2), lane(3)]
            }
            #[inline(always)]
            fn from_four($pattern: [$lane; 4]) -> Self {
                $made
            }
        }
    };
}

lanes!(f32: Vec2[x y] Vec3[x y z] Vec3A[x y z] Vec4[x y z w]);
lanes!(i32: IVec2[x y] IVec3[x y z] IVec4[x y z w]);
lanes!(u32: UVec2[x y] UVec3[x y z] UVec4[x y z w]);

impl<V: Lanes<u32>> Pixel<u32> for V {
    #[inline(always)]
    fn to_pixel(self) -> [u32; 4] {
        self.to_four()
    }
}

impl<V: Lanes<i32>> Pixel<i32> for V {
    #[inline(always)]
    fn to_pixel(self) -> [u32; 4] {
        let [x, y, z, w] = self.to_four();
        [x as u32, y as u32, z as u32, w as u32]
    }
}

/// What a read of an image with this many components gives.
pub trait SampleType<const COMPONENTS: u32>: Texel {
    #[doc(hidden)]
    const IS_DEPTH: bool;
    type SampleResult: Lanes<Self::Channel>;
    type Vec4: Lanes<Self::Channel>;
}

macro_rules! sample_types {
    ($($texel:ty: $one:ty, $two:ty, $three:ty, $four:ty;)*) => {
        $(sample_types!($texel, $four, 1 $one, 2 $two, 3 $three, 4 $four);)*
    };
    ($texel:ty, $four:ty, $($count:literal $result:ty),*) => {$(
        impl SampleType<$count> for $texel {
            const IS_DEPTH: bool = size_of::<$texel>() == 0;
            type SampleResult = $result;
            type Vec4 = $four;
        }
    )*};
}

sample_types! {
    f32: f32, Vec2, Vec3, Vec4;
    Depth: f32, Vec2, Vec3, Vec4;
    i32: i32, IVec2, IVec3, IVec4;
    u32: u32, UVec2, UVec3, UVec4;
}
