// How the source lays out a value, or an element of a buffer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace unpoint {

/// One number inside a value, so that a host can write it from text.
struct Field {
  enum class Kind : uint8_t { Bool, Signed, Unsigned, Float };
  Kind kind = Kind::Unsigned;
  uint32_t size = 4;
  uint32_t offset = 0;
  uint32_t usedBits = 0; ///< of an integer that does not fill its bytes

  uint32_t width() const { return usedBits ? usedBits : 8 * size; }
};

struct DataType {
  /// The first four are those of `Field`. Vectors, matrices and complex numbers are arrays.
  enum class Kind : uint8_t { Bool, Signed, Unsigned, Float, Pointer, Array, Struct, Union, BitField, Opaque };

  Kind kind = Kind::Opaque;
  uint32_t size = 0; ///< in bytes; 0 if it is not known
  /// An array's element, a bit-field's declared type, or the members.
  std::vector<DataType> parts;
  uint32_t count = 0;    ///< of an array's elements, or the bits of a bit-field or a `_BitInt`
  uint32_t stride = 0;   ///< from one element to the next
  bool isBfloat = false; ///< an unsigned number that stands for the bits of a bfloat16

  // Of a member.
  std::string name;
  uint32_t offset = 0;
  uint32_t firstBit = 0; ///< of a bit-field, in the byte at `offset`
};

struct Data {
  DataType type;
  uint32_t alignment = 1;
  std::vector<Field> fields; ///< the numbers of `type` in order, unless they are unknown or too many

  uint32_t size() const { return type.size; }
};

} // namespace unpoint
