#include "core/operations.h"

#include <unordered_map>

namespace unpoint {
namespace {

constexpr OpInfo table[] = {
#define OPERATION(enumerator, name, shape, effect) {name, Shape::shape, Effect::effect},
#include "core/operations.def"
};

} // namespace

const OpInfo &infoOf(Op op) { return table[static_cast<size_t>(op)]; }

std::optional<Op> operationNamed(std::string_view name) {
  // Passes ask this of every call.
  static const auto byName = [] {
    std::unordered_map<std::string_view, Op> operations;
    for (const OpInfo &info : table) operations.emplace(info.name, static_cast<Op>(&info - table));
    return operations;
  }();
  const auto found = byName.find(name);
  return found == byName.end() ? std::nullopt : std::optional(found->second);
}

} // namespace unpoint
