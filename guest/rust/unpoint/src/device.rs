//! The C symbols that the compiler replaces.

unsafe extern "C" {
    #[link_name = "unpoint_global_id"]
    pub safe fn global_id(dim: u32) -> u32;
    #[link_name = "unpoint_local_id"]
    pub safe fn local_id(dim: u32) -> u32;
    #[link_name = "unpoint_group_id"]
    pub safe fn group_id(dim: u32) -> u32;
    #[link_name = "unpoint_group_count"]
    pub safe fn group_count(dim: u32) -> u32;
    #[link_name = "unpoint_group_size"]
    pub safe fn group_size(dim: u32) -> u32;
    #[link_name = "unpoint_global_size"]
    pub safe fn global_size(dim: u32) -> u32;
    #[link_name = "unpoint_barrier"]
    pub safe fn barrier();
}

/// Those of <unpoint/stage.h>.
pub mod fragment {
    unsafe extern "C" {
        #[link_name = "unpoint_discard"]
        pub safe fn discard();
        #[link_name = "unpoint_terminate"]
        pub safe fn terminate() -> !;
    }
}

/// Those of <unpoint/subgroup.h>.
pub mod lanes {
    unsafe extern "C" {
        #[link_name = "unpoint_subgroup_size"]
        pub safe fn size() -> u32;
        #[link_name = "unpoint_subgroup_lane"]
        pub safe fn lane() -> u32;
        #[link_name = "unpoint_subgroup_id"]
        pub safe fn id() -> u32;
        #[link_name = "unpoint_subgroup_count"]
        pub safe fn count() -> u32;
        #[link_name = "unpoint_subgroup_elect"]
        pub safe fn elect() -> u32;
        #[link_name = "unpoint_subgroup_all"]
        pub safe fn all(condition: u32) -> u32;
        #[link_name = "unpoint_subgroup_any"]
        pub safe fn any(condition: u32) -> u32;
        #[link_name = "unpoint_subgroup_ballot"]
        pub safe fn ballot(condition: u32, words: &mut [u32; 4]);
        #[link_name = "unpoint_subgroup_barrier"]
        pub safe fn barrier();
    }

    /// Calls the symbol for one type, with a value and then words.
    macro_rules! typed {
        ($name:ident, $carrier:ident, $value:expr $(, $word:ident)*) => {{
            unsafe extern "C" {
                #[link_name = concat!("unpoint_subgroup_", stringify!($name), "_", stringify!($carrier))]
                safe fn symbol(value: $carrier $(, $word: u32)*) -> $carrier;
            }
            symbol($value as _ $(, $word as _)*) as _
        }};
    }

    macro_rules! value {
        ($T:ident, $carrier:ident) => {
            impl Value for $T {
                #[inline(always)]
                fn first(self) -> Self {
                    backend::typed!(first, $carrier, self)
                }

                #[inline(always)]
                fn shuffle(self, lane: u32, cluster: u32) -> Self {
                    backend::typed!(shuffle, $carrier, self, lane, cluster)
                }
            }
        };
    }

    macro_rules! operation {
        ($T:ident, $carrier:ident, $operation:ident, $name:ident, $identity:expr, $apply:expr) => {
            impl Operation<$T> for $operation {
                #[inline(always)]
                fn combine(value: $T, span: Span, cluster: u32) -> $T {
                    backend::typed!($name, $carrier, value, span, cluster)
                }
            }
        };
    }

    pub(crate) use {operation, typed, value};
}
