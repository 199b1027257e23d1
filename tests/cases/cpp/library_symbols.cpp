// What the C++ library keeps out of its headers: the type information of fundamental types, and its hash.
#include "../case.h"

#include <string_view>
#include <typeinfo>

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const std::type_info *types[] = {&typeid(int), &typeid(char), &typeid(float)};
  out[0] = *types[in[0] % 3] == *types[in[1] % 3];
  out[1] = types[in[2] % 3]->name()[0];
  out[2] = std::hash<std::string_view>()({reinterpret_cast<const char *>(in), in[3] % 30});
}
