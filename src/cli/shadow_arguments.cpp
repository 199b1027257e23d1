#include "cli/shadow_arguments.h"

#include "cli/failure.h"
#include "formats/numbers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StableHashing.h>

namespace unpoint::cli {
namespace {

bool isFloat(const Field &field) { return field.kind == Field::Kind::Float && field.size <= sizeof(double); }

/// By this name or by an alias.
bool holdsSeeds(const EntryPoint &entry, size_t owner) {
  return llvm::any_of(llvm::enumerate(entry.arguments), [&](const auto &other) {
    return other.value().shadow && other.value().shadow->isSeed && ownerOfBuffer(entry, other.index()) == owner;
  });
}

} // namespace

Floats::Floats(const Argument &buffer, const std::optional<formats::ArrayType> &type, size_t bytes) {
  llvm::copy_if(buffer.fields, std::back_inserter(fields), isFloat);
  if (!fields.empty()) {
    stride = buffer.size;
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

void completeShadows(const EntryPoint &entry, std::span<const Assignment *const> given, Seeds seeds,
                     KernelArguments &arguments) {
  for (const auto &[index, shadow] : llvm::enumerate(entry.arguments)) {
    if (!shadow.shadow || !shadow.binding || ownerOfBuffer(entry, index) != index) continue;
    const size_t buffer = ownerOfBuffer(entry, shadow.shadow->argument);
    const size_t size = arguments.bytes[buffer].size();
    Bytes &bytes = arguments.bytes[index];
    if (given[index] && bytes.size() < size)
      wrongUsage("'", shadow.name, "' has ", bytes.size(), " bytes, but needs the ", size, " of '",
                 entry.arguments[buffer].name, "'");
    if (!arguments.types[index] && (!given[index] || bytes.size() == size))
      arguments.types[index] = arguments.types[buffer];
    if (given[index]) continue;

    bytes.resize(size);
    if (!holdsSeeds(entry, index)) continue;
    const Floats floats(shadow, arguments.types[index], size);
    if (size && !floats.size() && shadow.fields.empty())
      wrongUsage("cannot tell where '", shadow.name, "' holds floats; add --arg ", shadow.name, "=VALUE");
    for (size_t n = 0; n < floats.size(); ++n) floats.write(n, seeds == Seeds::Ones ? 1 : randomSeed(index, n), bytes);
  }
}

} // namespace unpoint::cli
