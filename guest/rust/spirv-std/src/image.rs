//! Images, which [`Image!`](crate::Image) names. There is no implicit level in a compute shader, so no `sample`.
#![allow(missing_docs)]

use glam::{IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4};
use unpoint::entry::Handle;
use unpoint::texture::{self, shape, Texel, Texture};

pub use crate::Image;
#[doc(hidden)]
pub use unpoint::texture::{format, Depth};

/// The type of an image that a compute shader cannot have: multisampled, a buffer, a rectangle or a subpass input.
pub enum Unsupported {}

/// An image with its sampler in one binding. It is only a name, for the imports of a crate with graphics stages.
pub struct SampledImage<I>(core::marker::PhantomData<I>);

#[derive(Clone, Copy)]
pub struct Sampler(&'static texture::Sampler);

impl Handle for Sampler {
    type Target = texture::Sampler;
    #[inline(always)]
    fn of(target: &'static Self::Target) -> Self {
        Self(target)
    }
}

pub struct Image<T: 'static, const SHAPE: u32, const USE: u32, const FORMAT: u128, const COMPONENTS: u32>(
    &'static Texture<T, SHAPE, USE, FORMAT>,
);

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
    type SampleResult: Lanes<Self::Channel>;
    type Vec4: Lanes<Self::Channel>;
}

macro_rules! sample_types {
    ($($texel:ty: $one:ty, $two:ty, $three:ty, $four:ty;)*) => {
        $(sample_types!($texel, $four, 1 $one, 2 $two, 3 $three, 4 $four);)*
    };
    ($texel:ty, $four:ty, $($count:literal $result:ty),*) => {$(
        impl SampleType<$count> for $texel {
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

impl<T, const S: u32, const U: u32, const F: u128, const C: u32> Copy for Image<T, S, U, F, C> {}

impl<T, const S: u32, const U: u32, const F: u128, const C: u32> Clone for Image<T, S, U, F, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const S: u32, const U: u32, const F: u128, const C: u32> Handle for Image<T, S, U, F, C> {
    type Target = Texture<T, S, U, F>;
    #[inline(always)]
    fn of(target: &'static Self::Target) -> Self {
        Self(target)
    }
}

impl<T: SampleType<C>, const S: u32, const U: u32, const F: u128, const C: u32> Image<T, S, U, F, C> {
    #[inline(always)]
    pub fn fetch<I>(&self, coordinate: impl Pixel<I>) -> T::SampleResult {
        self.fetch_with_lod(coordinate, 0)
    }

    #[inline(always)]
    pub fn fetch_with_lod<I>(&self, coordinate: impl Pixel<I>, lod: u32) -> T::SampleResult {
        Lanes::from_four(self.0.read(coordinate.to_pixel(), lod))
    }

    #[inline(always)]
    pub fn read<I>(&self, coordinate: impl Pixel<I>) -> T::SampleResult {
        self.fetch(coordinate)
    }

    /// # Safety
    /// No other invocation may access the texel meanwhile.
    #[inline(always)]
    pub unsafe fn write<I>(&self, coordinate: impl Pixel<I>, texel: impl Lanes<T::Channel>) {
        self.0.write(coordinate.to_pixel(), texel.to_four());
    }

    #[inline(always)]
    pub fn sample_by_lod(&self, sampler: Sampler, coordinate: impl Lanes<f32>, lod: f32) -> T::SampleResult {
        Lanes::from_four(self.0.sample(sampler.0, coordinate.to_four(), lod))
    }

    #[inline(always)]
    pub fn sample_by_gradient(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        dx: impl Lanes<f32>,
        dy: impl Lanes<f32>,
    ) -> T::SampleResult {
        Lanes::from_four(self.0.sample_gradient(sampler.0, coordinate.to_four(), dx.to_four(), dy.to_four()))
    }

    #[inline(always)]
    pub fn gather(&self, sampler: Sampler, coordinate: impl Lanes<f32>, component: u32) -> T::Vec4 {
        Lanes::from_four(self.0.gather(sampler.0, coordinate.to_four(), component))
    }

    #[inline(always)]
    pub fn query_levels(&self) -> u32 {
        self.0.levels()
    }

    #[inline(always)]
    pub fn query_size<Size: Lanes<u32>>(&self) -> Size {
        self.query_size_lod(0)
    }

    /// The extents, then the layers of an array.
    #[inline(always)]
    pub fn query_size_lod<Size: Lanes<u32>>(&self, lod: u32) -> Size {
        let [width, height, depth] = self.0.size(lod);
        Size::from_four(match S {
            shape::D1_ARRAY => [width, self.0.layers(), 0, 0],
            shape::D3 => [width, height, depth, 0],
            _ => [width, height, self.0.layers(), 0],
        })
    }
}

macro_rules! aliases {
    ($($name:ident = $texel:ty, $shape:ident, $use:ident;)*) => {
        $(pub type $name = Image<$texel, { shape::$shape }, { texture::$use }, 0, 4>;)*
    };
}

aliases! {
    Image1d = f32, D1, SAMPLED;
    Image2d = f32, D2, SAMPLED;
    Image3d = f32, D3, SAMPLED;
    Image2dI = i32, D2, SAMPLED;
    Image2dU = u32, D2, SAMPLED;
    Image1dArray = f32, D1_ARRAY, SAMPLED;
    Image2dArray = f32, D2_ARRAY, SAMPLED;
    Cubemap = f32, CUBE, SAMPLED;
    StorageImage1d = f32, D1, READ_WRITE;
    StorageImage2d = f32, D2, READ_WRITE;
    StorageImage3d = f32, D3, READ_WRITE;
    StorageImage2dI = i32, D2, READ_WRITE;
    StorageImage2dU = u32, D2, READ_WRITE;
}
