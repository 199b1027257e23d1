//! Sampling an [`Image`] for how much of it passes a comparison with a depth.

use super::{Image, Lanes, SampleType, Sampler};
use unpoint::texture::Texture;

impl<T: SampleType<C>, const S: u32, const U: u32, const F: u128, const C: u32> Image<T, S, U, F, C> {
    /// The texture, of which the compiler must find out that it holds depths if its type does not say so.
    #[inline(always)]
    fn depths(&self) -> &Texture<T, S, U, F> {
        if const { !T::IS_DEPTH } {
            #[cfg(unpoint)]
            unsafe extern "C" {
                safe fn unpoint_compares_with_floats();
            }
            #[cfg(unpoint)]
            unpoint_compares_with_floats();
        }
        self.0
    }

    #[inline(always)]
    pub fn sample_depth_reference(&self, sampler: Sampler, coordinate: impl Lanes<f32>, reference: f32) -> f32 {
        self.depths().sample_compare_implicit(sampler.0, coordinate.to_four(), reference)
    }

    #[inline(always)]
    pub fn sample_depth_reference_by_lod(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        lod: f32,
    ) -> f32 {
        // Level 0 is the one at which every device can compare.
        if lod == 0.0 {
            self.depths().sample_compare(sampler.0, coordinate.to_four(), reference)
        } else {
            self.depths().sample_compare_level(sampler.0, coordinate.to_four(), reference, lod)
        }
    }

    #[inline(always)]
    pub fn sample_depth_reference_by_gradient(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        dx: impl Lanes<f32>,
        dy: impl Lanes<f32>,
    ) -> f32 {
        self.depths().sample_compare_gradient(sampler.0, coordinate.to_four(), reference, dx.to_four(), dy.to_four())
    }

    #[inline(always)]
    pub fn sample_depth_reference_with_project_coordinate(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
    ) -> f32 {
        let (place, divisor) = Self::project(coordinate);
        self.sample_depth_reference(sampler, place, reference / divisor)
    }

    #[inline(always)]
    pub fn sample_depth_reference_with_project_coordinate_by_lod(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        lod: f32,
    ) -> f32 {
        let (place, divisor) = Self::project(coordinate);
        self.sample_depth_reference_by_lod(sampler, place, reference / divisor, lod)
    }

    #[inline(always)]
    pub fn sample_depth_reference_with_project_coordinate_by_gradient(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        dx: impl Lanes<f32>,
        dy: impl Lanes<f32>,
    ) -> f32 {
        let (place, divisor) = Self::project(coordinate);
        self.sample_depth_reference_by_gradient(sampler, place, reference / divisor, dx, dy)
    }
}
