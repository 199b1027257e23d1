//! Where the threads of one workgroup meet. None waits for one that has finished.

use std::panic::Location;
use std::sync::{Arc, Condvar, Mutex};

/// What each lane of a subgroup brought to an operation; nothing if it is not active.
pub type Offers = Arc<[Option<u64>]>;

enum State {
    /// Perhaps about to wake with the offers of its last operation.
    Running(Offers),
    AtBarrier,
    AtOperation(&'static Location<'static>, u64),
    Finished,
}

pub struct Workgroup {
    pub lanes: u32,
    states: Mutex<Vec<State>>,
    changed: Condvar,
}

impl Workgroup {
    pub fn new(invocations: usize, lanes: u32) -> Self {
        let states = (0..invocations).map(|_| State::Running(Offers::default())).collect();
        Self { lanes, states: Mutex::new(states), changed: Condvar::new() }
    }

    pub fn barrier(&self, index: u32) {
        self.enter(index, State::AtBarrier);
    }

    pub fn exchange(&self, index: u32, place: &'static Location<'static>, offer: u64) -> Offers {
        self.enter(index, State::AtOperation(place, offer))
    }

    pub fn leave(&self, index: u32) {
        self.enter(index, State::Finished);
    }

    fn enter(&self, index: u32, state: State) -> Offers {
        let (index, lanes) = (index as usize, self.lanes as usize);
        let mut states = self.states.lock().unwrap();
        states[index] = state;
        let subgroup = states.chunks_mut(lanes).nth(index / lanes).expect("an invocation is in a subgroup");
        if open_operation(subgroup) || open_barrier(&mut states) {
            self.changed.notify_all();
        }
        loop {
            match &states[index] {
                State::Running(offers) => return offers.clone(),
                State::Finished => return Offers::default(),
                _ => states = self.changed.wait(states).unwrap(),
            }
        }
    }
}

/// Once no lane runs, wakes those at the operation that stands first.
fn open_operation(subgroup: &mut [State]) -> bool {
    let waiting = |state: &State| match state {
        State::AtOperation(place, offer) => Some((*place, *offer)),
        _ => None,
    };
    let first = subgroup.iter().filter_map(waiting).map(|(place, _)| place).min();
    if first.is_none() || subgroup.iter().any(|state| matches!(state, State::Running(_))) {
        return false;
    }
    let offer = |state| waiting(state).filter(|(place, _)| Some(*place) == first).map(|(_, offer)| offer);
    let offers: Offers = subgroup.iter().map(offer).collect();
    for (state, offer) in subgroup.iter_mut().zip(offers.iter()) {
        if offer.is_some() {
            *state = State::Running(offers.clone());
        }
    }
    true
}

fn open_barrier(states: &mut [State]) -> bool {
    let is_full = states.iter().all(|state| matches!(state, State::AtBarrier | State::Finished));
    for state in states.iter_mut().filter(|state| is_full && matches!(state, State::AtBarrier)) {
        *state = State::Running(Offers::default());
    }
    is_full
}
