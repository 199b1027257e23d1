// What the libFuzzer targets share. Each defines `check`, and asserts what must hold of a parser's result.
#pragma once

#include <cassert>
#include <cstdint>
#include <string_view>

void check(std::string_view input);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check({reinterpret_cast<const char *>(data), size});
  return 0;
}
