//! Images, which [`Image!`](crate::Image) names.
#![allow(missing_docs)]

mod comparing;
mod lanes;
pub mod sample_with;
mod sampling;
mod with_params;

use unpoint::entry::{Attachment, Combined, Handle, Role};
use unpoint::texture::{self, shape, Texture, Texture2d};

pub use crate::Image;
pub use lanes::{Lanes, Pixel, SampleType};
#[doc(hidden)]
pub use unpoint::texture::{format, Depth};
pub use with_params::ImageWithMethods;

/// The type of an image that Unpoint lacks: a buffer, a rectangle, or a multisampled one that is not 2D and sampled.
pub enum Unsupported {}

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
    pub fn query_samples(&self) -> u32 {
        const { assert!(S == shape::D2_MULTISAMPLED, "only a multisampled image has samples") };
        self.0.levels()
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

/// An image with its sampler in one binding.
#[derive(Clone, Copy)]
pub struct SampledImage<I> {
    image: I,
    sampler: Sampler,
}

impl<I: Handle> Handle for SampledImage<I> {
    type Target = Combined<I::Target>;
    const ROLE: Role = Role::Combined;
    #[inline(always)]
    fn of(target: &'static Self::Target) -> Self {
        Self { image: I::of(target.texture), sampler: Sampler(target.sampler) }
    }
}

impl<T: SampleType<C>, const S: u32, const U: u32, const F: u128, const C: u32> SampledImage<Image<T, S, U, F, C>> {
    #[inline(always)]
    pub fn sample(&self, coordinate: impl Lanes<f32>) -> T::SampleResult {
        self.image.sample(self.sampler, coordinate)
    }

    #[inline(always)]
    pub fn sample_by_lod(&self, coordinate: impl Lanes<f32>, lod: f32) -> T::SampleResult {
        self.image.sample_by_lod(self.sampler, coordinate, lod)
    }

    #[inline(always)]
    pub fn query_size<Size: Lanes<u32>>(&self) -> Size {
        self.image.query_size()
    }

    #[inline(always)]
    pub fn query_size_lod<Size: Lanes<u32>>(&self, lod: u32) -> Size {
        self.image.query_size_lod(lod)
    }
}

/// An input attachment. A target without subpasses reads an ordinary texture at the fragment's pixel.
pub struct SubpassImage<T: 'static, const COMPONENTS: u32> {
    texture: &'static Texture2d<T>,
    pixel: [u32; 2],
}

impl<T, const C: u32> Attachment for SubpassImage<T, C> {
    type Target = Texture2d<T>;
    #[inline(always)]
    fn at(texture: &'static Self::Target, [x, y, ..]: [f32; 4]) -> Self {
        // SAFETY: a fragment lies in its frame.
        Self { texture, pixel: unsafe { [x.to_int_unchecked(), y.to_int_unchecked()] } }
    }
}

impl<T: SampleType<C>, const C: u32> SubpassImage<T, C> {
    /// Vulkan allows no offset but zero.
    #[inline(always)]
    pub fn read_subpass<I>(&self, _offset: impl Pixel<I>) -> T::SampleResult {
        Lanes::from_four(self.texture.read(self.pixel, 0))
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
    Image1dI = i32, D1, SAMPLED;
    Image2dI = i32, D2, SAMPLED;
    Image3dI = i32, D3, SAMPLED;
    Image1dU = u32, D1, SAMPLED;
    Image2dU = u32, D2, SAMPLED;
    Image3dU = u32, D3, SAMPLED;
    Image1dArray = f32, D1_ARRAY, SAMPLED;
    Image2dArray = f32, D2_ARRAY, SAMPLED;
    Image1dIArray = i32, D1_ARRAY, SAMPLED;
    Image2dIArray = i32, D2_ARRAY, SAMPLED;
    Image1dUArray = u32, D1_ARRAY, SAMPLED;
    Image2dUArray = u32, D2_ARRAY, SAMPLED;
    Cubemap = f32, CUBE, SAMPLED;
    StorageImage1d = f32, D1, READ_WRITE;
    StorageImage2d = f32, D2, READ_WRITE;
    StorageImage3d = f32, D3, READ_WRITE;
    StorageImage1dI = i32, D1, READ_WRITE;
    StorageImage2dI = i32, D2, READ_WRITE;
    StorageImage3dI = i32, D3, READ_WRITE;
    StorageImage1dU = u32, D1, READ_WRITE;
    StorageImage2dU = u32, D2, READ_WRITE;
    StorageImage3dU = u32, D3, READ_WRITE;
}
