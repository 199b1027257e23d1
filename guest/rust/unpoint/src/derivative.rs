/// Tells `--differentiate` what to leave out, and what a function's derivative is. Without that option, and on the CPU,
/// each method only returns its value.
///
/// ```
/// use unpoint::prelude::*;
///
/// // Rounds, but lets the gradient through.
/// assert_eq!(2.4f32.with_derivative(Float::round, |_| 1.0), 2.0);
/// ```
pub trait Differentiable: Copy {
    /// This number, with a derivative of zero.
    #[must_use]
    fn stop_gradient(self) -> Self;

    /// This number, with `slope` times the derivative of `input` added to its own.
    #[must_use]
    fn add_slope(self, input: Self, slope: Self) -> Self;

    /// `function(self)`, whose derivative is `slope(self)`. The function's own code is not differentiated.
    #[inline]
    #[must_use]
    fn with_derivative(self, function: impl FnOnce(Self) -> Self, slope: impl FnOnce(Self) -> Self) -> Self {
        function(self.stop_gradient()).stop_gradient().add_slope(self, slope(self))
    }
}

macro_rules! differentiable {
    ($float:ty, $suffix:literal) => {
        #[cfg(unpoint)]
        impl Differentiable for $float {
            #[inline]
            fn stop_gradient(self) -> Self {
                unsafe extern "C" {
                    #[link_name = concat!("unpoint_stop_gradient", $suffix)]
                    safe fn symbol(x: $float) -> $float;
                }
                symbol(self)
            }

            #[inline]
            fn add_slope(self, input: Self, slope: Self) -> Self {
                unsafe extern "C" {
                    #[link_name = concat!("unpoint_add_slope", $suffix)]
                    safe fn symbol(value: $float, input: $float, slope: $float) -> $float;
                }
                symbol(self, input, slope)
            }
        }

        #[cfg(not(unpoint))]
        impl Differentiable for $float {
            #[inline]
            fn stop_gradient(self) -> Self {
                self
            }

            #[inline]
            fn add_slope(self, _input: Self, _slope: Self) -> Self {
                self
            }
        }
    };
}

differentiable!(f32, "");
differentiable!(f64, "_f64");
