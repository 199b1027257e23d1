//! The last argument of the methods of [`ImageWithMethods`](super::ImageWithMethods).

use super::Lanes;
use num_traits::AsPrimitive;

#[derive(Clone, Copy, Default)]
pub struct SampleParams {
    pub(super) bias: f32,
    pub(super) lod: Option<f32>,
    pub(super) gradients: Option<[[f32; 4]; 2]>,
    /// What a fetch takes: a level, or a sample.
    pub(super) index: u32,
}

macro_rules! parameters {
    ($($name:ident($($parameter:ident: $type:ty),*) { $($field:ident: $value:expr),* })*) => {$(
        impl SampleParams {
            #[inline(always)]
            pub fn $name(self, $($parameter: $type),*) -> Self {
                Self { $($field: $value,)* ..self }
            }
        }

        #[inline(always)]
        pub fn $name($($parameter: $type),*) -> SampleParams {
            SampleParams::default().$name($($parameter),*)
        }
    )*};
}

parameters! {
    bias(added: f32) { bias: added }
    lod(level: impl AsPrimitive<f32> + AsPrimitive<u32>) { lod: Some(level.as_()), index: level.as_() }
    grad(dx: impl Lanes<f32>, dy: impl Lanes<f32>) { gradients: Some([dx.to_four(), dy.to_four()]) }
    sample_index(sample: impl AsPrimitive<u32>) { index: sample.as_() }
}
