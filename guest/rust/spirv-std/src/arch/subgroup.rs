//! Subgroup operations, on scalars and on glam's vectors. See `unpoint::subgroup` for what they do.

use crate::composite::each_scalar;
use crate::glam::UVec4;
use crate::{ScalarComposite, ScalarOrVector, ScalarOrVectorTransform};
use unpoint::entry::lanes;
use unpoint::subgroup::{self, Add, And, Max, Min, Mul, Operation, Or, Span, Xor};

/// A bit for each lane.
pub type SubgroupMask = UVec4;

// A subgroup's barrier also serves for its fences, which WGSL and MSL lack.
pub use subgroup::{
    all as subgroup_all, any as subgroup_any, barrier as subgroup_barrier, barrier as subgroup_memory_barrier,
    barrier as subgroup_memory_barrier_buffer, barrier as subgroup_memory_barrier_image,
    barrier as subgroup_memory_barrier_shared, elect as subgroup_elect,
};

/// Whether all active lanes have the same value.
#[inline]
pub fn subgroup_all_equal<T: ScalarComposite>(value: T) -> bool {
    let mut is_like_first = IsLikeFirst(true);
    value.transform(&mut is_like_first);
    subgroup::all(is_like_first.0)
}

struct IsLikeFirst(bool);

impl ScalarOrVectorTransform for IsLikeFirst {
    #[inline(always)]
    fn transform<T: ScalarOrVector>(&mut self, value: T) -> T {
        value.map_scalars(|part| {
            self.0 &= subgroup::first(part) == part;
            part
        })
    }
}

/// The value of the lowest active lane.
#[inline]
pub fn subgroup_broadcast_first<T: ScalarComposite>(value: T) -> T {
    each_scalar!(value, |part| subgroup::first(part))
}

/// The value of lane `id`.
///
/// # Safety
/// Nothing is required.
#[inline]
pub unsafe fn subgroup_broadcast<T: ScalarComposite>(value: T, id: u32) -> T {
    subgroup_shuffle(value, id)
}

/// The value of lane `ID`.
///
/// # Safety
/// Nothing is required.
#[inline]
pub unsafe fn subgroup_broadcast_const<T: ScalarComposite, const ID: u32>(value: T) -> T {
    subgroup_shuffle(value, ID)
}

macro_rules! shuffles {
    ($($name:ident: $scalar:ident),*) => {$(
        #[doc = concat!("As `unpoint::subgroup::", stringify!($scalar), "`.")]
        #[inline]
        pub fn $name<T: ScalarComposite>(value: T, lanes: u32) -> T {
            each_scalar!(value, use lanes, |part| subgroup::$scalar(part, lanes))
        }
    )*};
}

shuffles! {
    subgroup_shuffle: shuffle,
    subgroup_shuffle_xor: shuffle_xor,
    subgroup_shuffle_up: shuffle_up,
    subgroup_shuffle_down: shuffle_down
}

/// The value of lane `index` among the four around this one.
#[inline]
pub fn subgroup_quad_broadcast<T: ScalarComposite>(value: T, index: u32) -> T {
    each_scalar!(value, use index, |part| subgroup::shuffle_in_cluster(part, index, 4))
}

/// Where the other lane lies, in a square of four.
#[allow(missing_docs)]
pub enum QuadDirection {
    Horizontal,
    Vertical,
    Diagonal,
}

/// The value of the lane in this [`QuadDirection`].
#[inline]
pub fn subgroup_quad_swap<const DIRECTION: u32, T: ScalarComposite>(value: T) -> T {
    subgroup_quad_broadcast(value, subgroup::lane() ^ (DIRECTION + 1))
}

/// The active lanes in which `predicate` holds.
#[inline]
pub fn subgroup_ballot(predicate: bool) -> SubgroupMask {
    subgroup::ballot(predicate).into()
}

/// Whether this lane's bit is set.
///
/// # Safety
/// Nothing is required.
#[inline]
pub unsafe fn subgroup_inverse_ballot(value: SubgroupMask) -> bool {
    subgroup_ballot_bit_extract(value, subgroup::lane())
}

/// Whether the bit of lane `index` is set.
#[inline]
pub fn subgroup_ballot_bit_extract(value: SubgroupMask, index: u32) -> bool {
    value & lanes::<UVec4>(index, index + 1) != UVec4::ZERO
}

#[inline]
fn bits_below(value: SubgroupMask, end: u32) -> u128 {
    let [a, b, c, d] = (value & lanes::<UVec4>(0, end)).to_array();
    u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64 | u128::from(d) << 96
}

