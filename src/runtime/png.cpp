#include "runtime/array.h"
#include "runtime/error.h"
#include "runtime/numbers.h"

#include <png.h>

#include <cmath>

namespace unpoint::runtime {
namespace {

Bytes toSamples(const Field &number, std::span<const uint8_t> bytes) {
  Bytes samples(bytes.size() / number.size);
  for (size_t index = 0; index < samples.size(); ++index) {
    const auto item = bytes.subspan(index * number.size, number.size);
    if (number.kind == Field::Kind::Float)
      samples[index] = std::lround(255 * std::fmin(std::fmax(readFloat(number, item), 0), 1));
    else if (number.kind == Field::Kind::Bool)
      samples[index] = item.front() ? 255 : 0;
    else
      samples[index] = item.back();
  }
  return samples;
}

} // namespace

std::string encodePng(const ArrayType &type, std::span<const uint8_t> bytes) {
  const std::vector<uint64_t> &shape = type.shape;
  const bool integer = type.number.kind != Field::Kind::Float;
  const bool packed = integer && type.number.size == 4;
  const uint64_t channels = (shape.size() == 3 ? shape[2] : 1) * (packed ? 4 : 1);
  if (shape.size() < 2 || shape.size() > 3 || bytes.empty() || channels > 4 || !type.record.empty() ||
      (integer && type.number.size > 4))
    fail("a picture needs --threads WIDTH,HEIGHT and, for each thread, one 32-bit RGBA pixel or 1 to 4 channels");

  constexpr std::array<uint32_t, 4> formats = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<uint32_t>(shape[1]),
                  .height = static_cast<uint32_t>(shape[0]),
                  .format = formats.at(channels - 1)};
  const Bytes samples = packed ? Bytes(bytes.begin(), bytes.end()) : toSamples(type.number, bytes);
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  if (!png_image_write_to_memory(&image, file.data(), &size, 0, samples.data(), 0, nullptr))
    fail(std::string_view(image.message));
  file.resize(size);
  return file;
}

} // namespace unpoint::runtime
