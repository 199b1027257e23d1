//! Values of any type, at any word of a buffer.

use core::mem::{ManuallyDrop, MaybeUninit};

/// A view of words, which are addressed in bytes. A value lies there as it does in memory.
#[repr(transparent)]
pub struct ByteAddressableBuffer<T> {
    /// A shared or mutable slice of `u32`.
    pub data: T,
}

#[inline]
#[track_caller]
fn check<T>(words: &[u32], byte_index: u32) {
    assert!(byte_index.is_multiple_of(4), "byte {byte_index} is not the start of a word");
    let (size, length) = (size_of::<T>(), size_of_val(words));
    assert!(byte_index as usize + size <= length, "{size} bytes at {byte_index} do not fit in a buffer of {length}");
}

/// The compiler replaces each call with one that skips the padding, where a buffer may hold something else.
#[inline(never)]
unsafe fn copy_fields<T>(from: *const T, to: *mut T) {
    to.cast::<u8>().copy_from_nonoverlapping(from.cast(), size_of::<T>());
}

impl<'a> ByteAddressableBuffer<&'a [u32]> {
    /// One that can only load.
    #[inline]
    pub fn from_slice(data: &'a [u32]) -> Self {
        Self { data }
    }
}

impl<'a> ByteAddressableBuffer<&'a mut [u32]> {
    /// One that can also store.
    #[inline]
    pub fn from_mut_slice(data: &'a mut [u32]) -> Self {
        Self { data }
    }

    /// The older name of [`from_mut_slice`](Self::from_mut_slice).
    #[inline]
    pub fn new(data: &'a mut [u32]) -> Self {
        Self { data }
    }

    /// The same words, only to load from.
    #[inline]
    pub fn as_ref(&self) -> ByteAddressableBuffer<&[u32]> {
        ByteAddressableBuffer { data: self.data }
    }

    /// Panics unless the value starts at a word, and fits.
    ///
    /// # Safety
    /// On the CPU, nothing may read the value's padding afterwards.
    #[inline]
    #[track_caller]
    pub unsafe fn store<T>(&mut self, byte_index: u32, value: T) {
        check::<T>(self.data, byte_index);
        self.store_unchecked(byte_index, value);
    }

    /// # Safety
    /// As for [`store`](Self::store), which must not panic.
    #[inline]
    pub unsafe fn store_unchecked<T>(&mut self, byte_index: u32, value: T) {
        copy_fields::<T>(&*ManuallyDrop::new(value), self.data.as_mut_ptr().add(byte_index as usize / 4).cast());
    }
}

impl<Words: AsRef<[u32]>> ByteAddressableBuffer<Words> {
    /// Panics unless the value starts at a word, and fits.
    ///
    /// # Safety
    /// The bytes there are a valid `T`.
    #[inline]
    #[track_caller]
    pub unsafe fn load<T>(&self, byte_index: u32) -> T {
        check::<T>(self.data.as_ref(), byte_index);
        self.load_unchecked(byte_index)
    }

    /// # Safety
    /// As for [`load`](Self::load), which must not panic.
    #[inline]
    pub unsafe fn load_unchecked<T>(&self, byte_index: u32) -> T {
        let mut value = MaybeUninit::uninit();
        copy_fields::<T>(self.data.as_ref().as_ptr().add(byte_index as usize / 4).cast(), value.as_mut_ptr());
        value.assume_init()
    }
}
