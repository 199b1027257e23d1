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
