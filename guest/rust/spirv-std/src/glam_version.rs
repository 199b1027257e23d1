//! Which `glam` the crate uses: the newest that a feature asks for, else 0.30.

macro_rules! first_enabled {
    ($feature:literal $name:ident $($rest:tt)*) => {
        #[cfg(feature = $feature)]
        pub use $name as glam;
        #[cfg(not(feature = $feature))]
        first_enabled!($($rest)*);
    };
    () => {
        pub use glam_0_30 as glam;
    };
}

first_enabled! {
    "glam_0_34" glam_0_34 "glam_0_33" glam_0_33 "glam_0_32" glam_0_32 "glam_0_31" glam_0_31
    "glam_0_29" glam_0_29 "glam_0_28" glam_0_28 "glam_0_27" glam_0_27 "glam_0_26" glam_0_26
    "glam_0_25" glam_0_25 "glam_0_24" glam_0_24 "glam_0_23" glam_0_23 "glam_0_22" glam_0_22
}
