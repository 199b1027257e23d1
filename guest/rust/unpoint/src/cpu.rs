//! Runs kernels and stages on the CPU, as in `cargo test`.

pub(crate) mod fragment;
pub(crate) mod lanes;
mod workgroup;

use crate::Dim3;
pub use fragment::shade;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use workgroup::Workgroup;

/// Calls `kernel` once for each invocation, one after another. Each is a subgroup of its own.
///
/// # Panics
/// If the kernel does, or reaches a barrier: that needs [`dispatch_threads`].
pub fn dispatch(groups: impl Into<Dim3>, group_size: impl Into<Dim3>, mut kernel: impl FnMut()) {
    let (group_count, group_size) = (groups.into().into(), group_size.into().into());
    for group_id in ids(group_count) {
        for local_id in ids(group_size) {
            Invocation { local_id, group_id, group_count, group_size, workgroup: None }.run(&mut kernel);
        }
    }
}

/// Runs one workgroup after another, each with a thread for every invocation, so that barriers work. Subgroups have
/// 32 lanes.
///
/// # Panics
/// If the kernel does.
pub fn dispatch_threads(groups: impl Into<Dim3>, group_size: impl Into<Dim3>, kernel: impl Fn() + Sync) {
    dispatch_subgroups(groups, group_size, 32, kernel);
}

/// As [`dispatch_threads`], with subgroups of `lanes`.
///
/// Threads do not know the branches and loops around them. So when the lanes of a subgroup wait at different
/// operations, those at the one that stands first in the source go on. That is what a GPU does, unless the operations
/// are in different functions, or some lanes skip the last one in a turn of a loop.
///
/// # Panics
/// If the kernel does, or `lanes` is not a power of two up to 128.
pub fn dispatch_subgroups(groups: impl Into<Dim3>, group_size: impl Into<Dim3>, lanes: u32, kernel: impl Fn() + Sync) {
    assert!(lanes.is_power_of_two() && lanes <= 128, "a subgroup's size is a power of two up to 128");
    let (group_count, group_size) = (groups.into().into(), group_size.into().into());
    for group_id in ids(group_count) {
        let workgroup = Arc::new(Workgroup::new(ids(group_size).count(), lanes));
        std::thread::scope(|scope| {
            for local_id in ids(group_size) {
                let invocation =
                    Invocation { local_id, group_id, group_count, group_size, workgroup: Some(workgroup.clone()) };
                scope.spawn(|| invocation.run(&kernel));
            }
        });
    }
}

fn ids([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

struct Invocation {
    local_id: [u32; 3],
    group_id: [u32; 3],
    group_count: [u32; 3],
    group_size: [u32; 3],
    workgroup: Option<Arc<Workgroup>>,
}

thread_local! {
    static CURRENT: RefCell<Option<Invocation>> = const { RefCell::new(None) };
    /// The current invocation's copies of private statics, by the address of each.
    static PRIVATE: RefCell<BTreeMap<usize, Rc<dyn Any>>> = const { RefCell::new(BTreeMap::new()) };
}

impl Invocation {
    fn run(self, kernel: impl FnOnce()) {
        /// Also runs when the kernel panics, which must not hang its group.
        struct Finish;
        impl Drop for Finish {
            fn drop(&mut self) {
                if let Some(workgroup) = current::workgroup() {
                    workgroup.leave(crate::local_index());
                }
                CURRENT.take();
            }
        }
        PRIVATE.take();
        CURRENT.set(Some(self));
        let _finish = Finish;
        kernel();
    }
}

pub(crate) mod current {
    pub(crate) use super::fragment;
    use super::{Arc, Invocation, Rc, Workgroup, CURRENT, PRIVATE};

    fn with<T>(read: impl FnOnce(&Invocation) -> T) -> T {
        CURRENT.with_borrow(|current| read(current.as_ref().expect("call a kernel through `unpoint::cpu::dispatch`")))
    }

    pub fn global_id(dim: usize) -> u32 {
        group_id(dim) * group_size(dim) + local_id(dim)
    }

    pub fn local_id(dim: usize) -> u32 {
        with(|invocation| invocation.local_id[dim])
    }

    pub fn group_id(dim: usize) -> u32 {
        with(|invocation| invocation.group_id[dim])
    }

    pub fn group_count(dim: usize) -> u32 {
        with(|invocation| invocation.group_count[dim])
    }

    pub fn group_size(dim: usize) -> u32 {
        with(|invocation| invocation.group_size[dim])
    }

    pub fn global_size(dim: usize) -> u32 {
        group_count(dim) * group_size(dim)
    }

    pub fn private<T: 'static>(address: usize, make: fn() -> T) -> Rc<T> {
        let copy = PRIVATE.with_borrow_mut(|copies| copies.entry(address).or_insert_with(|| Rc::new(make())).clone());
        copy.downcast().expect("a static has one type")
    }

    /// None if the invocations run one after another.
    pub(super) fn workgroup() -> Option<Arc<Workgroup>> {
        with(|invocation| invocation.workgroup.clone())
    }

    pub fn barrier() {
        workgroup().expect("a barrier needs `unpoint::cpu::dispatch_threads`").barrier(crate::local_index());
    }
}
