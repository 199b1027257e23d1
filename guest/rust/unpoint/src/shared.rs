use core::cell::UnsafeCell;

/// A value that several invocations read and write, with barriers between them.
///
/// The GPU also accepts `&mut` for such memory. On the CPU, where the invocations are threads, only this and atomics
/// are sound.
#[derive(Default)]
#[repr(transparent)]
pub struct Shared<T>(UnsafeCell<T>);

// SAFETY: every access through `&Shared` is unsafe, and its caller rules out a race.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T: Copy> Shared<T> {
    /// Wraps a value.
    #[inline]
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// Lends a slice to all the invocations of a dispatch.
    #[inline]
    pub fn from_mut_slice(values: &mut [T]) -> &[Self] {
        // SAFETY: `Self` has the layout of `T`, and the borrow is exclusive.
        unsafe { &*(core::ptr::from_mut(values) as *const [Self]) }
    }

    /// # Safety
    /// A barrier separates this from any other invocation's write.
    #[inline]
    pub unsafe fn get(&self) -> T {
        *self.0.get()
    }

    /// # Safety
    /// A barrier separates this from any other invocation's read or write.
    #[inline]
    pub unsafe fn set(&self, value: T) {
        *self.0.get() = value;
    }
}
