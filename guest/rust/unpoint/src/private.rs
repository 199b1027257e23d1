/// A static of which each invocation has its own copy. [`private!`](crate::private) declares one.
pub struct Private<T: 'static> {
    #[cfg(unpoint)]
    value: T,
    #[cfg(not(unpoint))]
    make: fn() -> T,
}

// SAFETY: no two invocations see the same `T`.
unsafe impl<T> Sync for Private<T> {}

impl<T> Private<T> {
    /// # Safety
    /// The result goes into a static in the section `.invocation`.
    #[cfg(unpoint)]
    #[doc(hidden)]
    pub const unsafe fn new(value: T) -> Self {
        Self { value }
    }

    #[cfg(not(unpoint))]
    #[doc(hidden)]
    pub const fn new(make: fn() -> T) -> Self {
        Self { make }
    }

    /// Lends this invocation's copy.
    #[inline]
    pub fn with<R>(&'static self, borrower: impl FnOnce(&T) -> R) -> R {
        #[cfg(unpoint)]
        return borrower(&self.value);
        #[cfg(not(unpoint))]
        borrower(&crate::backend::private(core::ptr::from_ref(self).addr(), self.make))
    }
}

/// Declares statics of which each invocation has its own copy, on the CPU too. Their initializers are constants.
///
/// ```
/// use core::cell::Cell;
///
/// unpoint::private! { static CALLS: Cell<u32> = Cell::new(0); }
///
/// unpoint::cpu::dispatch(1, 4, || assert_eq!(CALLS.with(|calls| calls.replace(1)), 0));
/// ```
#[macro_export]
macro_rules! private {
    ($($(#[$attribute:meta])* $visibility:vis static $name:ident: $T:ty = $value:expr;)*) => {$(
        $crate::one_private! { $(#[$attribute])* $visibility static $name: $T = $value }
    )*};
}

#[cfg(unpoint)]
#[doc(hidden)]
#[macro_export]
macro_rules! one_private {
    ($(#[$attribute:meta])* $visibility:vis static $name:ident: $T:ty = $value:expr) => {
        $(#[$attribute])*
        #[link_section = ".invocation"]
        $visibility static $name: $crate::Private<$T> = {
            let value = $value;
            unsafe { $crate::Private::new(value) }
        };
    };
}

#[cfg(not(unpoint))]
#[doc(hidden)]
#[macro_export]
macro_rules! one_private {
    ($(#[$attribute:meta])* $visibility:vis static $name:ident: $T:ty = $value:expr) => {
        $(#[$attribute])*
        $visibility static $name: $crate::Private<$T> = $crate::Private::new(|| const { $value });
    };
}
