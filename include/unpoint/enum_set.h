#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace unpoint {

/// A set of an enumeration whose values count from 0 to less than 32.
template <class Enum> class EnumSet {
public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) add(member);
  }
  /// All from the first to `last`.
  static constexpr EnumSet upTo(Enum last) {
    EnumSet set;
    set.bits = 2 * bit(last) - 1;
    return set;
  }

  constexpr bool has(Enum member) const { return (bits & bit(member)) != 0; }
  constexpr void add(Enum member) { bits |= bit(member); }
  constexpr void remove(Enum member) { bits &= ~bit(member); }
  constexpr EnumSet operator&(EnumSet other) const {
    other.bits &= bits;
    return other;
  }
  constexpr EnumSet operator|(EnumSet other) const {
    other.bits |= bits;
    return other;
  }
  constexpr bool operator==(const EnumSet &) const = default;

  std::vector<Enum> list() const {
    std::vector<Enum> members;
    for (uint32_t rest = bits; rest; rest &= rest - 1) members.push_back(static_cast<Enum>(std::countr_zero(rest)));
    return members;
  }

private:
  static constexpr uint32_t bit(Enum member) { return 1U << static_cast<unsigned>(member); }
  uint32_t bits = 0;
};

} // namespace unpoint
