//! Operations among the invocations of a subgroup, its lanes.
//!
//! Only the active lanes take part: those that reach the call together. What is read from any other is unspecified.
//!
//! ```
//! use std::sync::atomic::{AtomicU32, Ordering};
//! use unpoint::prelude::*;
//!
//! #[kernel]
//! pub fn sum(total: &AtomicU32, values: &[u32]) {
//!     let part = subgroup::reduce(subgroup::Add, values[global_id().x as usize]);
//!     if subgroup::elect() {
//!         total.fetch_add(part, Ordering::Relaxed);
//!     }
//! }
//!
//! let total = AtomicU32::new(0);
//! unpoint::cpu::dispatch_threads(1, 64, || sum(&total, &[2; 64]));
//! assert_eq!(total.into_inner(), 128);
//! ```

#[cfg(not(unpoint))]
use crate::cpu::lanes as backend;
#[cfg(unpoint)]
use crate::device::lanes as backend;

/// Which lanes a lane's result combines.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum Span {
    /// All of them.
    Reduce,
    /// Those up to itself.
    Inclusive,
    /// Those below it.
    Exclusive,
}

/// A number or `bool`, which lanes can pass each other.
pub trait Value: Copy {
    #[doc(hidden)]
    fn first(self) -> Self;
    #[doc(hidden)]
    fn shuffle(self, lane: u32, cluster: u32) -> Self;
}

/// A way to combine values of type `T`.
pub trait Operation<T> {
    #[doc(hidden)]
    fn combine(value: T, span: Span, cluster: u32) -> T;
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;
    )*};
}

operations! {
    /// The sum. Integers wrap, and floats are added in any order.
    Add;
    /// The product.
    Mul;
    /// The least value; unspecified if one is NaN.
    Min;
    /// The greatest value; unspecified if one is NaN.
    Max;
    /// `&`, on integers and `bool`.
    And;
    /// `|`, on integers and `bool`.
    Or;
    /// `^`, on integers and `bool`.
    Xor;
}

macro_rules! integers {
    ($($T:ident: $carrier:ident),*) => {$(
        backend::value!($T, $carrier);
        backend::operation!($T, $carrier, Add, add, 0, $T::wrapping_add);
        backend::operation!($T, $carrier, Mul, mul, 1, $T::wrapping_mul);
        backend::operation!($T, $carrier, Min, min, $T::MAX, $T::min);
        backend::operation!($T, $carrier, Max, max, $T::MIN, $T::max);
        backend::operation!($T, $carrier, And, bitwise_and, !0, core::ops::BitAnd::bitand);
        backend::operation!($T, $carrier, Or, bitwise_or, 0, core::ops::BitOr::bitor);
        backend::operation!($T, $carrier, Xor, bitwise_xor, 0, core::ops::BitXor::bitxor);
    )*};
}

macro_rules! floats {
    ($($T:ident),*) => {$(
        backend::value!($T, $T);
        backend::operation!($T, $T, Add, add, 0.0, core::ops::Add::add);
        backend::operation!($T, $T, Mul, mul, 1.0, core::ops::Mul::mul);
        backend::operation!($T, $T, Min, min, $T::INFINITY, $T::min);
        backend::operation!($T, $T, Max, max, $T::NEG_INFINITY, $T::max);
    )*};
}

integers!(i8: i8, i16: i16, i32: i32, i64: i64, isize: i64, u8: u8, u16: u16, u32: u32, u64: u64, usize: u64);
floats!(f32, f64);

impl Value for bool {
    #[inline(always)]
    #[cfg_attr(not(unpoint), track_caller)]
    fn first(self) -> Self {
        u32::from(self).first() != 0
    }

    #[inline(always)]
    #[cfg_attr(not(unpoint), track_caller)]
    fn shuffle(self, lane: u32, cluster: u32) -> Self {
        u32::from(self).shuffle(lane, cluster) != 0
    }
}

