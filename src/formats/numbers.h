// Numbers of the kinds that `Field` describes, to and from text. `Field::offset` counts from the start of `bytes`.
#pragma once

#include "unpoint/runtime.h"

namespace unpoint::formats {

/// As NumPy names it, such as `float32`.
std::string typeName(const Field &field);

/// Returns false if `text` is not a number that the field can hold. Hexadecimal integers give its bits.
bool parseNumber(std::string_view text, const Field &field, std::span<uint8_t> bytes);

/// The shortest text that reads back as the same number.
std::string formatNumber(const Field &field, std::span<const uint8_t> bytes);

double readFloat(const Field &field, std::span<const uint8_t> bytes);
/// Rounds to nearest.
void writeFloat(double value, const Field &field, std::span<uint8_t> bytes);

} // namespace unpoint::formats
