// From `--arg NAME=VALUE` to bytes.
#pragma once

#include "cli/request.h"
#include "cli/texture_arguments.h"
#include "formats/array.h"

namespace unpoint::cli {

struct KernelArguments {
  /// Both have one item for each argument. Aliased buffers leave theirs to their owner.
  std::vector<Bytes> bytes;
  std::vector<std::optional<formats::ArrayType>> types; ///< known if it came from a `.npy` file
};

/// What fills the seeds of a derivative that `--arg` does not give.
enum class Seeds : uint8_t { Ones, Random };

/// Leaves out textures and samplers. `textures` are needed for their shadows.
KernelArguments readArguments(const EntryPoint &entry, std::span<const Assignment> assignments,
                              Seeds seeds = Seeds::Ones, const Textures &textures = {});

/// The index of the argument that `option` names; for an aliased buffer, that of its owner.
size_t argumentNamed(const EntryPoint &entry, const std::string &name, std::string_view option);

/// The data of one buffer or value. Its type has no shape unless it came from a `.npy` file.
formats::Array readArgument(const Argument &argument, std::string_view text);

/// A `.npy` file, a `.png` file or the raw bytes, by the path's extension. Throws a `RunError` if they make no picture.
std::string encodeFor(std::string_view path, const formats::ArrayType &type, std::span<const uint8_t> bytes);

bool hasExtension(std::string_view path, std::string_view extension);

} // namespace unpoint::cli
