macro_rules! float_methods {
    ($($name:ident($($argument:ident),*) = $single:literal, $double:literal;)*) => {
        /// The methods of `f32` and `f64` that `std` has and `core` lacks.
        pub trait Float: Copy {
            $(
                #[doc = concat!("As `f32::", stringify!($name), "`.")]
                fn $name(self $(, $argument: Self)*) -> Self;
            )*
            /// As `f32::fract`.
            fn fract(self) -> Self;
            /// As `f32::powi`.
            fn powi(self, exponent: i32) -> Self;
            /// As `f32::sin_cos`.
            #[inline]
            fn sin_cos(self) -> (Self, Self) {
                (self.sin(), self.cos())
            }
        }
        float_methods!(@for f32: $($name($($argument),*) = $single;)*);
        float_methods!(@for f64: $($name($($argument),*) = $double;)*);
    };
    (@for $float:ty: $($name:ident($($argument:ident),*) = $symbol:literal;)*) => {
        impl Float for $float {
            $(
                #[inline]
                fn $name(self $(, $argument: Self)*) -> Self {
                    unsafe extern "C" {
                        #[link_name = $symbol]
                        safe fn function(x: $float $(, $argument: $float)*) -> $float;
                    }
                    function(self $(, $argument)*)
                }
            )*
            #[inline]
            fn fract(self) -> Self {
                self - Float::trunc(self)
            }
            #[inline]
            fn powi(self, exponent: i32) -> Self {
                let (mut power, mut square, mut bits) = (1.0, self, exponent.unsigned_abs());
                while bits != 0 {
                    if bits & 1 == 1 {
                        power *= square;
                    }
                    square *= square;
                    bits >>= 1;
                }
                if exponent < 0 { 1.0 / power } else { power }
            }
        }
    };
}

float_methods! {
    floor() = "floorf", "floor";
    ceil() = "ceilf", "ceil";
    round() = "roundf", "round";
    round_ties_even() = "rintf", "rint";
    trunc() = "truncf", "trunc";
    mul_add(factor, addend) = "fmaf", "fma";
    sqrt() = "sqrtf", "sqrt";
    cbrt() = "cbrtf", "cbrt";
    hypot(other) = "hypotf", "hypot";
    powf(exponent) = "powf", "pow";
    exp() = "expf", "exp";
    exp2() = "exp2f", "exp2";
    exp_m1() = "expm1f", "expm1";
    ln() = "logf", "log";
    ln_1p() = "log1pf", "log1p";
    log2() = "log2f", "log2";
    log10() = "log10f", "log10";
    sin() = "sinf", "sin";
    cos() = "cosf", "cos";
    tan() = "tanf", "tan";
    asin() = "asinf", "asin";
    acos() = "acosf", "acos";
    atan() = "atanf", "atan";
    atan2(x_axis) = "atan2f", "atan2";
    sinh() = "sinhf", "sinh";
    cosh() = "coshf", "cosh";
    tanh() = "tanhf", "tanh";
    asinh() = "asinhf", "asinh";
    acosh() = "acoshf", "acosh";
    atanh() = "atanhf", "atanh";
}