macro_rules! ballot_numbers {
    ($($(#[$doc:meta])* $name:ident: $end:expr, $method:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(value: SubgroupMask) -> u32 {
            $method(bits_below(value, $end))
        }
    )*};
}

ballot_numbers! {
    /// How many lanes have their bit set.
    subgroup_ballot_bit_count: subgroup::size(), u128::count_ones;
    /// How many lanes up to this one have their bit set.
    subgroup_ballot_inclusive_bit_count: subgroup::lane() + 1, u128::count_ones;
    /// How many lanes below this one have their bit set.
    subgroup_ballot_exclusive_bit_count: subgroup::lane(), u128::count_ones;
    /// The lowest lane that has its bit set.
    subgroup_ballot_find_lsb: subgroup::size(), u128::trailing_zeros;
    /// The highest lane that has its bit set.
    subgroup_ballot_find_msb: subgroup::size(), |bits: u128| 127u32.wrapping_sub(bits.leading_zeros());
}

macro_rules! span {
    ($operation:ident, $name:ident, $span:ident) => {
        #[doc = concat!("`", stringify!($operation), "` over `Span::", stringify!($span), "`.")]
        #[inline]
        pub fn $name<T: ScalarOrVector>(value: T) -> T
        where
            $operation: Operation<T::Scalar>,
        {
            value.map_scalars(|part| subgroup::combine($operation, part, Span::$span, 0))
        }
    };
}

macro_rules! arithmetic {
    ($($operation:ident: $reduce:ident, $inclusive:ident, $exclusive:ident, $clustered:ident;)*) => {$(
        span!($operation, $reduce, Reduce);
        span!($operation, $inclusive, Inclusive);
        span!($operation, $exclusive, Exclusive);

        #[doc = concat!("`", stringify!($operation), "` over each run of `CLUSTER_SIZE` lanes.")]
        ///
        /// # Safety
        /// Nothing is required.
        #[inline]
        pub unsafe fn $clustered<const CLUSTER_SIZE: u32, T: ScalarOrVector>(value: T) -> T
        where
            $operation: Operation<T::Scalar>,
        {
            const { assert!(CLUSTER_SIZE.is_power_of_two(), "a cluster's size must be a power of two") };
            value.map_scalars(|part| subgroup::combine($operation, part, Span::Reduce, CLUSTER_SIZE))
        }
    )*};
}

arithmetic! {
    Add: subgroup_i_add, subgroup_inclusive_i_add, subgroup_exclusive_i_add, subgroup_clustered_i_add;
    Add: subgroup_f_add, subgroup_inclusive_f_add, subgroup_exclusive_f_add, subgroup_clustered_f_add;
    Mul: subgroup_i_mul, subgroup_inclusive_i_mul, subgroup_exclusive_i_mul, subgroup_clustered_i_mul;
    Mul: subgroup_f_mul, subgroup_inclusive_f_mul, subgroup_exclusive_f_mul, subgroup_clustered_f_mul;
    Min: subgroup_s_min, subgroup_inclusive_s_min, subgroup_exclusive_s_min, subgroup_clustered_s_min;
    Min: subgroup_u_min, subgroup_inclusive_u_min, subgroup_exclusive_u_min, subgroup_clustered_u_min;
    Min: subgroup_f_min, subgroup_inclusive_f_min, subgroup_exclusive_f_min, subgroup_clustered_f_min;
    Max: subgroup_s_max, subgroup_inclusive_s_max, subgroup_exclusive_s_max, subgroup_clustered_s_max;
    Max: subgroup_u_max, subgroup_inclusive_u_max, subgroup_exclusive_u_max, subgroup_clustered_u_max;
    Max: subgroup_f_max, subgroup_inclusive_f_max, subgroup_exclusive_f_max, subgroup_clustered_f_max;
    And: subgroup_and, subgroup_inclusive_and, subgroup_exclusive_and, subgroup_clustered_and;
    And: subgroup_logical_and, subgroup_inclusive_logical_and, subgroup_exclusive_logical_and, subgroup_clustered_logical_and;
    Or: subgroup_or, subgroup_inclusive_or, subgroup_exclusive_or, subgroup_clustered_or;
    Or: subgroup_logical_or, subgroup_inclusive_logical_or, subgroup_exclusive_logical_or, subgroup_clustered_logical_or;
    Xor: subgroup_xor, subgroup_inclusive_xor, subgroup_exclusive_xor, subgroup_clustered_xor;
    Xor: subgroup_logical_xor, subgroup_inclusive_logical_xor, subgroup_exclusive_logical_xor, subgroup_clustered_logical_xor;
}
