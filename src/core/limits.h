// Stated limits, past which a program is refused at once instead of exhausting time, memory or the stack.
#pragma once

#include "unpoint/diagnostic.h"

#include <stdexcept>
#include <string_view>

namespace unpoint {

struct Limit {
  enum class Unit : uint8_t { Count, Bytes, Seconds };

  uint64_t most;
  Unit unit;
  std::string_view name;
  std::string_view advice; ///< may be empty

  /// As in `4 MiB` or `20,000`.
  std::string amount() const;
  /// The text of the error. `subject` says what went past the limit, and may be empty.
  std::string exceededBy(std::string_view subject) const;
};

namespace limit {

inline constexpr uint64_t KiB = 1024;
inline constexpr uint64_t MiB = 1024 * KiB;

#define LIMIT(identifier, most, unit, name, advice)                                                                    \
  inline constexpr Limit identifier{most, Limit::Unit::unit, name, advice};
#include "core/limits.def"

} // namespace limit

/// Stops work that cannot be asked to return, such as Clang's parser. The driver reports it as a refusal.
struct PastLimit : std::runtime_error {
  explicit PastLimit(const Limit &limit, std::string_view subject = {}, SourcePosition position = {})
      : std::runtime_error(limit.exceededBy(subject)), position(std::move(position)) {}

  SourcePosition position;
};

} // namespace unpoint
