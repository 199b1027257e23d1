#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Applies `--max-buffers`. Buffer arguments become parts of at most two *packs*, one that is only read and one that is
/// written. A pack starts with two words for each member: its offset and its length, in bytes.
///
/// Needs no pointers, and every internal buffer added. Guarantees no more storage buffers than the option allows.
PassFunction packBuffers;

} // namespace unpoint::lower
