#pragma once

#include <cerrno>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace unpoint::api {

/// The result of a system call that returns -1 if it fails.
template <class Number> Number checked(Number result, const char *purpose) {
  if (result == -1) throw std::system_error(errno, std::generic_category(), purpose);
  return result;
}

/// Owns a file descriptor.
class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int number) : number(number) {}
  Descriptor(Descriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor() {
    if (number >= 0) close(number);
  }

  int operator*() const { return number; }

private:
  int number = -1;
};

} // namespace unpoint::api
