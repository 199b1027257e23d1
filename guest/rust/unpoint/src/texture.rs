//! Textures and samplers. A kernel takes them by reference, and they exist only on a device.
//!
//! ```
//! use unpoint::prelude::*;
//! use unpoint::texture::{Sampler, Texture2d, WRITE};
//!
//! #[kernel(workgroup_size(8, 8))]
//! pub fn halve(picture: &Texture2d<f32>, half: &Texture2d<f32, WRITE>) {
//!     const SMOOTH: Sampler = Sampler::new(Sampler::LINEAR | Sampler::PIXELS);
//!     let Dim3 { x, y, .. } = global_id();
//!     half.write([x, y], picture.sample(&SMOOTH, [(2 * x + 1) as f32, (2 * y + 1) as f32], 0.0));
//! }
//! ```
//!
//! A place is the coordinates that the texture has, then the layer if it is an array. A cube is sampled along a
//! direction; to read or write one, the third coordinate is the face.

use core::marker::PhantomData;

mod symbols;

pub use symbols::Texel;

/// The shapes, in the order of the compiler's `Dimension` but for the last.
#[allow(missing_docs)]
pub mod shape {
    pub const D1: u32 = 0;
    pub const D1_ARRAY: u32 = 1;
    pub const D2: u32 = 2;
    pub const D2_ARRAY: u32 = 3;
    pub const D3: u32 = 4;
    pub const CUBE: u32 = 5;
    pub const CUBE_ARRAY: u32 = 6;
    /// It is only read, and a read names a sample in place of a level.
    pub const D2_MULTISAMPLED: u32 = 7;
}

/// The use of a texture that is sampled and read.
pub const SAMPLED: u32 = 0;
/// The use of a storage texture that is only read.
pub const READ: u32 = 1;
/// The use of a storage texture that is only written.
pub const WRITE: u32 = 2;
/// The use of a storage texture that is read and written.
pub const READ_WRITE: u32 = 3;

/// The `FORMAT` with a name that `--format` takes, such as `rgba8unorm`: its letters, which the compiler reads back.
pub const fn format(name: &str) -> u128 {
    let (mut letters, mut index) = (0, name.len());
    assert!(index <= size_of::<u128>(), "there is no such format");
    while index > 0 {
        index -= 1;
        letters = letters << 8 | name.as_bytes()[index] as u128;
    }
    letters
}

/// The texel type of a texture of depths. A depth reads as `[depth, 0.0, 0.0, 1.0]`.
pub enum Depth {}

/// `T` is `f32`, `i32`, `u32` or [`Depth`]. The compiler reads the parameters from this type's name.
#[repr(C)]
pub struct Texture<T, const SHAPE: u32, const USE: u32 = SAMPLED, const FORMAT: u128 = 0> {
    opaque: u32,
    texel: PhantomData<T>,
}

macro_rules! shapes {
    ($($name:ident = $shape:ident;)*) => {$(
        /// A [`Texture`] of that shape.
        pub type $name<T, const USE: u32 = SAMPLED, const FORMAT: u128 = 0> = Texture<T, { shape::$shape }, USE, FORMAT>;
    )*};
}

shapes! {
    Texture1d = D1;
    Texture1dArray = D1_ARRAY;
    Texture2d = D2;
    Texture2dArray = D2_ARRAY;
    Texture3d = D3;
    TextureCube = CUBE;
    TextureCubeArray = CUBE_ARRAY;
    Texture2dMultisampled = D2_MULTISAMPLED;
}

/// A parameter of the kernel, or a constant. It has the layout of `unpoint_sampler` in `<unpoint/texture.h>`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sampler {
    modes: u32,
    min_level: f32,
    max_level: f32,
}

