//! Values that are made of scalars and vectors, which lanes can pass each other part by part.

use crate::{Scalar, ScalarOrVector, Vector};

/// A scalar, a vector, an array of composites, or a type that derives this.
pub trait ScalarComposite: Copy + Send + Sync + 'static {
    /// Passes each scalar or vector through `f`.
    fn transform<F: ScalarOrVectorTransform>(self, f: &mut F) -> Self;
}

/// A function that is generic over the parts of a [`ScalarComposite`].
pub trait ScalarOrVectorTransform {
    /// For any part that the other two do not take.
    fn transform<T: ScalarOrVector>(&mut self, value: T) -> T;

    /// For a scalar outside of any vector.
    #[inline(always)]
    fn transform_scalar<T: Scalar>(&mut self, value: T) -> T {
        self.transform(value)
    }

    /// For a vector.
    #[inline(always)]
    fn transform_vector<V: Vector<S, N>, S: Scalar, const N: usize>(&mut self, value: V) -> V {
        self.transform(value)
    }
}

impl<T: ScalarComposite, const N: usize> ScalarComposite for [T; N] {
    #[inline(always)]
    fn transform<F: ScalarOrVectorTransform>(self, f: &mut F) -> Self {
        self.map(|element| element.transform(f))
    }
}

/// Gives `$value` with `$change` applied to each scalar. A closure cannot be generic, so it may capture only `$word`.
macro_rules! each_scalar {
    ($value:expr, $(use $word:ident,)? |$part:ident| $change:expr) => {{
        struct Each {
            $($word: u32)?
        }
        impl $crate::ScalarOrVectorTransform for Each {
            #[inline(always)]
            fn transform<V: $crate::ScalarOrVector>(&mut self, value: V) -> V {
                $(let $word = self.$word;)?
                value.map_scalars(|$part| $change)
            }
        }
        $value.transform(&mut Each { $($word)? })
    }};
}

pub(crate) use each_scalar;
