//! What `slices.rs` needs on the device, and in the reference on the CPU, where its numbers are doubles.

#[cfg(unpoint)]
mod side {
    pub use unpoint::prelude::*;
    pub type Real = f32;

    pub fn id() -> usize {
        global_id().x as usize
    }
}

#[cfg(not(unpoint))]
mod side {
    pub type Real = f64;

    unsafe extern "C" {
        safe fn unpoint_global_id(dim: u32) -> u32;
        safe fn unpoint_length(pointer: usize, element_size: u32) -> u32;
        safe fn unpoint_stop_gradient_f64(x: f64) -> f64;
        safe fn unpoint_add_slope_f64(value: f64, input: f64, slope: f64) -> f64;
    }

    pub fn id() -> usize {
        unpoint_global_id(0) as usize
    }

    pub trait Differentiable {
        fn stop_gradient(self) -> f64;
        fn with_derivative(self, function: fn(f64) -> f64, slope: fn(f64) -> f64) -> f64;
    }

    impl Differentiable for f64 {
        fn stop_gradient(self) -> f64 {
            unpoint_stop_gradient_f64(self)
        }

        fn with_derivative(self, function: fn(f64) -> f64, slope: fn(f64) -> f64) -> f64 {
            unpoint_add_slope_f64(function(self).stop_gradient(), self, slope(self))
        }
    }

    /// A kernel's parameter, from the address or the integer that the host passes.
    pub trait Parameter {
        unsafe fn from_word(word: usize) -> Self;
    }

    impl Parameter for u32 {
        unsafe fn from_word(word: usize) -> Self {
            word as u32
        }
    }

    impl<T> Parameter for &mut [T] {
        unsafe fn from_word(word: usize) -> Self {
            core::slice::from_raw_parts_mut(word as *mut T, unpoint_length(word, size_of::<T>() as u32) as usize)
        }
    }

    impl<T> Parameter for &[T] {
        unsafe fn from_word(word: usize) -> Self {
            <&mut [T]>::from_word(word)
        }
    }
}

pub use side::*;

/// Defines kernels, and on the CPU a C function `NAME_on_cpu` for each.
macro_rules! kernels {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $body:block)*) => {$(
        #[cfg_attr(unpoint, kernel)]
        pub fn $name($($parameter: $type),*) $body

        #[cfg(not(unpoint))]
        const _: () = {
            #[export_name = concat!(stringify!($name), "_on_cpu")]
            unsafe extern "C" fn entry($($parameter: usize),*) {
                $name($(Parameter::from_word($parameter)),*)
            }
        };
    )*};
}
