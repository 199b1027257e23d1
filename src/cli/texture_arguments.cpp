#include "cli/texture_arguments.h"

#include "cli/failure.h"
#include "cli/kernel_arguments.h"
#include "front/input.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unpoint::cli {
namespace {

using llvm::StringRef;

formats::Texture blank(const Argument &argument, const TextureType &type, StringRef size) try {
  std::vector<uint32_t> extents;
  for (const StringRef extent : llvm::split(size, ','))
    if (extent.getAsInteger(10, extents.emplace_back())) throw RunError("expected numbers with commas between them");
  return formats::blankTexture(extents, type);
} catch (const RunError &error) {
  wrongUsage("invalid size 'zeros:", size, "' for '", argument.name, "': ", error.what());
}

formats::Texture read(const Argument &argument, const TextureType &type, StringRef text) try {
  if (text.starts_with("zeros:")) return blank(argument, type, text.split(':').second);
  const bool isPng = hasExtension(text, ".png");
  if (!isPng && !hasExtension(text, ".npy"))
    wrongUsage("'", argument.name, "' is a texture, and takes a .png file, a .npy file or zeros:WIDTH,HEIGHT");
  auto file = front::readFile(text.str(), limit::dataFile);
  if (!file) throw RunError(toString(file.takeError()));
  const StringRef contents = (*file)->getBuffer();
  return formats::toTexture(isPng ? formats::decodePng(contents) : formats::decodeNpy(contents), type);
} catch (const RunError &error) {
  refuse("cannot read '", text, "' for '", argument.name, "': ", error.what());
}

} // namespace

Textures readTextures(const EntryPoint &entry, std::span<const Assignment> assignments,
                      Specialization &specialization) {
  std::map<size_t, std::string> given;
  for (const auto &[name, text] : assignments) given[argumentNamed(entry, name, "--arg")] = text;
  Textures textures;
  for (const auto &[index, argument] : llvm::enumerate(entry.arguments)) {
    const auto namesIt = [&](const auto &option) { return findArgument(entry, option.first) == index; };
    if (!isTextureOrSampler(argument)) continue;
    if (llvm::any_of(specialization.samplerStates, namesIt)) {
      if (given.contains(index)) wrongUsage("--arg and --sampler both give '", argument.name, "'");
      continue;
    }
    if (!given.contains(index)) wrongUsage("no value for '", argument.name, "'; add --arg ", argument.name, "=VALUE");
    if (argument.kind() == Argument::Kind::Texture) {
      textures[index] = read(argument, entry.placements[index].texture().type, given[index]);
      specialization.textureFormats.emplace_back(argument.name, textures[index].layout.format);
      continue;
    }
    try {
      specialization.samplerStates.emplace_back(argument.name, parseSampler(given[index]));
    } catch (const std::invalid_argument &error) {
      wrongUsage("invalid value for '", argument.name, "': ", error.what());
    }
  }
  return textures;
}

} // namespace unpoint::cli
