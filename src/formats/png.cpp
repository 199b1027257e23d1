#include "abi/error.h"
#include "formats/array.h"
#include "formats/numbers.h"

#include <png.h>

#include <cmath>

namespace unpoint::formats {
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

/// libpng's simplified reader is of no use here, since it corrects gamma.
class PngReader {
public:
  explicit PngReader(std::string_view file) : rest(file) {}
  PngReader(const PngReader &) = delete;
  PngReader &operator=(const PngReader &) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  Array read() {
    // libpng reports an error by a jump to here, past frames that own nothing.
    if (setjmp(png_jmpbuf(png))) fail(error); // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
    readHeader();
    png_read_image(png, rows.data());
    png_read_end(png, nullptr);
    return std::move(array);
  }

private:
  void readHeader() {
    png_set_read_fn(png, this, take);
    png_read_info(png, info);
    // Before memory is taken on the header's word alone.
    constexpr size_t bestCompression = 1032;
    if (png_get_image_height(png, info) * png_get_rowbytes(png, info) / bestCompression > rest.size())
      png_error(png, "the file is too short for the size that its header gives");
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    png_set_swap(png);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const size_t height = png_get_image_height(png, info), rowBytes = png_get_rowbytes(png, info);
    if (height * rowBytes > maxBufferBytes) png_error(png, "a picture must be below 2 GiB");
    array.type.number.size = png_get_bit_depth(png, info) / 8;
    array.type.shape = {height, png_get_image_width(png, info), 4};
    array.bytes.resize(height * rowBytes);
    for (size_t row = 0; row < height; ++row) rows.push_back(&array.bytes[row * rowBytes]);
  }

  static void take(png_structp png, png_bytep bytes, size_t count) {
    std::string_view &rest = static_cast<PngReader *>(png_get_io_ptr(png))->rest;
    if (count > rest.size()) png_error(png, "the file ends too soon");
    std::copy_n(rest.begin(), count, bytes);
    rest.remove_prefix(count);
  }

  static void stop(png_structp png, png_const_charp message) {
    *static_cast<std::string *>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  std::string_view rest;
  std::string error;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &error, stop, [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);
  Array array;
  std::vector<png_bytep> rows;
};

} // namespace

Array decodePng(std::string_view file) { return PngReader(file).read(); }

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

} // namespace unpoint::formats