/// The modes, which are joined with `|`, have the meanings of `<unpoint/texture.h>`.
#[allow(missing_docs)]
impl Sampler {
    pub const NEAREST: u32 = 0;
    pub const REPEAT: u32 = 0o111;
    pub const MIRROR: u32 = 0o222;
    pub const BORDER: u32 = 0o333;
    pub const MAGNIFY_LINEAR: u32 = 1 << 9;
    pub const MINIFY_LINEAR: u32 = 1 << 10;
    pub const LINEAR: u32 = Self::MAGNIFY_LINEAR | Self::MINIFY_LINEAR;
    pub const MIPMAP_NEAREST: u32 = 1 << 11;
    pub const MIPMAP_LINEAR: u32 = 2 << 11;
    pub const PIXELS: u32 = 1 << 13;
    pub const NEVER: u32 = 1 << 14;
    pub const LESS: u32 = 2 << 14;
    pub const EQUAL: u32 = 3 << 14;
    pub const LESS_EQUAL: u32 = 4 << 14;
    pub const GREATER: u32 = 5 << 14;
    pub const NOT_EQUAL: u32 = 6 << 14;
    pub const GREATER_EQUAL: u32 = 7 << 14;
    pub const ALWAYS: u32 = 8 << 14;
    pub const BLACK: u32 = 1 << 18;
    pub const WHITE: u32 = 2 << 18;

    pub const fn new(modes: u32) -> Self {
        Self { modes, min_level: 0.0, max_level: 32.0 }
    }

    pub const fn with_levels(self, min_level: f32, max_level: f32) -> Self {
        Self { min_level, max_level, ..self }
    }
}

#[inline(always)]
fn padded<T: Copy + Default, const N: usize>(lanes: [T; N]) -> [T; 4] {
    let lane = |index| if index < N { lanes[index] } else { T::default() };
    [lane(0), lane(1), lane(2), lane(3)]
}

// Always inlined, so that each access names its own texture even under `-O0`.
impl<T: Texel, const SHAPE: u32, const USE: u32, const FORMAT: u128> Texture<T, SHAPE, USE, FORMAT> {
    /// Which coordinate is the layer, if there are layers.
    const LAYER: usize = [1, 1, 2, 2, 3, 3, 3, 2][SHAPE as usize];

    #[inline(always)]
    fn handle(&self) -> symbols::Handle {
        (&raw const *self).cast()
    }

