use core::ops::{Deref, DerefMut};
use core::ptr::{from_mut, from_ref, slice_from_raw_parts_mut};
use unpoint::entry::Buffer;

/// A buffer that holds a `T`. As a parameter, it is bound as `T` itself is.
// It has no size, so that an array of them, which would be an array of bindings, cannot pass for one buffer.
#[repr(transparent)]
pub struct TypedBuffer<T: Buffer + ?Sized>([T::Element]);

impl<T> Buffer for TypedBuffer<T> {
    type Element = T;
    #[inline(always)]
    unsafe fn whole(start: *mut T) -> *mut Self {
        slice_from_raw_parts_mut(start, 1) as *mut Self
    }
}

impl<T> Buffer for TypedBuffer<[T]> {
    type Element = T;
    const IS_SLICE: bool = true;
    #[inline(always)]
    unsafe fn whole(start: *mut T) -> *mut Self {
        <[T]>::whole(start) as *mut Self
    }
}

impl<T> Deref for TypedBuffer<T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `whole` gave it one element.
        unsafe { &*from_ref(self).cast() }
    }
}

impl<T> DerefMut for TypedBuffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above.
        unsafe { &mut *from_mut(self).cast() }
    }
}

impl<T> Deref for TypedBuffer<[T]> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for TypedBuffer<[T]> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
