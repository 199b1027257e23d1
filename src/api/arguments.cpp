#include "api/arguments.h"

#include "api/calls.h"

#include <algorithm>
#include <cstring>

namespace unpoint::api {
namespace {

using namespace runtime;

/// It holds every integer of 64 bits and every double exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

template <class T> T load(const void *data) {
  T value;
  std::memcpy(&value, data, sizeof value);
  return value;
}

Bytes bytesOf(const auto &value, size_t size) {
  const auto *start = reinterpret_cast<const uint8_t *>(&value);
  return {start, start + size};
}

std::string describe(const UnpointArgument &given) {
  if (given.number == UNPOINT_NUMBER_NONE) return concat(given.size, " bytes");
  return concat(given.number == UNPOINT_NUMBER_FLOAT ? "a float of " : "an integer of ", given.size * 8, " bits");
}

std::optional<Number> numberIn(const UnpointArgument &given) {
  if (given.number == UNPOINT_NUMBER_FLOAT) {
    if (given.size == sizeof(float)) return load<float>(given.data);
    return given.size == sizeof(double) ? std::optional<Number>(load<double>(given.data)) : std::nullopt;
  }
  if (!given.size || given.size > sizeof(uint64_t)) return std::nullopt;
  uint64_t bits = 0;
  std::memcpy(&bits, given.data, given.size);
  const size_t unused = 64 - 8 * given.size;
  if (given.number == UNPOINT_NUMBER_SIGNED) return static_cast<int64_t>(bits << unused) >> unused;
  return bits;
}

/// As C++ would, but an integer must fit, and a float does not become one.
std::optional<Bytes> convert(const UnpointArgument &given, const Argument &parameter, const Field &field) {
  const std::optional<Number> number = numberIn(given);
  if (!number || field.size > sizeof(uint64_t)) return std::nullopt;
  if (field.kind == Field::Kind::Float) {
    if (field.size == sizeof(float)) return bytesOf(static_cast<float>(*number), field.size);
    return field.size == sizeof(double) ? std::optional(bytesOf(static_cast<double>(*number), field.size))
                                        : std::nullopt;
  }
  if (given.number == UNPOINT_NUMBER_FLOAT) return std::nullopt;
  const Number half = uint64_t{1} << (field.width() - 1);
  const bool isSigned = field.kind == Field::Kind::Signed;
  const Number end = field.kind == Field::Kind::Bool ? 2 : isSigned ? half : 2 * half;
  const uint64_t bits = *number < 0 ? static_cast<int64_t>(*number) : static_cast<uint64_t>(*number);
  if (*number < (isSigned ? -half : 0) || *number >= end)
    misuse("'", parameter.name, "' is ", parameter.type, ", and cannot hold ",
           *number < 0 ? concat(static_cast<int64_t>(bits)) : concat(bits));
  return bytesOf(bits, field.size);
}

bool isOneNumber(const Argument &parameter) {
  return parameter.data().fields.size() == 1 && parameter.data().fields.front().size == parameter.data().size();
}

bool isSameNumber(const UnpointArgument &given, const Field &field) {
  return given.size == field.size && (given.number == UNPOINT_NUMBER_FLOAT) == (field.kind == Field::Kind::Float);
}

Bytes valueBytes(const UnpointArgument &given, const Argument &parameter) {
  const auto *data = static_cast<const uint8_t *>(given.size ? required(given.data, "a value") : given.data);
  if (parameter.kind() != Argument::Kind::Value) return {};
  if (given.number != UNPOINT_NUMBER_NONE && isOneNumber(parameter)) {
    const Field &field = parameter.data().fields.front();
    if (given.number == UNPOINT_NUMBER_FLOAT && isSameNumber(given, field)) return {data, data + given.size};
    if (const std::optional<Bytes> converted = convert(given, parameter, field)) return *converted;
  } else if (given.size == parameter.data().size() &&
             (given.number == UNPOINT_NUMBER_NONE || parameter.data().fields.empty())) {
    return {data, data + given.size};
  }
  misuse("'", parameter.name, "' is ", parameter.type, ", of ", parameter.data().size(), " bytes, and cannot take ",
         describe(given));
}

bool consistsOf(const DataType &type, const UnpointArgument &number) {
  using Kind = DataType::Kind;
  if (type.kind == Kind::Opaque) return true;
  const auto suits = [&](const DataType &part) { return consistsOf(part, number); };
  if (type.kind == Kind::Union) return std::ranges::any_of(type.parts, suits);
  if (type.kind > Kind::Pointer) return std::ranges::all_of(type.parts, suits);
  return number.size == type.size && (number.number == UNPOINT_NUMBER_FLOAT) == (type.kind == Kind::Float);
}

/// Bytes suit anything, and numbers suit a vector or a struct of just those.
void checkElements(const UnpointArgument &given, const Argument &parameter) {
  if (parameter.kind() != Argument::Kind::Buffer || given.size <= 1 || parameter.data().size() <= 1) return;
  const bool suits = given.number == UNPOINT_NUMBER_NONE
                         ? given.size == parameter.data().size() ||
                               (isOneNumber(parameter) && given.size % parameter.data().size() == 0)
                         : consistsOf(parameter.data().type, given);
  if (!suits)
    misuse("'", parameter.name, "' is ", parameter.type, ", but each element of its buffer is ", describe(given));
}

SamplerModes samplerFrom(const char *modes, const Argument &parameter) try {
  return {modes, parseSampler(modes)};
} catch (const std::invalid_argument &error) {
  misuse("invalid modes for '", parameter.name, "': ", error.what());
}

Value valueFor(const UnpointArgument &given, const Argument &parameter) {
  switch (given.kind) {
  case UNPOINT_ARGUMENT_NULL: return Null();
  case UNPOINT_ARGUMENT_BUFFER: checkElements(given, parameter); return required(given.buffer, "a buffer")->view;
  case UNPOINT_ARGUMENT_VALUE: return valueBytes(given, parameter);
  case UNPOINT_ARGUMENT_IMAGE: return required(given.image, "an image")->image;
  case UNPOINT_ARGUMENT_SAMPLER:
    return samplerFrom(static_cast<const char *>(required(given.data, "a sampler's modes")), parameter);
  case UNPOINT_ARGUMENT_WORKGROUP:
    return WorkgroupBytes{static_cast<uint32_t>(std::min<size_t>(given.size, UINT32_MAX))};
  }
  misuse("the argument for '", parameter.name, "' is of no known kind");
}

} // namespace

std::vector<Value> valuesFor(const Signature &signature, std::span<const UnpointArgument> arguments) {
  const std::vector<Argument> &parameters = signature.arguments;
  if (arguments.size() != parameters.size()) {
    std::string names;
    for (const Argument &parameter : parameters) names += concat(names.empty() ? "" : ", ", parameter.name);
    misuse(signature.name, '(', names, ") takes ", parameters.size(), " arguments, not ", arguments.size());
  }
  std::vector<Value> values(parameters.size());
  std::vector<bool> isGiven(parameters.size());
  for (size_t position = 0; position < arguments.size(); ++position) {
    const UnpointArgument &given = arguments[position];
    const std::optional<size_t> index = given.name ? findArgument(signature, given.name) : position;
    if (!index) misuse("'", signature.name, "' has no parameter '", given.name, "'");
    if (isGiven[*index]) misuse("'", parameters[*index].name, "' is given twice");
    isGiven[*index] = true;
    values[*index] = valueFor(given, parameters[*index]);
  }
  return values;
}

} // namespace unpoint::api
