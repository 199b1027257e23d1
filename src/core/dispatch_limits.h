#pragma once

#include <cstdint>

namespace unpoint {

/// With fewer than 2^31 invocations along an axis, a loop that strides over a buffer by the grid's size fits in a word.
constexpr uint32_t maxThreadsAlongAnAxis = INT32_MAX;

/// Only the first of so many parts of a tape buffer must start as zeros.
constexpr uint32_t tapeWordsPerFlag = 64;

} // namespace unpoint
