// The words of the text form, indexed by the enumerations that they spell.
#pragma once

#include <array>
#include <string_view>

namespace unpoint::shader::spelling {

inline constexpr std::array<std::string_view, 8> scalars = {"bool", "u8", "u16", "u32", "u64", "f16", "f32", "f64"};
inline constexpr std::array<std::string_view, 9> spaces = {
    "local", "private", "constant", "workgroup", "storage", "uniform", "push_constant", "texture", "sampler"};
inline constexpr std::array<std::string_view, 3> stages = {"compute", "vertex", "fragment"};

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool startsWord(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
inline bool continuesWord(char c) { return startsWord(c) || isDigit(c) || c == '.'; }

} // namespace unpoint::shader::spelling
