// Fits soft ellipses to a picture by gradient descent, with the reverse-mode derivative of the kernel in paint.cpp.
//
//   unpoint-fit KERNEL.cpp TARGET.png RESULT.png [STEPS]
#include "paint.h"

#include <png.h>
#include <unpoint/unpoint.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <random>

namespace {

constexpr size_t blobCount = 200;
constexpr size_t numbersInBlob = sizeof(Blob) / sizeof(float);
constexpr int reports = 10;
/// About how far one step moves each number of a blob.
constexpr Blob rates = {0.004f, 0.004f, 0.06f, 0.04f, 0.04f, 0.1f, {0.02f, 0.02f, 0.02f}};

struct Picture {
  uint32_t width, height;
  std::vector<float> channels; ///< red, green and blue of each pixel, from 0 to 1
};

Picture readPicture(const char *path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path)) {
    image.format = PNG_FORMAT_RGB;
    std::vector<uint8_t> bytes(size_t{3} * image.width * image.height);
    if (png_image_finish_read(&image, nullptr, bytes.data(), 0, nullptr)) {
      Picture picture{image.width, image.height};
      for (const uint8_t byte : bytes) picture.channels.push_back(byte / 255.f);
      return picture;
    }
  }
  throw std::runtime_error(std::string("cannot read '") + path + "': " + image.message);
}

void writePicture(const char *path, const Picture &picture) {
  std::vector<uint8_t> bytes;
  bytes.reserve(picture.channels.size());
  for (const float channel : picture.channels) bytes.push_back(std::lround(255 * std::clamp(channel, 0.f, 1.f)));
  png_image image{.version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height};
  image.format = PNG_FORMAT_RGB;
  if (!png_image_write_to_file(&image, path, 0, bytes.data(), 0, nullptr))
    throw std::runtime_error(std::string("cannot write '") + path + "': " + image.message);
}

/// Large ones first, each with the colour of the pixel under it.
std::vector<float> scatterBlobs(const Picture &target) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run gives the same picture
  std::vector<float> numbers(blobCount * numbersInBlob);
  for (size_t n = 0; n < blobCount; ++n) {
    const size_t column = random() % target.width, row = random() % target.height;
    const float *under = &target.channels[3 * (row * target.width + column)];
    const float size = std::log(0.5f / std::sqrt(n + 1.f)), height = target.height;
    const Blob blob = {column / height, row / height, float(n), size, size, 1, {under[0], under[1], under[2]}};
    std::memcpy(&numbers[n * numbersInBlob], &blob, sizeof blob);
  }
  return numbers;
}

/// Adam: each number moves by its recent mean gradient, divided by the recent size of that.
class Optimizer {
public:
  void step(std::vector<float> &numbers, const std::vector<float> &gradient, float pace) {
    constexpr float meanDecay = 0.9f, squareDecay = 0.99f;
    const auto rate = std::bit_cast<std::array<float, numbersInBlob>>(rates);
    ++steps;
    for (size_t n = 0; n < numbers.size(); ++n) {
      means[n] = std::lerp(gradient[n], means[n], meanDecay);
      squares[n] = std::lerp(gradient[n] * gradient[n], squares[n], squareDecay);
      const float mean = means[n] / (1 - std::pow(meanDecay, steps));
      const float size = std::sqrt(squares[n] / (1 - std::pow(squareDecay, steps)));
      numbers[n] -= pace * rate[n % numbersInBlob] * mean / (size + 1e-8f);
    }
  }

private:
  std::array<float, blobCount * numbersInBlob> means{}, squares{};
  int steps = 0;
};

/// The differentiated kernel and its data, on a device.
class Painter {
  using Floats = unpoint::Buffer<float>;

public:
  Painter(const std::string &source, const Picture &target)
      : program(device, {source}, {"-ffast-math", "--differentiate=reverse", "--of=errors", "--wrt=blobs"}),
        width(target.width), height(target.height) {
    queue.write(wanted, target.channels);
  }

  void paint(const std::vector<float> &numbers) const {
    using unpoint::named;
    queue.write(blobs, numbers);
    queue.fill(gradient, 0);                            // the kernel adds to it
    queue.fill(weights, std::bit_cast<uint32_t>(1.0f)); // so the gradient is that of the sum of the errors
    queue.launch(program, "paint", {width, height}, named("errors", errors), named("picture", picture),
                 named("target", wanted), named("blobs", blobs), named("width", width), named("height", height),
                 named("d_errors", weights), named("d_blobs", gradient));
  }

  std::vector<float> read(const Floats &buffer) const { return queue.read(buffer); }

private:
  unpoint::Device device;
  unpoint::Queue queue{device};
  unpoint::Program program;
  uint32_t width, height;
  size_t pixels = size_t{width} * height;
  Floats wanted{device, 3 * pixels}, weights{device, pixels}, blobs{device, blobCount * numbersInBlob};

public:
  Floats errors{device, pixels}, picture{device, 3 * pixels}, gradient{device, blobs.size()};
};

void showProgress(int step, const std::vector<float> &errors) {
  const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / (3.0 * errors.size());
  const double decibels = -10 * std::log10(mean);
  const std::string bar(std::clamp(2 * decibels, 0.0, 80.0), '#');
  std::printf("step %4d  error %.5f  %5.2f dB  %s\n", step, mean, decibels, bar.c_str());
  std::fflush(stdout);
}

void fit(const char *source, const char *targetPath, const char *resultPath, int steps) {
  const Picture target = readPicture(targetPath);
  const Painter painter(source, target);
  std::vector<float> blobs = scatterBlobs(target);
  Optimizer optimizer;
  for (int step = 0; step <= steps; ++step) {
    painter.paint(blobs);
    if (step % std::max(steps / reports, 1) == 0 || step == steps) {
      showProgress(step, painter.read(painter.errors));
      writePicture(resultPath, {target.width, target.height, painter.read(painter.picture)});
    }
    optimizer.step(blobs, painter.read(painter.gradient), 1 - 0.9f * step / steps);
  }
}

} // namespace

int main(int argc, char **argv) try {
  const std::string_view count = argc == 5 ? argv[4] : "200";
  int steps = 0;
  const bool isNumber = std::from_chars(count.begin(), count.end(), steps).ptr == count.end();
  if (argc < 4 || argc > 5 || !isNumber || steps < 1) {
    std::fputs("usage: unpoint-fit KERNEL.cpp TARGET.png RESULT.png [STEPS]\n", stderr);
    return 2;
  }
  fit(argv[1], argv[2], argv[3], steps);
} catch (const std::runtime_error &error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
