#pragma once

#include <cassert>
#include <compare>
#include <cstdint>
#include <deque>

namespace unpoint::shader {

/// An index into an `Arena<T>`. The default one refers to nothing.
template <class T> struct Id {
  static constexpr uint32_t none = ~0U;
  uint32_t index = none;

  explicit operator bool() const { return index != none; }
  auto operator<=>(const Id &) const = default;
};

/// Items are never removed, and references to them stay valid as more are added.
template <class T> class Arena {
public:
  Id<T> add(T item) {
    items.push_back(std::move(item));
    return {size() - 1};
  }
  T &operator[](Id<T> id) {
    assert(contains(id));
    return items[id.index];
  }
  const T &operator[](Id<T> id) const {
    assert(contains(id));
    return items[id.index];
  }
  bool contains(Id<T> id) const { return id.index < size(); }
  uint32_t size() const { return static_cast<uint32_t>(items.size()); }

  /// The ids of the items that exist now, for a range-based `for`.
  struct Ids {
    struct Iterator {
      Id<T> id;
      Id<T> operator*() const { return id; }
      void operator++() { ++id.index; }
      bool operator==(const Iterator &) const = default;
    };
    uint32_t count;
    Iterator begin() const { return {{0}}; }
    Iterator end() const { return {{count}}; }
  };
  Ids ids() const { return {size()}; }

private:
  std::deque<T> items;
};

} // namespace unpoint::shader
