//! What the attributes expand to. The compiler reads these records by their layout, in src/front/rust.
#![allow(clippy::missing_safety_doc)]

use core::{cell::UnsafeCell, marker::PhantomData, mem::MaybeUninit};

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
    /// It points to what holds some of a stage's inputs.
    Input,
    Output,
    /// It points to a [`Combined`].
    Combined,
    /// It stands for an array of bindings, which the compiler refuses.
    Bindings,
}

#[repr(u32)]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
}

/// In place of a number that the source does not give.
pub const UNSPECIFIED: u32 = u32::MAX;

#[repr(C)]
pub struct Marks {
    pub name: Span<u8>,
    /// Those that take no number, as `#[derive(Interface)]` spells them, with spaces between.
    pub words: Span<u8>,
    pub location: u32,
    pub blend_source: u32,
}

/// The marks of the fields of `T`. The compiler finds `T` in the debug information, wherever it is nested.
#[repr(C)]
pub struct Fields<T>(Span<Marks>, PhantomData<T>);

// SAFETY: it points only to constants.
unsafe impl<T> Sync for Fields<T> {}

impl<T> Fields<T> {
    pub const fn new(marks: &'static [Marks]) -> Self {
        Self(span(marks), PhantomData)
    }
}

#[repr(C)]
pub struct Parameter {
    pub marks: Marks,
    pub spelling: Span<u8>,
    pub role: Role,
    pub set: u32,
    pub binding: u32,
    pub attachment: u32,
    pub is_slice: bool,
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
    pub stage: Stage,
    pub tests_depth_early: bool,
    /// Inputs and outputs take their locations in order, by rust-gpu's rules.
    pub is_positional: bool,
    /// Empty, or the name of a stage that the compiler refuses. The function then does nothing.
    pub other_stage: Span<u8>,
}

// SAFETY: it points only to constants.
unsafe impl Sync for Kernel {}

/// Finds what a parameter refers to when an alias hides that from the attribute.
#[diagnostic::on_unimplemented(message = "a parameter of type `{Self}` must be a reference")]
pub trait Reference {
    type Target: ?Sized;
}

impl<T: ?Sized> Reference for &T {
    type Target = T;
}

impl<T: ?Sized> Reference for &mut T {
    type Target = T;
}

/// What a reference parameter may point to.
pub trait Buffer {
    type Element;
    const IS_SLICE: bool = false;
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
    const IS_SLICE: bool = true;
    #[inline(always)]
    unsafe fn whole(start: *mut T) -> *mut [T] {
        const { assert!(size_of::<T>() != 0, "a buffer's elements cannot be empty") };
        let length = unpoint_length(start.cast(), size_of::<T>() as u32);
        core::ptr::slice_from_raw_parts_mut(start, length as usize)
    }
}

/// A value that stands for a texture or sampler, as rust-gpu's images do.
#[diagnostic::on_unimplemented(message = "`{Self}` is no image or sampler that Unpoint can bind")]
pub trait Handle {
    type Target: 'static;
    const ROLE: Role = Role::Plain;
    fn of(target: &'static Self::Target) -> Self;
}

impl<T: Handle, const N: usize> Handle for [T; N] {
    type Target = u32;
    const ROLE: Role = Role::Bindings;
    fn of(_: &'static u32) -> Self {
        unreachable!("no entry point with an array of bindings is compiled")
    }
}

/// A texture and a sampler that the host binds as one.
#[repr(C)]
pub struct Combined<T: 'static> {
    pub texture: &'static T,
    pub sampler: &'static crate::texture::Sampler,
}

/// A value that stands for the input of a subpass, at the position of one fragment.
#[diagnostic::on_unimplemented(message = "`{Self}` is no input attachment that Unpoint can bind")]
pub trait Attachment {
    type Target: 'static;
    fn at(target: &'static Self::Target, position: [f32; 4]) -> Self;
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