macro_rules! logic {
    ($($operation:ident),*) => {$(
        impl Operation<bool> for $operation {
            #[inline(always)]
            #[cfg_attr(not(unpoint), track_caller)]
            fn combine(value: bool, span: Span, cluster: u32) -> bool {
                Self::combine(u32::from(value), span, cluster) != 0
            }
        }
    )*};
}

logic!(And, Or, Xor);

/// On the device, a span and a cluster must reach the symbols as constants. On the CPU, lanes meet by the call's place.
macro_rules! functions {
    ($($function:item)*) => {$(
        #[inline(always)]
        #[cfg_attr(not(unpoint), track_caller)]
        $function
    )*};
}

functions! {
    /// The lanes in a full subgroup.
    pub fn size() -> u32 {
        backend::size()
    }

    /// This invocation's place in its subgroup.
    pub fn lane() -> u32 {
        backend::lane()
    }

    /// This subgroup's place in its workgroup.
    pub fn id() -> u32 {
        backend::id()
    }

    /// The subgroups in a workgroup.
    pub fn count() -> u32 {
        backend::count()
    }

    /// True in the lowest active lane alone.
    pub fn elect() -> bool {
        backend::elect() != 0
    }

    /// Whether the condition holds in every active lane.
    pub fn all(condition: bool) -> bool {
        backend::all(condition.into()) != 0
    }

    /// Whether the condition holds in some active lane.
    pub fn any(condition: bool) -> bool {
        backend::any(condition.into()) != 0
    }

    /// Bit `n % 32` of word `n / 32` is set if lane `n` is active and its condition holds.
    pub fn ballot(condition: bool) -> [u32; 4] {
        let mut words = [0; 4];
        backend::ballot(condition.into(), &mut words);
        words
    }

    /// Waits for the active lanes, whose writes to workgroup memory and buffers are then visible.
    pub fn barrier() {
        backend::barrier();
    }

    /// The value of the lowest active lane.
    pub fn first<T: Value>(value: T) -> T {
        value.first()
    }

    /// The value of `lane`, which may differ from lane to lane.
    pub fn shuffle<T: Value>(value: T, lane: u32) -> T {
        value.shuffle(lane, 0)
    }

    /// As [`shuffle`], within each run of `cluster` lanes: a power of two, the same in all of them.
    pub fn shuffle_in_cluster<T: Value>(value: T, lane: u32, cluster: u32) -> T {
        value.shuffle(lane, cluster)
    }

    /// The value of the lane whose number differs from this one's in the bits of `mask`.
    pub fn shuffle_xor<T: Value>(value: T, mask: u32) -> T {
        shuffle(value, lane() ^ mask)
    }

    /// The value of the lane `delta` below this one. A lane that has none there keeps its own.
    pub fn shuffle_up<T: Value>(value: T, delta: u32) -> T {
        shuffle(value, if delta <= lane() { lane() - delta } else { lane() })
    }

    /// The value of the lane `delta` above this one. A lane that has none there keeps its own.
    pub fn shuffle_down<T: Value>(value: T, delta: u32) -> T {
        shuffle(value, if delta < size() - lane() { lane() + delta } else { lane() })
    }

    /// Combines the values of all active lanes.
    pub fn reduce<T, O: Operation<T>>(operation: O, value: T) -> T {
        combine(operation, value, Span::Reduce, 0)
    }

    /// Combines the values of the active lanes up to this one.
    pub fn inclusive<T, O: Operation<T>>(operation: O, value: T) -> T {
        combine(operation, value, Span::Inclusive, 0)
    }

    /// Combines the values of the active lanes below this one. The lowest gets the operation's identity.
    pub fn exclusive<T, O: Operation<T>>(operation: O, value: T) -> T {
        combine(operation, value, Span::Exclusive, 0)
    }

    /// Combines within each run of `cluster` lanes: a power of two, or 0 for the whole subgroup. All lanes pass the
    /// same `span` and `cluster`.
    pub fn combine<T, O: Operation<T>>(_operation: O, value: T, span: Span, cluster: u32) -> T {
        O::combine(value, span, cluster)
    }
}
