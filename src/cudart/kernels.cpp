#include "cudart/kernels.h"

#include "abi/alignment.h"
#include "cudart/session.h"
#include "runtime/specialization.h"

#include <cstring>

namespace unpoint::cudart {
namespace {

constexpr std::pair<cudaLimit, std::string_view> limitOptions[] = {{cudaLimitMallocHeapSize, "--heap="},
                                                                   {cudaLimitPrintfFifoSize, "--print-buffer="}};

bool holdsPointer(const DataType &type) {
  return type.kind == DataType::Kind::Pointer || std::ranges::any_of(type.parts, holdsPointer);
}

/// Then its image may not count all its shared memory.
bool mayUseOtherFiles(const Launch &launch) { return launch.image->kind == CudaImage::relocatable; }

void checkShape(dim3 grid, dim3 block, const CudaImage::Kernel &kernel, const device::Adapter &adapter) {
  const uint64_t threads = uint64_t{block.x} * block.y * block.z;
  require(threads && threads <= mostThreadsInBlock && std::max(block.x, block.y) <= mostThreadsInBlock &&
              block.z <= mostBlockDepth && grid.x && grid.x <= INT32_MAX && grid.y && grid.z &&
              std::max(grid.y, grid.z) <= mostGridHeight,
          cudaErrorInvalidConfiguration);
  require(!kernel.mostThreads || threads <= kernel.mostThreads);
  if (threads > adapter.limits.maxComputeWorkGroupInvocations)
    throw Error(cudaErrorLaunchOutOfResources, "a block of ", threads, " threads is too large: ", adapter.info.name,
                " runs at most ", adapter.limits.maxComputeWorkGroupInvocations);
  if (uint64_t{grid.x} * block.x > UINT32_MAX)
    throw Error(cudaErrorInvalidConfiguration, "a grid must have fewer than 2^32 threads along x");
}

} // namespace

void checkSharedBytes(uint64_t bytes) {
  if (bytes > mostSharedBytes)
    throw Error(cudaErrorInvalidValue, bytes, " bytes of shared memory are too many: a block may have ",
                mostSharedBytes);
}

Kernels::Linked &Kernels::linkedFor(const CudaImage &image) {
  if (const auto known = programs.find(&image); known != programs.end() && image.kind != CudaImage::relocatable)
    return known->second;
  const std::vector<const CudaImage *> images = registry().linkedWith(image);
  Linked &linked = programs[images.front()];
  if (linked.imageCount == images.size()) return linked;
  UnpointJob job;
  for (const CudaImage *part : images) {
    const std::string &path =
        job.content.inputs.emplace_back(concat("/device-code/", job.content.inputs.size(), ".bc"));
    job.content.memoryFiles.emplace_back(path, part->bitcode);
    job.content.options.insert(job.content.options.end(), part->options.begin(), part->options.end());
  }
  linked = {std::make_unique<UnpointProgram>(session.device, compiler, job), {}, images.size()};
  // This guess saves compiling a kernel twice.
  const auto carriesPointer = [](const Argument &argument) {
    return argument.kind() == Argument::Kind::Value && holdsPointer(argument.data().type);
  };
  for (const Signature &signature : linked.program->kernels->entries())
    linked.entries[signature.selector] = {linked.program.get(), &signature,
                                          std::ranges::any_of(signature.arguments, carriesPointer)};
  return linked;
}

Kernels::Entry &Kernels::entryFor(const CudaImage &image, std::string_view symbol) {
  return linkedFor(image).entries.at(symbol);
}

void Kernels::setLimit(cudaLimit limit, size_t value) {
  limits[limit] = value;
  for (auto &[image, linked] : programs)
    for (auto &[symbol, entry] : linked.entries) entry.last.reset();
}

uint8_t *Kernels::addressOf(Registered<CudaImage::Variable> variable) {
  const auto [image, item] = variable;
  uint8_t *&address = variables[{registry().linkedWith(*image).front(), item->symbol}];
  if (address) return address;
  const auto isIt = [&](const auto &registered) { return registered.second.item == item; };
  const auto host = std::ranges::find_if(registry().variables, isIt);
  const uint64_t size = std::max<uint64_t>(item->size, 1);
  const Memory::Allocation &allocation =
      item->isManaged && host != registry().variables.end()
          ? session.memory.registerHost(const_cast<void *>(host->first), size, cudaMemoryTypeManaged)
          : session.memory.allocate(size, cudaMemoryTypeDevice, /*isAlone=*/true);
  allocation.block->isReachable = false;
  address = allocation.address();
  hasManagedVariable |= allocation.isRegistered;
  if (!allocation.isRegistered) session.queue.fill(allocation.block->buffer, 0);
  // The host may have written to its own copy since the device was reset.
  const bool isKept = allocation.isRegistered && !registry().initialized.insert(item).second;
  if (!item->initializer.empty() && !isKept) run({image, item->initializer});
  return address;
}

uint8_t *Kernels::addressOf(const CudaImage &image, const Argument &variable) {
  const std::string &symbol = *variable.buffer().variable;
  for (const CudaImage *part : registry().linkedWith(image))
    if (const auto found = std::ranges::find(part->variables, symbol, &CudaImage::Variable::symbol);
        found != part->variables.end())
      return addressOf({part, &*found});
  throw Error(cudaErrorInvalidSymbol, "no file defines the variable '", variable.name, "'");
}

Launch Kernels::describe(const void *kernel, dim3 grid, dim3 block, void *const *arguments, size_t sharedBytes) {
  const auto found = registry().kernels.find(kernel);
  if (found == registry().kernels.end())
    throw Error(cudaErrorInvalidDeviceFunction,
                "a launch names a function that the device's side of the program does not define");
  const auto [image, item] = found->second;
  const device::Adapter &adapter = session.device.context->adapter;
  checkShape(grid, block, *item, adapter);
  checkSharedBytes(sharedBytes + item->sharedBytes);
  Launch launch{image, item->symbol, grid, block, sharedBytes, sharedBytes + item->sharedBytes};
  for (const Argument &argument : entryFor(*image, item->symbol).signature->arguments) {
    if (argument.isVariable()) break;
    const auto *start = static_cast<const uint8_t *>(given(arguments + launch.arguments.size()));
    launch.arguments.emplace_back(
        start, start + (argument.kind() == Argument::Kind::Value ? argument.data().size() : sizeof(void *)));
  }
  return launch;
}

runtime::Value Kernels::valueOf(const Argument &argument, const Bytes &bytes) const {
  if (argument.kind() == Argument::Kind::Value) return bytes;
  const void *pointer = nullptr;
  std::memcpy(static_cast<void *>(&pointer), bytes.data(), sizeof pointer);
  if (!pointer) return runtime::Null();
  if (std::optional<device::BufferView> view = session.memory.viewFrom(pointer)) return std::move(*view);
  // It may be to a function or into the device's heap, or be only a number.
  return bytes;
}

uint64_t Kernels::spilledBytesOf(const Launch &launch, const Entry &entry) const {
  const uint64_t most = session.device.context->adapter.limits.maxComputeSharedMemorySize;
  if (launch.allSharedBytes <= most && launch.allSharedBytes < entry.leastSpilled) return 0;
  constexpr uint64_t padding = 4096; // for the variables' alignments
  return alignUp(mayUseOtherFiles(launch) ? mostSharedBytes : launch.allSharedBytes, padding) + padding;
}

device::BufferView Kernels::spillBuffer(const Launch &launch, const Entry &entry, uint64_t bytesOfBlock) {
  const device::Adapter &adapter = session.device.context->adapter;
  const uint64_t blocks = uint64_t{launch.grid.x} * launch.grid.y * launch.grid.z;
  const uint64_t room = std::min<uint64_t>(maxBufferBytes, entry.followsPointers ? adapter.limits.maxStorageBufferRange
                                                                                 : adapter.largestAllocation);
  if (blocks > room / bytesOfBlock)
    throw Error(cudaErrorLaunchOutOfResources, "a grid of ", blocks, " blocks is too large: ", adapter.info.name,
                " has only ", adapter.limits.maxComputeSharedMemorySize,
                " bytes of shared memory, and the buffer that "
                "takes its place has room for ",
                room / bytesOfBlock, " blocks of this kernel");
  const uint64_t bytes = blocks * bytesOfBlock;
  if (!spill || session.memory.viewFrom(spill)->size < bytes) {
    session.synchronize();
    if (spill) session.memory.release(std::exchange(spill, nullptr));
    const Memory::Allocation &allocation = session.memory.allocate(bytes, cudaMemoryTypeDevice, /*isAlone=*/true);
    allocation.block->isReachable = false;
    spill = allocation.address();
  }
  return session.memory.viewFrom(spill)->part(0, bytes);
}

std::vector<std::string> Kernels::optionsFor(const Launch &launch, const Entry &entry,
                                             std::span<const runtime::Value> values, const Grid &grid) const {
  Signature fitted = *entry.signature;
  fitted.arguments.resize(values.size(), {.name = "spare"});
  std::vector<std::string> options;
  for (size_t index = 0; index < entry.signature->arguments.size(); ++index) {
    if (fitted.arguments[index].kind() == Argument::Kind::Value || !std::holds_alternative<Bytes>(values[index]))
      continue;
    fitted.arguments[index].form = addressArgument();
    options.push_back(concat("--address=", index));
  }
  std::ranges::move(runtime::specialize(fitted, values, grid, Size3{launch.block.x, launch.block.y, launch.block.z},
                                        entry.followsPointers ? runtime::Reach::Allocations : runtime::Reach::Views,
                                        session.device.context->adapter),
                    std::back_inserter(options));
  options.push_back(concat("--dynamic-shared=", launch.sharedBytes));
  for (const auto &[limit, option] : limitOptions)
    if (limits.contains(limit)) options.push_back(concat(option, limits.at(limit)));
  return options;
}

/// A kernel that follows a pointer from memory is bound to every buffer. Any other has one spare buffer, without
/// which the compiler would not say so.
const runtime::Program::Variant &Kernels::fit(const Launch &launch, Entry &entry, std::vector<runtime::Value> &values,
                                              const Grid &grid) {
  const size_t own = entry.signature->arguments.size();
  values.resize(own);
  if (entry.followsPointers) {
    for (const uint8_t *variable : entry.variables) session.memory.find(variable)->first->block->isReachable = true;
    std::ranges::move(session.memory.reachable(), std::back_inserter(values));
  }
  if (!unused) unused = session.memory.allocate(1, cudaMemoryTypeDevice, /*isAlone=*/true).block->buffer;
  if (values.size() == own) values.emplace_back(unused);
  const size_t spares = values.size() - own;
  const uint64_t spilled = spilledBytesOf(launch, entry);
  if (spilled) values.emplace_back(spillBuffer(launch, entry, spilled));
  if (entry.last && entry.last->fits(launch, values)) return *entry.last->variant;

  std::vector<std::string> options = optionsFor(launch, entry, values, grid);
  options.push_back(concat("--spare-buffers=", spares));
  if (spilled) options.push_back(concat("--spill-shared=", spilled));
  entry.last.reset();
  try {
    const auto &variant = entry.program->kernels->variantFor({entry.signature, std::move(options)});
    if (!variant.kernel.loaded->keepsAddresses || std::exchange(entry.followsPointers, true))
      return *entry.last.emplace(launch, values, variant).variant;
  } catch (const RunError &error) {
    // Warps take workgroup memory too, and only the compiler knows how much.
    if (error.cause != RunError::Cause::Refusal || spilled || !(launch.allSharedBytes || mayUseOtherFiles(launch)))
      throw;
    entry.leastSpilled = launch.allSharedBytes;
  }
  return fit(launch, entry, values, grid);
}

void Kernels::run(const Launch &launch) {
  Entry &entry = entryFor(*launch.image, launch.symbol);
  const Signature &signature = *entry.signature;
  const std::span variableArguments = std::span(signature.arguments).subspan(launch.arguments.size());
  if (entry.variables.size() != variableArguments.size()) {
    std::vector<uint8_t *> addresses;
    for (const Argument &argument : variableArguments) addresses.push_back(addressOf(*launch.image, argument));
    entry.variables = std::move(addresses);
  }
  std::vector<runtime::Value> values;
  values.reserve(signature.arguments.size() + 1);
  for (const Bytes &bytes : launch.arguments) values.push_back(valueOf(signature.arguments[values.size()], bytes));
  for (const uint8_t *variable : entry.variables) values.emplace_back(*session.memory.viewFrom(variable));

  const Grid grid{{launch.grid.x * launch.block.x, launch.grid.y * launch.block.y, launch.grid.z * launch.block.z}};
  const runtime::Program::Variant &variant = fit(launch, entry, values, grid);
  UnpointProgram &program = *entry.program;
  program.kernels->launch(variant, session.queue, values, grid, session.reports);
  if (hasManagedVariable && variant.kernel.loaded->keepsAddresses && !std::exchange(hasWarnedOfAddresses, true))
    tell(Severity::Warning, "a kernel loads or stores pointers, and a __managed__ variable has another address in "
                            "kernels than on the host; take that with cudaGetSymbolAddress");
  hasUsedHeap |= variant.kernel.loaded->findInternal(InternalBuffer::Role::Heap) != nullptr;
  std::fputs(program.takeWarnings().c_str(), stderr);
}

} // namespace unpoint::cudart
