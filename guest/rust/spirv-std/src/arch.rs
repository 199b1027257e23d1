//! Barriers, atomics, subgroups, derivatives and unchecked indexing.

mod atomics;
mod fragment;
mod subgroup;
mod vectors;

use crate::memory::{Scope, Semantics};
pub use atomics::*;
use core::sync::atomic::{fence, Ordering};
pub use fragment::*;
pub use subgroup::*;
pub use vectors::*;

/// Waits for the workgroup or the subgroup, the only scopes of execution that are supported.
#[inline]
pub fn control_barrier<const EXECUTION: u32, const MEMORY: u32, const SEMANTICS: u32>() {
    const { assert!(is_group(EXECUTION), "a control barrier must have workgroup or subgroup scope") };
    if const { !is_group(MEMORY) } {
        memory_barrier::<MEMORY, SEMANTICS>();
    }
    if const { EXECUTION == Scope::Subgroup as u32 && MEMORY != Scope::Workgroup as u32 } {
        unpoint::subgroup::barrier();
    } else {
        unpoint::barrier();
    }
}

const fn is_group(scope: u32) -> bool {
    scope == Scope::Workgroup as u32 || scope == Scope::Subgroup as u32
}

/// Orders this invocation's accesses.
#[inline]
pub fn memory_barrier<const MEMORY: u32, const SEMANTICS: u32>() {
    if const { SEMANTICS != 0 } {
        fence(Ordering::AcqRel);
    }
}

macro_rules! barriers {
    ($($fence:ident, $barrier:ident: $scope:ident;)*) => {$(
        /// Orders this invocation's accesses.
        #[inline]
        pub fn $fence() {
            fence(Ordering::AcqRel);
        }

        /// Orders this invocation's accesses, and waits for the workgroup.
        #[inline]
        pub fn $barrier() {
            control_barrier::<{ Scope::Workgroup as u32 }, { Scope::$scope as u32 }, { Semantics::ACQUIRE_RELEASE.bits() }>();
        }
    )*};
}

barriers! {
    workgroup_memory_barrier, workgroup_memory_barrier_with_group_sync: Workgroup;
    device_memory_barrier, device_memory_barrier_with_group_sync: Device;
    all_memory_barrier, all_memory_barrier_with_group_sync: Device;
}

macro_rules! extremes {
    ($($name:ident: $method:ident),*) => {$(
        #[doc = concat!("As `Ord::", stringify!($method), "`.")]
        #[inline]
        pub fn $name<T: Ord>(a: T, b: T) -> T {
            a.$method(b)
        }
    )*};
}

extremes!(signed_min: min, signed_max: max, unsigned_min: min, unsigned_max: max);

/// Indexing with no bounds check.
pub trait IndexUnchecked<T> {
    /// # Safety
    /// The index is in range.
    unsafe fn index_unchecked(&self, index: usize) -> &T;
    /// # Safety
    /// The index is in range.
    unsafe fn index_unchecked_mut(&mut self, index: usize) -> &mut T;
}

impl<T> IndexUnchecked<T> for [T] {
    #[inline]
    unsafe fn index_unchecked(&self, index: usize) -> &T {
        self.get_unchecked(index)
    }

    #[inline]
    unsafe fn index_unchecked_mut(&mut self, index: usize) -> &mut T {
        self.get_unchecked_mut(index)
    }
}

impl<T, const N: usize> IndexUnchecked<T> for [T; N] {
    #[inline]
    unsafe fn index_unchecked(&self, index: usize) -> &T {
        self.get_unchecked(index)
    }

    #[inline]
    unsafe fn index_unchecked_mut(&mut self, index: usize) -> &mut T {
        self.get_unchecked_mut(index)
    }
}
