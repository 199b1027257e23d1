#include "runtime/specialization.h"

#include "abi/error.h"
#include "abi/textures.h"
#include "runtime/kernel.h"

#include <algorithm>
#include <numeric>

namespace unpoint::runtime {
namespace {

using device::BufferView;

/// An empty view counts where it touches another, as the pointer to an array's end does.
bool mustShareBinding(const BufferView &one, const BufferView &other, Reach reach) {
  if (reach == Reach::Allocations) return one.buffer->handle == other.buffer->handle;
  const bool touch =
      one.buffer->handle == other.buffer->handle && one.first() <= other.end() && other.first() <= one.end();
  return one.size && other.size ? one.overlaps(other) : touch;
}

/// Views that overlap become aliases, and each that does not start where its binding can gets an offset.
void placeBuffers(const Signature &signature, std::span<const Value> values, const device::Adapter &adapter,
                  Reach reach, std::vector<std::string> &options) {
  const uint64_t alignment = std::max<uint64_t>(sizeof(uint32_t), adapter.limits.minStorageBufferOffsetAlignment);
  const auto viewOf = [&](size_t index) {
    const Argument &argument = signature.arguments[index];
    return argument.shadow() || argument.isUniform() ? nullptr : std::get_if<BufferView>(&values[index]);
  };
  std::vector<size_t> group(values.size());
  std::iota(group.begin(), group.end(), 0);
  for (size_t index = 0; index < values.size(); ++index)
    for (size_t earlier = 0; viewOf(index) && earlier < index; ++earlier)
      if (viewOf(earlier) && group[earlier] != group[index] &&
          mustShareBinding(*viewOf(earlier), *viewOf(index), reach)) {
        options.push_back(concat("--alias=", earlier, '=', index));
        std::ranges::replace(group, size_t{group[index]}, size_t{group[earlier]});
      }

  for (size_t index = 0; index < values.size(); ++index) {
    const BufferView *view = viewOf(index);
    if (!view) continue;
    const Argument &argument = signature.arguments[index];
    if (view->offset % std::max(argument.data().alignment, 1U))
      misuse("'", argument.name, "' must start at a multiple of ", argument.data().alignment, " bytes, not at ",
             view->offset);
    bool needsOffset = reach == Reach::Allocations ? view->offset : view->offset % alignment;
    uint64_t start = view->offset;
    for (size_t other = 0; other < values.size(); ++other)
      if (group[other] == group[index]) start = std::min(start, viewOf(other)->first());
    needsOffset |= start < view->offset;
    if (mustBeLarge(signature, view->end() - start / alignment * alignment, adapter))
      options.push_back(concat("--large=", index));
    if (needsOffset) options.push_back(concat("--view=", index));
  }
}

void shapeGrid(const Grid &grid, const Size3 &size, const device::Adapter &adapter, std::vector<std::string> &options) {
  if (!std::ranges::equal(grid.threads, size, [](uint32_t threads, uint32_t group) { return threads % group == 0; }))
    options.emplace_back("--exact-grid");
  if (grid.offset != Size3()) options.emplace_back("--global-offset");
  if (mustSplit(groupsOf(grid, size), adapter)) options.emplace_back("--split-grid");
}

} // namespace

std::vector<std::string> specialize(const Signature &signature, std::span<const Value> values, const Grid &grid,
                                    const std::optional<Size3> &workgroupSize, Reach reach,
                                    const device::Adapter &adapter) {
  std::vector<std::string> options;
  for (size_t index = 0; index < values.size(); ++index) {
    const Argument &argument = signature.arguments[index];
    const Value &value = values[index];
    checkKind(argument, value);
    if (std::holds_alternative<Null>(value) && !argument.shadow()) options.push_back(concat("--null=", index));
    if (const auto *bytes = std::get_if<WorkgroupBytes>(&value))
      options.push_back(concat("--local=", index, '=', bytes->count));
    if (const auto *sampler = std::get_if<SamplerModes>(&value))
      options.push_back(concat("--sampler=", index, '=', sampler->text));
    if (const auto *image = std::get_if<std::shared_ptr<device::Image>>(&value))
      options.push_back(concat("--format=", index, '=', nameOf((*image)->layout.format)));
  }
  placeBuffers(signature, values, adapter, reach, options);
  const Size3 size = workgroupSize.value_or(signature.workgroupSize);
  if (size != signature.workgroupSize)
    options.push_back(concat("--workgroup-size=", size[0], ',', size[1], ',', size[2]));
  shapeGrid(grid, size, adapter, options);
  return options;
}

} // namespace unpoint::runtime
