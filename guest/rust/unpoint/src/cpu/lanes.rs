//! The subgroup symbols of the device, on threads.

use super::{current, workgroup::Offers};
use crate::{group_size, local_index, subgroup::Span};
use std::{ops::Range, panic::Location};

pub fn size() -> u32 {
    current::workgroup().map_or(1, |workgroup| workgroup.lanes)
}

pub fn lane() -> u32 {
    local_index() % size()
}

pub fn id() -> u32 {
    local_index() / size()
}

pub fn count() -> u32 {
    (group_size().x * group_size().y * group_size().z).div_ceil(size())
}

#[track_caller]
fn exchange(offer: u64) -> Offers {
    match current::workgroup() {
        Some(workgroup) => workgroup.exchange(local_index(), Location::caller(), offer),
        None => [Some(offer)].into(),
    }
}

#[track_caller]
pub fn elect() -> u32 {
    (first(lane().into()) == lane().into()).into()
}

#[track_caller]
pub fn all(condition: u32) -> u32 {
    (!exchange(condition.into()).contains(&Some(0))).into()
}

#[track_caller]
pub fn any(condition: u32) -> u32 {
    exchange(condition.into()).contains(&Some(1)).into()
}

#[track_caller]
pub fn ballot(condition: u32, words: &mut [u32; 4]) {
    for (lane, offer) in exchange(condition.into()).iter().enumerate() {
        words[lane / 32] |= u32::from(*offer == Some(1)) << (lane % 32);
    }
}

#[track_caller]
pub fn barrier() {
    exchange(0);
}

#[track_caller]
pub fn first(bits: u64) -> u64 {
    exchange(bits).iter().find_map(|offer| *offer).unwrap_or(bits)
}

fn own_cluster(cluster: u32) -> Range<usize> {
    let width = if cluster == 0 { size() } else { cluster.min(size()) } as usize;
    let start = lane() as usize / width * width;
    start..start + width
}

#[track_caller]
pub fn shuffle(bits: u64, lane: u32, cluster: u32) -> u64 {
    let lanes = own_cluster(cluster);
    exchange(bits).get(lanes.start + lane as usize % lanes.len()).copied().flatten().unwrap_or(0)
}

/// The values that this lane's result combines.
#[track_caller]
pub fn gather(bits: u64, span: Span, cluster: u32) -> Vec<u64> {
    let lanes = own_cluster(cluster);
    let end = match span {
        Span::Reduce => lanes.end,
        Span::Inclusive => lane() as usize + 1,
        Span::Exclusive => lane() as usize,
    };
    exchange(bits).iter().take(end).skip(lanes.start).flatten().copied().collect()
}

pub fn pack<const N: usize>(bytes: [u8; N]) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)))
}

pub fn unpack<const N: usize>(bits: u64) -> [u8; N] {
    std::array::from_fn(|index| bits.to_le_bytes()[index])
}

macro_rules! value {
    ($T:ident, $carrier:ident) => {
        impl Value for $T {
            #[track_caller]
            fn first(self) -> Self {
                Self::from_le_bytes(backend::unpack(backend::first(backend::pack(self.to_le_bytes()))))
            }

            #[track_caller]
            fn shuffle(self, lane: u32, cluster: u32) -> Self {
                Self::from_le_bytes(backend::unpack(backend::shuffle(backend::pack(self.to_le_bytes()), lane, cluster)))
            }
        }
    };
}

macro_rules! operation {
    ($T:ident, $carrier:ident, $operation:ident, $name:ident, $identity:expr, $apply:expr) => {
        impl Operation<$T> for $operation {
            #[track_caller]
            fn combine(value: $T, span: Span, cluster: u32) -> $T {
                let values = backend::gather(backend::pack(value.to_le_bytes()), span, cluster);
                values.into_iter().map(|bits| $T::from_le_bytes(backend::unpack(bits))).fold($identity, $apply)
            }
        }
    };
}

pub(crate) use {operation, value};
