#include "checks/floats.h"

#include "core/text.h"
#include "formats/numbers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StableHashing.h>

namespace unpoint::checks {
namespace {

bool isFloat(const Field &field) { return field.kind == Field::Kind::Float && field.size <= sizeof(double); }

} // namespace

Floats::Floats(const Data &element, const std::optional<formats::ArrayType> &type, size_t bytes) {
  llvm::copy_if(element.fields, std::back_inserter(fields), isFloat);
  if (!fields.empty()) {
    stride = element.size();
  } else if (type && type->record.empty() && isFloat(type->number)) {
    fields = {type->number};
    stride = type->number.size;
  }
  const auto fitsInRest = [&](const Field &field) { return field.offset + field.size <= bytes % stride; };
  count = bytes / stride * fields.size() + (llvm::find_if_not(fields, fitsInRest) - fields.begin());
}

Field Floats::operator[](size_t index) const {
  Field field = fields[index % fields.size()];
  field.offset += index / fields.size() * stride;
  return field;
}

double Floats::read(size_t index, const Bytes &bytes) const { return formats::readFloat((*this)[index], bytes); }

void Floats::write(size_t index, double value, Bytes &bytes) const {
  formats::writeFloat(value, (*this)[index], bytes);
}

std::string Floats::subscript(size_t index) const {
  const Field &field = fields[index % fields.size()];
  return concat('[', index / fields.size(), ']', field.size == stride ? "" : concat(" (byte ", field.offset, ')'));
}

uint32_t Floats::narrowest() const { return count ? std::ranges::min(fields, {}, &Field::size).size : 0; }

double randomSeed(size_t buffer, size_t index) {
  constexpr std::array values = {-1.0, -0.75, -0.5, 0.5, 0.75, 1.0};
  return values.at(llvm::stable_hash_combine(buffer, index) % values.size());
}

} // namespace unpoint::checks
