#include "abi/cuda_image.h"

#include <gtest/gtest.h>

using namespace unpoint;
using namespace std::string_view_literals;

// Programs hold these bytes, so they are spelled out and must never change.
TEST(CudaImage, Format1IsRead) {
  constexpr std::string_view stored = "\1\0\0\0"                      // format
                                      "\2\0\0\0\0\0\0\0dc"            // kind
                                      "\x50\0\0\0"                    // architecture
                                      "\1\0\0\0\0\0\0\0"              // options
                                      "\3\0\0\0\0\0\0\0-O0"           //
                                      "\1\0\0\0\0\0\0\0"              // kernels
                                      "\1\0\0\0\0\0\0\0k"             //
                                      "\3\0\0\0\0\0\0\0k.x"           //
                                      "\0\4\0\0\0\1\0\0"              //
                                      "\1\0\0\0\0\0\0\0"              // variables
                                      "\1\0\0\0\0\0\0\0v"             //
                                      "\3\0\0\0\0\0\0\0v.x"           //
                                      "\x0c\0\0\0\0\0\0\0\1"          //
                                      "\3\0\0\0\0\0\0\0set"           //
                                      "\4\0\0\0\0\0\0\0BC\xc0\xde"sv; // bitcode
  encoding::Decoder decoder{stored};
  const auto image = decoder.next<CudaImage>();
  EXPECT_TRUE(decoder.rest.empty());
  EXPECT_EQ(std::tie(image.format, image.kind, image.architecture), std::tuple(1U, "dc", 80U));
  EXPECT_EQ(image.options, std::vector<std::string>{"-O0"});
  ASSERT_EQ(image.kernels.size(), 1U);
  const CudaImage::Kernel &kernel = image.kernels[0];
  EXPECT_EQ(std::tie(kernel.name, kernel.symbol, kernel.sharedBytes, kernel.mostThreads),
            std::tuple("k", "k.x", 1024U, 256U));
  ASSERT_EQ(image.variables.size(), 1U);
  const CudaImage::Variable &variable = image.variables[0];
  EXPECT_EQ(std::tie(variable.name, variable.symbol, variable.size, variable.isManaged, variable.initializer),
            std::tuple("v", "v.x", 12U, true, "set"));
  EXPECT_EQ(image.bitcode, "BC\xc0\xde");
}
