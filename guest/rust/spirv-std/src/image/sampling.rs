//! Every way to sample an [`Image`].

use super::sample_with::SampleParams;
use super::{Image, Lanes, Pixel, SampleType, Sampler};
use glam::Vec4;
use unpoint::texture::shape;

impl<T: SampleType<C>, const S: u32, const U: u32, const F: u128, const C: u32> Image<T, S, U, F, C> {
    /// Outside a fragment stage, at level 0.
    #[inline(always)]
    pub fn sample(&self, sampler: Sampler, coordinate: impl Lanes<f32>) -> T::SampleResult {
        self.sample_bias(sampler, coordinate, 0.0)
    }

    #[inline(always)]
    pub fn sample_bias(&self, sampler: Sampler, coordinate: impl Lanes<f32>, bias: f32) -> T::SampleResult {
        Lanes::from_four(self.0.sample_bias(sampler.0, coordinate.to_four(), bias))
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
    pub fn sample_depth_reference(&self, sampler: Sampler, coordinate: impl Lanes<f32>, reference: f32) -> f32 {
        self.0.sample_compare_implicit(sampler.0, coordinate.to_four(), reference)
    }

    /// The shader does not compile unless `lod` is the constant 0.
    #[inline(always)]
    pub fn sample_depth_reference_by_lod(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        lod: f32,
    ) -> f32 {
        #[cfg(unpoint)]
        unsafe extern "C" {
            safe fn comparing_at_a_level_other_than_0();
        }
        if lod != 0.0 {
            #[cfg(unpoint)]
            comparing_at_a_level_other_than_0();
        }
        self.0.sample_compare(sampler.0, coordinate.to_four(), reference)
    }

    #[inline(always)]
    pub fn sample_with_project_coordinate(&self, sampler: Sampler, coordinate: impl Lanes<f32>) -> T::SampleResult {
        self.sample(sampler, Self::project(coordinate).0)
    }

    #[inline(always)]
    pub fn sample_with_project_coordinate_by_lod(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        lod: f32,
    ) -> T::SampleResult {
        self.sample_by_lod(sampler, Self::project(coordinate).0, lod)
    }

    #[inline(always)]
    pub fn sample_with_project_coordinate_by_gradient(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        dx: impl Lanes<f32>,
        dy: impl Lanes<f32>,
    ) -> T::SampleResult {
        self.sample_by_gradient(sampler, Self::project(coordinate).0, dx, dy)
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

    /// The image's own coordinates divided by the one after them, and that divisor.
    #[inline(always)]
    fn project(coordinate: impl Lanes<f32>) -> (Vec4, f32) {
        let lanes = coordinate.to_four();
        let divisor = lanes[const {
            match S {
                shape::D1 => 1,
                shape::D2 => 2,
                shape::D3 => 3,
                _ => panic!("an array or a cube takes no projective coordinates"),
            }
        }];
        (Vec4::from_array(lanes) / divisor, divisor)
    }
}

/// Accesses that take [`SampleParams`].
pub trait ImageWithMethods {
    type Texel;
    fn fetch_with<I>(&self, coordinate: impl Pixel<I>, params: SampleParams) -> Self::Texel;
    fn sample_with(&self, sampler: Sampler, coordinate: impl Lanes<f32>, params: SampleParams) -> Self::Texel;
}

impl<T: SampleType<C>, const S: u32, const U: u32, const F: u128, const C: u32> ImageWithMethods
    for Image<T, S, U, F, C>
{
    type Texel = T::SampleResult;

    #[inline(always)]
    fn fetch_with<I>(&self, coordinate: impl Pixel<I>, params: SampleParams) -> Self::Texel {
        self.fetch_with_lod(coordinate, params.index)
    }

    #[inline(always)]
    fn sample_with(&self, sampler: Sampler, coordinate: impl Lanes<f32>, params: SampleParams) -> Self::Texel {
        match (params.gradients, params.lod) {
            (Some([dx, dy]), _) => {
                self.sample_by_gradient(sampler, coordinate, Vec4::from_array(dx), Vec4::from_array(dy))
            }
            (None, Some(lod)) => self.sample_by_lod(sampler, coordinate, lod),
            (None, None) => self.sample_bias(sampler, coordinate, params.bias),
        }
    }
}
