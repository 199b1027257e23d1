#include "runtime/value.h"

#include "abi/error.h"

namespace unpoint::runtime {

using device::BufferView;

void checkKind(const Argument &argument, const Value &value) {
  const std::array<std::pair<bool, std::string_view>, 5> kinds = {{
      {std::holds_alternative<BufferView>(value) || std::holds_alternative<Null>(value), "a buffer"},
      {std::holds_alternative<Bytes>(value), "a value"},
      {std::holds_alternative<WorkgroupBytes>(value), "a size of workgroup memory"},
      {std::holds_alternative<std::shared_ptr<device::Image>>(value), "a texture"},
      {std::holds_alternative<SamplerModes>(value), "a sampler"},
  }};
  if (const auto [suits, wanted] = kinds.at(static_cast<size_t>(argument.kind())); !suits)
    misuse("'", argument.name, "' takes ", wanted);
}

} // namespace unpoint::runtime
