//! Operations on the parts of any vector.

use crate::{Scalar, Vector};

/// Whether some part is true.
#[inline]
pub fn any<V: Vector<bool, N>, const N: usize>(vector: V) -> bool {
    vector.into_scalars().contains(&true)
}

/// Whether every part is true.
#[inline]
pub fn all<V: Vector<bool, N>, const N: usize>(vector: V) -> bool {
    !vector.into_scalars().contains(&false)
}

/// One part.
///
/// # Safety
/// The index is in range.
#[inline]
pub unsafe fn vector_extract_dynamic<T: Scalar, const N: usize>(vector: impl Vector<T, N>, index: usize) -> T {
    *vector.into_scalars().get_unchecked(index)
}

/// The vector with one part replaced.
///
/// # Safety
/// The index is in range.
#[inline]
pub unsafe fn vector_insert_dynamic<T: Scalar, V: Vector<T, N>, const N: usize>(
    vector: V,
    index: usize,
    element: T,
) -> V {
    let mut scalars = vector.into_scalars();
    *scalars.get_unchecked_mut(index) = element;
    V::from_scalars(scalars)
}
