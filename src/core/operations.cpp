#include "core/operations.h"

#include <iterator>

namespace unpoint {
namespace {

constexpr OpInfo table[] = {
#define OPERATION(enumerator, name, shape, effect) {name, Shape::shape, Effect::effect},
#include "core/operations.def"
};

} // namespace

const OpInfo &infoOf(Op op) { return table[static_cast<size_t>(op)]; }

std::optional<Op> operationNamed(std::string_view name) {
  for (size_t index = 0; index < std::size(table); ++index)
    if (table[index].name == name) return static_cast<Op>(index);
  return std::nullopt;
}

} // namespace unpoint
