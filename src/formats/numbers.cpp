#include "formats/numbers.h"

#include "abi/error.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

#include <charconv>

namespace unpoint::formats {
namespace {

using llvm::APFloat;
using llvm::APInt;
using llvm::StringRef;

const llvm::fltSemantics &semanticsOf(const Field &field) {
  switch (field.size) {
  case 2: return APFloat::IEEEhalf();
  case 4: return APFloat::IEEEsingle();
  case 8: return APFloat::IEEEdouble();
  default: fail("floating-point numbers of ", field.size, " bytes are not supported");
  }
}

std::optional<APInt> parseFloat(StringRef text, const Field &field) {
  APFloat value(semanticsOf(field));
  const auto status = llvm::expectedToOptional(value.convertFromString(text, APFloat::rmNearestTiesToEven));
  if (!status || (*status & APFloat::opOverflow)) return std::nullopt;
  return value.bitcastToAPInt();
}

std::optional<APInt> parseInteger(StringRef text, const Field &field) {
  const unsigned width = field.width();
  const bool negative = text.consume_front("-");
  if (!negative) text.consume_front("+");
  const bool hexadecimal = text.consume_front_insensitive("0x");
  APInt magnitude;
  if (text.getAsInteger(hexadecimal ? 16 : 10, magnitude) || magnitude.getActiveBits() > width) return std::nullopt;
  APInt value = magnitude.zextOrTrunc(width + 1);
  if (negative) value.negate();
  const bool asSigned = field.kind == Field::Kind::Signed && (negative || !hexadecimal);
  if (asSigned ? !value.isSignedIntN(width) : value.isNegative()) return std::nullopt;
  return field.kind == Field::Kind::Signed ? value.trunc(width).sext(field.size * 8)
                                           : value.trunc(width).zext(field.size * 8);
}

std::optional<APInt> parseBool(StringRef text, const Field &field) {
  if (text == "true" || text == "1") return APInt(field.size * 8, 1);
  if (text == "false" || text == "0") return APInt(field.size * 8, 0);
  return std::nullopt;
}

APInt readBits(const Field &field, std::span<const uint8_t> bytes) {
  APInt bits(field.size * 8, 0);
  llvm::LoadIntFromMemory(bits, &bytes[field.offset], field.size);
  return bits;
}

} // namespace

std::string typeName(const Field &field) {
  constexpr std::array<std::string_view, 4> kinds = {"bool", "int", "uint", "float"};
  const std::string_view kind = kinds.at(static_cast<size_t>(field.kind));
  return field.kind == Field::Kind::Bool ? std::string(kind) : concat(kind, field.width());
}

bool parseNumber(std::string_view text, const Field &field, std::span<uint8_t> bytes) {
  const auto parse = field.kind == Field::Kind::Float  ? parseFloat
                     : field.kind == Field::Kind::Bool ? parseBool
                                                       : parseInteger;
  const std::optional<APInt> bits = parse(text, field);
  if (bits) llvm::StoreIntToMemory(*bits, &bytes[field.offset], field.size);
  return bits.has_value();
}

double readFloat(const Field &field, std::span<const uint8_t> bytes) {
  return APFloat(semanticsOf(field), readBits(field, bytes)).convertToDouble();
}

void writeFloat(double value, const Field &field, std::span<uint8_t> bytes) {
  APFloat number(value);
  bool isInexact = false;
  number.convert(semanticsOf(field), APFloat::rmNearestTiesToEven, &isInexact);
  llvm::StoreIntToMemory(number.bitcastToAPInt(), &bytes[field.offset], field.size);
}

std::string formatNumber(const Field &field, std::span<const uint8_t> bytes) {
  if (field.kind != Field::Kind::Float)
    return llvm::toString(readBits(field, bytes), 10, field.kind == Field::Kind::Signed);
  const double value = readFloat(field, bytes);
  std::array<char, 32> text;
  char *end = field.size == sizeof(double) ? std::to_chars(text.begin(), text.end(), value).ptr
                                           : std::to_chars(text.begin(), text.end(), static_cast<float>(value)).ptr;
  return {text.begin(), end};
}

} // namespace unpoint::formats
