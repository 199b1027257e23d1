//! What the attributes expand to. The compiler reads these records by their layout, in src/front/rust/signatures.cpp.
#![allow(clippy::missing_safety_doc)]

use core::{cell::UnsafeCell, mem::MaybeUninit};

/// Keeps its items only when Unpoint compiles them, so that no user's crate has to declare the `cfg`.
#[cfg(unpoint)]
#[doc(hidden)]
#[macro_export]
macro_rules! __on_device {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(unpoint))]
#[doc(hidden)]
#[macro_export]
macro_rules! __on_device {
    ($($item:tt)*) => {};
}

pub use __on_device as on_device;

#[repr(C)]
pub struct Span<T>(*const T, usize);

pub const fn span<T>(items: &'static [T]) -> Span<T> {
    Span(items.as_ptr(), items.len())
}

#[repr(u32)]
pub enum Role {
    /// As its type says: a pointer is a storage buffer, and all else a value.
    Plain,
    Uniform,
    PushConstant,
}

/// In place of a binding's number: the compiler chooses.
pub const ANY_BINDING: u32 = u32::MAX;

#[repr(C)]
pub struct Parameter {
    pub name: Span<u8>,
    pub spelling: Span<u8>,
    pub role: Role,
    pub set: u32,
    pub binding: u32,
}

#[repr(C)]
pub struct Kernel {
    pub function: *const (),
    pub name: Span<u8>,
    pub module: Span<u8>,
    pub parameters: Span<Parameter>,
    pub has_size: u32,
    pub size: [u32; 3],
    /// 0 if any will do.
    pub subgroup_size: u32,
}

// SAFETY: it points only to constants.
unsafe impl Sync for Kernel {}

/// What a reference parameter may point to.
pub trait Buffer {
    type Element;
    unsafe fn whole(start: *mut Self::Element) -> *mut Self;
}

impl<T> Buffer for T {
    type Element = T;
    #[inline(always)]
    unsafe fn whole(start: *mut T) -> *mut T {
        start
    }
}

impl<T> Buffer for [T] {
    type Element = T;
    #[inline(always)]
    unsafe fn whole(start: *mut T) -> *mut [T] {
        const { assert!(size_of::<T>() != 0, "a buffer's elements cannot be empty") };
        let length = unpoint_length(start.cast(), size_of::<T>() as u32);
        core::ptr::slice_from_raw_parts_mut(start, length as usize)
    }
}

/// A value that stands for a texture or sampler, as rust-gpu's images do.
#[diagnostic::on_unimplemented(message = "`{Self}` is no image or sampler that a compute shader can take")]
pub trait Handle {
    type Target: 'static;
    fn of(target: &'static Self::Target) -> Self;
}

#[repr(transparent)]
pub struct Workgroup<T>(UnsafeCell<MaybeUninit<T>>);

// SAFETY: it only gives out a raw pointer.
unsafe impl<T> Sync for Workgroup<T> {}

impl<T> Workgroup<T> {
    pub const fn uninit() -> Self {
        Self(UnsafeCell::new(MaybeUninit::uninit()))
    }

    #[inline(always)]
    pub const fn address(&self) -> *mut T {
        self.0.get().cast()
    }
}

extern "C" {
    fn unpoint_length(start: *const u8, element_size: u32) -> u32;
    /// The value that `--constant` gives this id, else the default.
    pub fn unpoint_constant(id: u32, default: u32) -> u32;
}

#[inline(always)]
pub fn vector<T: From<[u32; 3]>>(value: crate::Dim3) -> T {
    T::from(value.into())
}

/// A ballot of the lanes from `start` to just before `end`.
#[inline(always)]
pub fn lanes<T: From<[u32; 4]>>(start: u32, end: u32) -> T {
    let below =
        |end: u32, word: u32| u32::MAX.checked_shl(end.saturating_sub(32 * word)).map_or(u32::MAX, |rest| !rest);
    let word = |word| below(end, word) & !below(start, word);
    T::from([word(0), word(1), word(2), word(3)])
}

pub use crate::{global_id, group_count, group_id, group_size, local_id, local_index, subgroup};
