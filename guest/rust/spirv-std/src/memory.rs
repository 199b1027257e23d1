//! Scopes and memory semantics, with SPIR-V's numbers.

/// Which invocations an operation concerns. Atomics and fences always act for the whole device.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[allow(missing_docs)]
pub enum Scope {
    CrossDevice = 0,
    Device = 1,
    Workgroup = 2,
    Subgroup = 3,
    Invocation = 4,
    QueueFamily = 5,
}

/// How an operation orders memory, and which kinds of it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Semantics(u32);

#[allow(missing_docs)]
impl Semantics {
    pub const NONE: Self = Self(0);
    pub const ACQUIRE: Self = Self(0x2);
    pub const RELEASE: Self = Self(0x4);
    pub const ACQUIRE_RELEASE: Self = Self(0x8);
    pub const SEQUENTIALLY_CONST: Self = Self(0x10);
    pub const UNIFORM_MEMORY: Self = Self(0x40);
    pub const SUBGROUP_MEMORY: Self = Self(0x80);
    pub const WORKGROUP_MEMORY: Self = Self(0x100);
    pub const CROSS_WORKGROUP_MEMORY: Self = Self(0x200);
    pub const ATOMIC_COUNTER_MEMORY: Self = Self(0x400);
    pub const IMAGE_MEMORY: Self = Self(0x800);
    pub const OUTPUT_MEMORY: Self = Self(0x1000);
    pub const MAKE_AVAILABLE: Self = Self(0x2000);
    pub const MAKE_VISIBLE: Self = Self(0x4000);
    pub const VOLATILE: Self = Self(0x8000);

    pub const fn bits(&self) -> u32 {
        self.0
    }

    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
