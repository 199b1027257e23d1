//! Runs kernels on the CPU, as in `cargo test`.

use crate::Dim3;
use std::cell::RefCell;
use std::sync::{Arc, Condvar, Mutex};

/// Calls `kernel` once for each invocation, one after another.
///
/// # Panics
/// If the kernel does, or reaches a barrier: that needs [`dispatch_threads`].
pub fn dispatch(groups: impl Into<Dim3>, group_size: impl Into<Dim3>, mut kernel: impl FnMut()) {
    let (group_count, group_size) = (groups.into().into(), group_size.into().into());
    for group_id in ids(group_count) {
        for local_id in ids(group_size) {
            Invocation { local_id, group_id, group_count, group_size, barrier: None }.run(&mut kernel);
        }
    }
}

/// Runs one workgroup after another, each with a thread for every invocation, so that barriers work.
///
/// # Panics
/// If the kernel does.
pub fn dispatch_threads(groups: impl Into<Dim3>, group_size: impl Into<Dim3>, kernel: impl Fn() + Sync) {
    let (group_count, group_size) = (groups.into().into(), group_size.into().into());
    for group_id in ids(group_count) {
        let barrier = Arc::new(Barrier::new(ids(group_size).count()));
        std::thread::scope(|scope| {
            for local_id in ids(group_size) {
                let invocation =
                    Invocation { local_id, group_id, group_count, group_size, barrier: Some(barrier.clone()) };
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
    barrier: Option<Arc<Barrier>>,
}

thread_local! {
    static CURRENT: RefCell<Option<Invocation>> = const { RefCell::new(None) };
}

impl Invocation {
    fn run(self, kernel: impl FnOnce()) {
        /// Also runs when the kernel panics, which must not hang its group.
        struct Finish;
        impl Drop for Finish {
            fn drop(&mut self) {
                if let Some(Invocation { barrier: Some(barrier), .. }) = CURRENT.take() {
                    barrier.leave();
                }
            }
        }
        CURRENT.set(Some(self));
        let _finish = Finish;
        kernel();
    }
}

/// Unlike the standard one, it stops waiting for invocations that have finished.
struct Barrier {
    state: Mutex<Arrivals>,
    opened: Condvar,
}

struct Arrivals {
    running: usize,
    waiting: usize,
    round: u64,
}

impl Barrier {
    fn new(running: usize) -> Self {
        Self { state: Mutex::new(Arrivals { running, waiting: 0, round: 0 }), opened: Condvar::new() }
    }

    fn wait(&self) {
        let mut state = self.state.lock().unwrap();
        let round = state.round;
        state.waiting += 1;
        self.open_if_full(&mut state);
        drop(self.opened.wait_while(state, |state| state.round == round));
    }

    fn leave(&self) {
        let mut state = self.state.lock().unwrap();
        state.running -= 1;
        self.open_if_full(&mut state);
    }

    fn open_if_full(&self, state: &mut Arrivals) {
        if state.waiting == state.running {
            state.waiting = 0;
            state.round += 1;
            self.opened.notify_all();
        }
    }
}

pub(crate) mod current {
    use super::{Invocation, CURRENT};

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

    pub fn barrier() {
        with(|invocation| {
            invocation.barrier.as_ref().expect("a barrier needs `unpoint::cpu::dispatch_threads`").wait()
        });
    }
}
