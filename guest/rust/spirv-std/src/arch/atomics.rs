//! Atomics on plain numbers. Each update returns the old value.
//!
//! They are relaxed. Where the semantics ask for any ordering, a fence comes before and after.

use crate::memory::Semantics;
use crate::{Float, Integer, Number};
use core::ptr::{from_mut, from_ref};
use core::sync::atomic::{fence, AtomicI32, AtomicU32, Ordering, Ordering::Relaxed};

#[inline]
fn cast<From: Number, To: Number>(value: From) -> To {
    const { assert!(size_of::<From>() == 4 && size_of::<To>() == 4, "an atomic of `arch` must have 32 bits") };
    // SAFETY: all patterns are valid in a `Number`.
    unsafe { core::mem::transmute_copy(&value) }
}

#[inline]
fn ordered<const SEMANTICS: u32, T>(operation: impl FnOnce() -> T) -> T {
    const ORDERINGS: Semantics = Semantics::ACQUIRE
        .union(Semantics::RELEASE)
        .union(Semantics::ACQUIRE_RELEASE)
        .union(Semantics::SEQUENTIALLY_CONST);
    if const { SEMANTICS & ORDERINGS.bits() == 0 } {
        return operation();
    }
    fence(Ordering::AcqRel);
    let result = operation();
    fence(Ordering::AcqRel);
    result
}

macro_rules! updates {
    ($($name:ident<$bound:ident>($atomic:ident::$method:ident);)*) => {$(
        #[doc = concat!("As `", stringify!($atomic), "::", stringify!($method), "`.")]
        /// # Safety
        /// No plain access races with it.
        #[inline]
        pub unsafe fn $name<N: $bound, const SCOPE: u32, const SEMANTICS: u32>(target: &mut N, value: N) -> N {
            let word = $atomic::from_ptr(from_mut(target).cast());
            cast(ordered::<SEMANTICS, _>(|| word.$method(cast(value), Relaxed)))
        }
    )*};
}

updates! {
    atomic_exchange<Number>(AtomicU32::swap);
    atomic_i_add<Integer>(AtomicU32::fetch_add);
    atomic_i_sub<Integer>(AtomicU32::fetch_sub);
    atomic_and<Integer>(AtomicU32::fetch_and);
    atomic_or<Integer>(AtomicU32::fetch_or);
    atomic_xor<Integer>(AtomicU32::fetch_xor);
    atomic_u_min<Integer>(AtomicU32::fetch_min);
    atomic_u_max<Integer>(AtomicU32::fetch_max);
    atomic_s_min<Integer>(AtomicI32::fetch_min);
    atomic_s_max<Integer>(AtomicI32::fetch_max);
}

macro_rules! float_updates {
    ($($name:ident($combine:path);)*) => {$(
        #[doc = concat!("Applies `", stringify!($combine), "` to an `f32`, with compare-and-swap.")]
        /// # Safety
        /// No plain access races with it.
        #[inline]
        pub unsafe fn $name<F: Float, const SCOPE: u32, const SEMANTICS: u32>(target: &mut F, value: F) -> F {
            let word = AtomicU32::from_ptr(from_mut(target).cast());
            let combine = |old| Some($combine(f32::from_bits(old), cast::<F, f32>(value)).to_bits());
            let (Ok(old) | Err(old)) = ordered::<SEMANTICS, _>(|| word.fetch_update(Relaxed, Relaxed, combine));
            cast(old)
        }
    )*};
}

float_updates! {
    atomic_f_add(core::ops::Add::add);
    atomic_f_min(f32::min);
    atomic_f_max(f32::max);
}

/// # Safety
/// No plain access races with it.
#[inline]
pub unsafe fn atomic_i_increment<I: Integer, const SCOPE: u32, const SEMANTICS: u32>(target: &mut I) -> I {
    atomic_i_add::<I, SCOPE, SEMANTICS>(target, cast(1u32))
}

/// # Safety
/// No plain access races with it.
#[inline]
pub unsafe fn atomic_i_decrement<I: Integer, const SCOPE: u32, const SEMANTICS: u32>(target: &mut I) -> I {
    atomic_i_sub::<I, SCOPE, SEMANTICS>(target, cast(1u32))
}

/// # Safety
/// No plain write races with it.
#[inline]
pub unsafe fn atomic_load<N: Number, const SCOPE: u32, const SEMANTICS: u32>(target: &N) -> N {
    let word = AtomicU32::from_ptr(from_ref(target).cast_mut().cast());
    cast(ordered::<SEMANTICS, _>(|| word.load(Relaxed)))
}

/// # Safety
/// No plain access races with it.
#[inline]
pub unsafe fn atomic_store<N: Number, const SCOPE: u32, const SEMANTICS: u32>(target: &mut N, value: N) {
    let word = AtomicU32::from_ptr(from_mut(target).cast());
    ordered::<SEMANTICS, _>(|| word.store(cast(value), Relaxed));
}

/// Stores `value` if the target equals `comparator`.
///
/// # Safety
/// No plain access races with it.
#[inline]
pub unsafe fn atomic_compare_exchange<I: Integer, const SCOPE: u32, const EQUAL: u32, const UNEQUAL: u32>(
    target: &mut I,
    value: I,
    comparator: I,
) -> I {
    let word = AtomicU32::from_ptr(from_mut(target).cast());
    let exchange = || word.compare_exchange(cast(comparator), cast(value), Relaxed, Relaxed);
    let (Ok(old) | Err(old)) = ordered::<EQUAL, _>(exchange);
    cast(old)
}
