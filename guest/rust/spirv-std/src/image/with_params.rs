//! The accesses that take [`SampleParams`].

use super::sample_with::SampleParams;
use super::{Image, Lanes, Pixel, SampleType, Sampler};
use crate::arch::Derivative;
use crate::glam::Vec4;

/// Each is the method of [`Image`] without `_with` at its end, at the level that `params` asks for.
pub trait ImageWithMethods {
    type Texel;
    type Gathered;
    fn fetch_with<I>(&self, coordinate: impl Pixel<I>, params: SampleParams) -> Self::Texel;
    fn gather_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        component: u32,
        params: SampleParams,
    ) -> Self::Gathered;
    fn sample_with(&self, sampler: Sampler, coordinate: impl Lanes<f32>, params: SampleParams) -> Self::Texel;
    fn sample_depth_reference_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        params: SampleParams,
    ) -> f32;
    fn sample_with_project_coordinate_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        params: SampleParams,
    ) -> Self::Texel;
    fn sample_depth_reference_with_project_coordinate_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        params: SampleParams,
    ) -> f32;
}

impl<T: SampleType<C>, const S: u32, const U: u32, const F: u128, const C: u32> ImageWithMethods
    for Image<T, S, U, F, C>
{
    type Texel = T::SampleResult;
    type Gathered = T::Vec4;

    #[inline(always)]
    fn fetch_with<I>(&self, coordinate: impl Pixel<I>, params: SampleParams) -> Self::Texel {
        self.fetch_with_lod(coordinate, params.index)
    }

    #[inline(always)]
    fn gather_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        component: u32,
        params: SampleParams,
    ) -> Self::Gathered {
        #[cfg(unpoint)]
        unsafe extern "C" {
            safe fn gathering_from_a_level_other_than_0();
        }
        if params.bias != 0.0 || params.lod.unwrap_or(0.0) != 0.0 || params.gradients.is_some() {
            #[cfg(unpoint)]
            gathering_from_a_level_other_than_0();
        }
        self.gather(sampler, coordinate, component)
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

    #[inline(always)]
    fn sample_depth_reference_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        params: SampleParams,
    ) -> f32 {
        let at = Vec4::from_array(coordinate.to_four());
        let [dx, dy] = match (params.gradients, params.lod) {
            (Some([dx, dy]), _) => [Vec4::from_array(dx), Vec4::from_array(dy)],
            (None, Some(lod)) => return self.sample_depth_reference_by_lod(sampler, at, reference, lod),
            (None, None) if params.bias == 0.0 => return self.sample_depth_reference(sampler, at, reference),
            (None, None) => {
                let scale = unpoint::Float::exp2(params.bias);
                [at.dfdx() * scale, at.dfdy() * scale]
            }
        };
        self.sample_depth_reference_by_gradient(sampler, at, reference, dx, dy)
    }

    #[inline(always)]
    fn sample_with_project_coordinate_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        params: SampleParams,
    ) -> Self::Texel {
        self.sample_with(sampler, Self::project(coordinate).0, params)
    }

    #[inline(always)]
    fn sample_depth_reference_with_project_coordinate_with(
        &self,
        sampler: Sampler,
        coordinate: impl Lanes<f32>,
        reference: f32,
        params: SampleParams,
    ) -> f32 {
        let (place, divisor) = Self::project(coordinate);
        self.sample_depth_reference_with(sampler, place, reference / divisor, params)
    }
}