    #[inline(always)]
    fn place<'a>(&self, sampler: &'a Sampler, at: [f32; 4], offset: [i32; 4]) -> symbols::Place<'a> {
        symbols::Place { texture: self.handle(), sampler, at, layer: (at[Self::LAYER] + 0.5) as u32, offset }
    }

    /// The width, height and depth of a level.
    #[inline(always)]
    pub fn size(&self, level: u32) -> [u32; 3] {
        let along = |axis| symbols::unpoint_texture_size(self.handle(), axis, level);
        [along(0), along(1), along(2)]
    }

    /// How many layers it has. A cube counts as one.
    #[inline(always)]
    pub fn layers(&self) -> u32 {
        symbols::unpoint_texture_layers(self.handle())
    }

    /// How many levels it has, or how many samples if it is multisampled.
    #[inline(always)]
    pub fn levels(&self) -> u32 {
        symbols::unpoint_texture_levels(self.handle())
    }

    /// One texel. Outside the texture, it is unspecified.
    #[inline(always)]
    pub fn read<const N: usize>(&self, at: [u32; N], level: u32) -> [T::Channel; 4] {
        let at = padded(at);
        T::read(self.handle(), &at, at[Self::LAYER], level)
    }

    /// Changes one texel. Outside the texture, it may change any or none.
    #[inline(always)]
    pub fn write<const N: usize>(&self, at: [u32; N], texel: [T::Channel; 4]) {
        let at = padded(at);
        T::write(self.handle(), &at, at[Self::LAYER], &texel);
    }

    /// Samples at a level.
    #[inline(always)]
    pub fn sample<const N: usize>(&self, sampler: &Sampler, at: [f32; N], level: f32) -> [T::Channel; 4] {
        self.sample_offset(sampler, at, level, [0])
    }

    /// Samples at the level that suits how the place changes between pixels; outside a fragment stage, at level 0.
    #[inline(always)]
    pub fn sample_implicit<const N: usize>(&self, sampler: &Sampler, at: [f32; N]) -> [T::Channel; 4] {
        self.sample_bias(sampler, at, 0.0)
    }

    /// Adds to the level of [`sample_implicit`](Self::sample_implicit).
    #[inline(always)]
    pub fn sample_bias<const N: usize>(&self, sampler: &Sampler, at: [f32; N], bias: f32) -> [T::Channel; 4] {
        T::sample_bias(&self.place(sampler, padded(at), [0; 4]), bias)
    }

    /// Samples some texels away.
    #[inline(always)]
    pub fn sample_offset<const N: usize, const M: usize>(
        &self,
        sampler: &Sampler,
        at: [f32; N],
        level: f32,
        offset: [i32; M],
    ) -> [T::Channel; 4] {
        T::sample(&self.place(sampler, padded(at), padded(offset)), level)
    }

    /// Takes the level from how far the coordinates move between neighbouring pixels.
    #[inline(always)]
    pub fn sample_gradient<const N: usize, const M: usize>(
        &self,
        sampler: &Sampler,
        at: [f32; N],
        along_x: [f32; M],
        along_y: [f32; M],
    ) -> [T::Channel; 4] {
        T::sample_gradient(&self.place(sampler, padded(at), [0; 4]), &padded(along_x), &padded(along_y))
    }

    /// One channel of the texels that a linear filter would mix, anticlockwise from the lower left.
    #[inline(always)]
    pub fn gather<const N: usize>(&self, sampler: &Sampler, at: [f32; N], channel: u32) -> [T::Channel; 4] {
        T::gather(&self.place(sampler, padded(at), [0; 4]), channel)
    }

    /// How much of the filtered depths of level 0 passes the sampler's comparison.
    #[inline(always)]
    pub fn sample_compare<const N: usize>(&self, sampler: &Sampler, at: [f32; N], reference: f32) -> f32 {
        symbols::sample_compare(&self.place(sampler, padded(at), [0; 4]), reference)
    }

    /// The same at the level of [`sample_implicit`](Self::sample_implicit).
    #[inline(always)]
    pub fn sample_compare_implicit<const N: usize>(&self, sampler: &Sampler, at: [f32; N], reference: f32) -> f32 {
        symbols::sample_compare_implicit(&self.place(sampler, padded(at), [0; 4]), reference)
    }

    /// The same at any level. The shader does the filtering.
    #[inline(always)]
    pub fn sample_compare_level<const N: usize>(
        &self,
        sampler: &Sampler,
        at: [f32; N],
        reference: f32,
        level: f32,
    ) -> f32 {
        symbols::sample_compare_level(&self.place(sampler, padded(at), [0; 4]), reference, level)
    }

    /// The same at the level of [`sample_gradient`](Self::sample_gradient). The shader does the filtering.
    #[inline(always)]
    pub fn sample_compare_gradient<const N: usize, const M: usize>(
        &self,
        sampler: &Sampler,
        at: [f32; N],
        reference: f32,
        along_x: [f32; M],
        along_y: [f32; M],
    ) -> f32 {
        let place = self.place(sampler, padded(at), [0; 4]);
        symbols::sample_compare_gradient(&place, reference, &padded(along_x), &padded(along_y))
    }

    /// The level that [`sample_gradient`](Self::sample_gradient) reads, then the one that it wants, before any limit.
    #[inline(always)]
    pub fn levels_for_gradient<const M: usize>(
        &self,
        sampler: &Sampler,
        along_x: [f32; M],
        along_y: [f32; M],
    ) -> [f32; 2] {
        let place = self.place(sampler, [0.0; 4], [0; 4]);
        let [read, wanted, ..] = symbols::levels_for_gradient(&place, &padded(along_x), &padded(along_y));
        [read, wanted]
    }

    /// Whether each of the depths that [`gather`](Self::gather) gives passes it.
    #[inline(always)]
    pub fn gather_compare<const N: usize>(&self, sampler: &Sampler, at: [f32; N], reference: f32) -> [f32; 4] {
        symbols::gather_compare(&self.place(sampler, padded(at), [0; 4]), reference)
    }
}
