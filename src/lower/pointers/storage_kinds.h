#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// What `unpoint_storage_kind(pointer)` answers. Buffers count as static, and a pointer into nothing as automatic.
enum class StorageKind : uint8_t { Automatic, Workgroup, Static };

bool isStorageKindQuery(const llvm::Function &function);

/// Works out each `unpoint_storage_kind`. The answer is a constant where the pointer can reach only one kind.
/// Must come before regions are merged.
PassFunction expandStorageKinds;

} // namespace unpoint::lower
