//! Sampling an [`Image`] for its texels.

use super::{Image, Lanes, SampleType, Sampler};
use crate::arch::Derivative;
use crate::glam::{Vec2, Vec4};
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

    /// The level that [`sample`](Self::sample) reads, then the one that it wants, before any limit.
    #[inline(always)]
    pub fn query_lod(&self, sampler: Sampler, coordinate: impl Lanes<f32>) -> Vec2 {
        let at = Vec4::from_array(coordinate.to_four());
        self.0.levels_for_gradient(sampler.0, at.dfdx().to_array(), at.dfdy().to_array()).into()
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

    /// The image's own coordinates divided by the one after them, and that divisor.
    #[inline(always)]
    pub(super) fn project(coordinate: impl Lanes<f32>) -> (Vec4, f32) {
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
