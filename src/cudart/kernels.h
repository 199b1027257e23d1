#pragma once

#include "api/program.h"
#include "cudart/launch.h"
#include "cudart/memory.h"
#include "cudart/registry.h"

namespace unpoint::cudart {

struct Session;

/// Throws if CUDA allows a block no such amount.
void checkSharedBytes(uint64_t bytes);

/// The program's kernels and variables on one device.
class Kernels {
public:
  explicit Kernels(Session &session) : session(session) {}

  /// `arguments` points to each of them.
  Launch describe(const void *kernel, dim3 grid, dim3 block, void *const *arguments, size_t sharedBytes);
  void run(const Launch &launch);
  /// The first call allocates and initializes it.
  uint8_t *addressOf(Registered<CudaImage::Variable> variable);
  void setLimit(cudaLimit limit, size_t value);

  std::map<cudaLimit, size_t> limits; ///< those that the host has set
  bool hasUsedHeap = false;

private:
  struct Entry {
    UnpointProgram *program = nullptr;
    const Signature *signature = nullptr;
    bool followsPointers = false;
    std::vector<uint8_t *> variables; ///< of its last arguments, once it has run
    std::optional<Fit> last;
    size_t leastSpilled = SIZE_MAX; ///< the device has refused it with so much shared memory
  };
  struct Linked {
    std::unique_ptr<UnpointProgram> program;
    std::map<std::string_view, Entry> entries;
    size_t imageCount = 0;
  };

  Linked &linkedFor(const CudaImage &image);
  Entry &entryFor(const CudaImage &image, std::string_view symbol);
  uint8_t *addressOf(const CudaImage &image, const Argument &variable);
  runtime::Value valueOf(const Argument &argument, const Bytes &bytes) const;
  /// For each block, if its shared memory must lie in a buffer. Otherwise 0.
  uint64_t spilledBytesOf(const Launch &launch, const Entry &entry) const;
  device::BufferView spillBuffer(const Launch &launch, const Entry &entry, uint64_t bytesOfBlock);
  std::vector<std::string> optionsFor(const Launch &launch, const Entry &entry, std::span<const runtime::Value> values,
                                      const Grid &grid) const;
  const runtime::Program::Variant &fit(const Launch &launch, Entry &entry, std::vector<runtime::Value> &values,
                                       const Grid &grid);

  Session &session;
  UnpointCompiler compiler{nullptr};
  // Both by the first of the images that are linked together.
  std::map<const CudaImage *, Linked> programs;
  std::map<std::pair<const CudaImage *, std::string>, uint8_t *> variables;
  std::shared_ptr<device::Buffer> unused;
  const uint8_t *spill = nullptr;
  bool hasManagedVariable = false, hasWarnedOfAddresses = false;
};

} // namespace unpoint::cudart
