use core::marker::PhantomData;
use unpoint::entry::{Handle, Role};

/// An array of bindings. The compiler refuses an entry point that takes one, but not the others of its crate.
pub struct RuntimeArray<T: ?Sized>(PhantomData<T>);

impl<T: Handle> Handle for RuntimeArray<T> {
    type Target = u32;
    const ROLE: Role = Role::Bindings;
    fn of(_: &'static u32) -> Self {
        Self(PhantomData)
    }
}

impl<T: ?Sized> RuntimeArray<T> {
    /// # Safety
    /// The index is in range.
    pub unsafe fn index(&self, _index: usize) -> &T {
        unreachable!("no entry point with an array of bindings is compiled")
    }

    /// # Safety
    /// The index is in range.
    pub unsafe fn index_mut(&mut self, _index: usize) -> &mut T {
        unreachable!("no entry point with an array of bindings is compiled")
    }
}
