// A buffer's bytes seen as an array of numbers, and the file formats that hold one.
#pragma once

#include "unpoint/runtime.h"

namespace unpoint::formats {

struct ArrayType {
  Field number{Field::Kind::Unsigned, 1};
  std::vector<uint64_t> shape; ///< the last index varies fastest
  /// Set if an item is not a plain number: NumPy's description of it, as Python text. `shape` then counts items.
  std::string record;
};

/// Little-endian, in C order.
struct Array {
  ArrayType type;
  Bytes bytes;
};

/// What the kernel's source says the numbers in a buffer are, if they are all of one type.
std::optional<Field> numberOf(const Data &element);

/// The type of a buffer that came without one. Its shape starts with the threads (Z, Y, X) if they have several
/// dimensions and divide it evenly.
ArrayType inferType(const Data &element, size_t byteCount, const Size3 &threads);

/// The type and the first few numbers, on one line.
std::string preview(const ArrayType &type, std::span<const uint8_t> bytes);

/// Reads a `.npy` file of any version, byte order and index order. Throws a `RunError` if it is damaged.
Array decodeNpy(std::string_view file);
std::string encodeNpy(const ArrayType &type, std::span<const uint8_t> bytes);

/// Gives (height, width, 4): red, green, blue and alpha as the file stores them, in 8 or 16 bits. Throws a `RunError`
/// if it is damaged.
Array decodePng(std::string_view file);

/// The shape is (height, width) or (height, width, 1 to 4 channels). Channels are bytes, 16-bit integers, or floats
/// from 0 to 1. A 32-bit integer is a whole pixel: red, green, blue and alpha from the low byte up.
std::string encodePng(const ArrayType &type, std::span<const uint8_t> bytes);

} // namespace unpoint::formats
