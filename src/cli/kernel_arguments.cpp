#include "cli/kernel_arguments.h"

#include "cli/failure.h"
#include "cli/shadow_arguments.h"
#include "cli/texture_arguments.h"
#include "formats/numbers.h"
#include "front/input.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/raw_ostream.h>

namespace unpoint::cli {
namespace {

using formats::typeName;
using llvm::StringRef;

Bytes parseLiteral(const Argument &argument, StringRef text) {
  llvm::SmallVector<StringRef> numbers;
  text.split(numbers, ',');
  if (numbers.size() != argument.data().fields.size())
    wrongUsage("'", argument.name, "' takes ", argument.data().fields.size(),
               argument.data().fields.size() == 1 ? " number" : " numbers", ", but '", text, "' has ", numbers.size());
  Bytes bytes(argument.data().size());
  for (const auto &[number, field] : llvm::zip(numbers, argument.data().fields))
    if (!formats::parseNumber(number.trim(), field, bytes))
      wrongUsage("invalid value '", number, "' for '", argument.name, "': expected a number that fits ",
                 typeName(field));
  return bytes;
}

Bytes zeros(const Argument &argument, StringRef count) {
  size_t size = 0;
  if (count.getAsInteger(10, size) || size > maxBufferBytes)
    wrongUsage("invalid size 'zeros:", count, "' for '", argument.name, "': expected a number of bytes below 2 GiB");
  return Bytes(size);
}

std::unique_ptr<llvm::MemoryBuffer> readFile(const Argument &argument, StringRef path) {
  auto file = front::readFile(path.str(), limit::dataFile);
  if (!file) refuse("cannot read '", path, "' for '", argument.name, "': ", toString(file.takeError()));
  return std::move(*file);
}

/// NumPy's default types are 64 bits wide, which is seldom what the kernel reads. Bytes stand for anything.
void checkType(const Argument &argument, const formats::ArrayType &type, StringRef path) {
  const std::optional<Field> wanted = formats::numberOf(argument.data());
  const Field &given = type.number;
  if (!wanted || given.size == 1 || (wanted->size == 1 && argument.kind() == Argument::Kind::Buffer)) return;
  const std::string mismatch =
      concat("'", path, "' holds ", typeName(given), ", but '", argument.name, "' takes ", typeName(*wanted));
  if (wanted->size != given.size) refuse(mismatch, "; convert it, or pass a raw file to reinterpret its bytes");
  if ((wanted->kind == Field::Kind::Float) != (given.kind == Field::Kind::Float))
    llvm::errs() << render({.severity = Severity::Warning, .message = mismatch + "; its bits are passed as they are"});
}

formats::Array readNpy(const Argument &argument, StringRef path) {
  try {
    formats::Array array = formats::decodeNpy(readFile(argument, path)->getBuffer());
    checkType(argument, array.type, path);
    return array;
  } catch (const RunError &error) {
    refuse("cannot read '", path, "' for '", argument.name, "': ", error.what());
  }
}

Bytes readUntyped(const Argument &argument, StringRef text) {
  if (argument.kind() == Argument::Kind::Value) return parseLiteral(argument, text);
  if (text.consume_front("zeros:")) return zeros(argument, text);
  const auto file = readFile(argument, text);
  return {file->getBufferStart(), file->getBufferEnd()};
}

bool takesData(const EntryPoint &entry, size_t index) {
  return entry.arguments[index].kind() == Argument::Kind::Value || entry.placements[index].binding;
}

/// Makes the argument buffers point to the buffers that were given, and to null for those named by `--null`.
void writePointers(const EntryPoint &entry, std::span<const Assignment *const> given, std::vector<Bytes> &bytes) {
  for (const auto &[index, pointee] : llvm::enumerate(entry.arguments)) {
    if (!pointee.pointer() || (entry.placements[index].binding && !given[ownerOfBuffer(entry, index)])) continue;
    const Argument &holder = entry.arguments[pointee.pointer()->argument];
    if (!entry.placements[pointee.pointer()->argument].binding) continue;
    Bytes &content = bytes[ownerOfBuffer(entry, pointee.pointer()->argument)];
    if (content.size() < pointee.pointer()->offset + sizeof(uint64_t))
      wrongUsage("'", holder.name, "' is too short to hold the pointer '", pointee.name, "'");
    llvm::support::endian::write64le(&content[pointee.pointer()->offset],
                                     uint64_t{entry.placements[index].buffer().region} << 32);
  }
}

} // namespace

bool hasExtension(std::string_view path, std::string_view extension) {
  return StringRef(path).ends_with_insensitive(extension);
}

formats::Array readArgument(const Argument &argument, std::string_view text) {
  return hasExtension(text, ".npy") ? readNpy(argument, text) : formats::Array{.bytes = readUntyped(argument, text)};
}

std::string encodeFor(std::string_view path, const formats::ArrayType &type, std::span<const uint8_t> bytes) {
  if (hasExtension(path, ".npy")) return formats::encodeNpy(type, bytes);
  if (hasExtension(path, ".png")) return formats::encodePng(type, bytes);
  return {bytes.begin(), bytes.end()};
}

size_t argumentNamed(const EntryPoint &entry, const std::string &name, std::string_view option) {
  if (const auto index = findArgument(entry, name)) return ownerOfBuffer(entry, *index);
  const auto names = llvm::map_range(entry.arguments, [](const Argument &argument) { return argument.name; });
  wrongUsage(option, ": '", entry.name, "' has no argument '", name, "'; it takes (", llvm::join(names, ", "), ")");
}

KernelArguments readArguments(const EntryPoint &entry, std::span<const Assignment> assignments, Seeds seeds,
                              const Textures &textures) {
  std::vector<const Assignment *> given(entry.arguments.size());
  for (const Assignment &assignment : assignments) {
    const auto &[name, text] = assignment;
    const size_t index = argumentNamed(entry, name, "--arg");
    if (entry.arguments[index].kind() == Argument::Kind::Workgroup)
      wrongUsage("'", name, "' is workgroup memory and takes no data; give its size with --local");
    if (!takesData(entry, index) && !isTextureOrSampler(entry.arguments[index]))
      wrongUsage("'", name, "' is null and takes no data");
    if (given[index] && given[index]->second != text)
      wrongUsage("--arg gives '", entry.arguments[index].name, "' two values");
    given[index] = &assignment;
  }

  KernelArguments result{std::vector<Bytes>(given.size()), decltype(result.types)(given.size())};
  for (const auto &[index, argument] : llvm::enumerate(entry.arguments)) {
    if (!takesData(entry, index) || isTextureOrSampler(argument) || ownerOfBuffer(entry, index) != index) continue;
    if (!given[index] && (argument.pointer() || argument.shadow())) continue;
    if (!given[index]) wrongUsage("no value for '", argument.name, "'; add --arg ", argument.name, "=VALUE");
    const std::string &text = given[index]->second;
    formats::Array array = readArgument(argument, text);
    result.bytes[index] = std::move(array.bytes);
    if (hasExtension(text, ".npy")) result.types[index] = std::move(array.type);
  }
  writePointers(entry, given, result.bytes);
  completeShadows(entry, given, seeds, textures, result);
  return result;
}

} // namespace unpoint::cli
