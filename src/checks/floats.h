#pragma once

#include "formats/array.h"

namespace unpoint::checks {

/// Where a buffer holds floats.
class Floats {
public:
  /// The source's type says where, or else that of the buffer's `.npy` file. If neither does, there are none.
  Floats(const Data &element, const std::optional<formats::ArrayType> &type, size_t bytes);

  size_t size() const { return count; }
  /// Its offset counts from the start of the buffer.
  Field operator[](size_t index) const;
  double read(size_t index, const Bytes &bytes) const;
  /// Rounds to the nearest number of that precision.
  void write(size_t index, double value, Bytes &bytes) const;
  /// As it follows the buffer's name: `[3]`, or `[3] (byte 8)` in a struct.
  std::string subscript(size_t index) const;
  /// In bytes; 0 if there are no floats.
  uint32_t narrowest() const;

private:
  std::vector<Field> fields; ///< of one element
  uint32_t stride = 1;
  size_t count = 0;
};

/// Multiples of a quarter between a half and one, of either sign, which are the same on every run. A float moves by a
/// small power of two times one of them without rounding.
double randomSeed(size_t buffer, size_t index);

} // namespace unpoint::checks
