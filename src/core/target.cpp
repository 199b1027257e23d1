#include "core/target.h"

namespace unpoint {
namespace {

using enum Feature;

constexpr std::array<TargetTraits, 5> targets = {{
    {Target::Spirv,
     "spirv",
     ".spv",
     {Int8, Int16, Int64, F16, F64, Fma, Subgroups, Storage8, Storage16, Filter32, CubeArrays},
     true,
     true,
     true,
     true,
     true,
     true},
    {Target::Wgsl, "wgsl", ".wgsl", {Fma, Subgroups, Filter32}, true, true, false},
    {Target::Glsl, "glsl", ".glsl", {Fma, Subgroups, Filter32, CubeArrays}, true, true, true, true, true, true},
    {Target::Hlsl, "hlsl", ".hlsl", {Subgroups, Filter32}, true, false, true, false, false, true},
    {Target::Msl, "msl", ".metal", {Fma, Subgroups, Filter32}, false, true, false, true, true},
}};

std::optional<Target> targetWith(std::string_view TargetTraits::*property, std::string_view value) {
  for (const TargetTraits &traits : targets)
    if (traits.*property == value) return traits.target;
  return std::nullopt;
}

} // namespace

const TargetTraits &traitsOf(Target target) { return targets.at(static_cast<size_t>(target)); }
std::string_view nameOf(Target target) { return traitsOf(target).name; }
std::optional<Target> targetNamed(std::string_view name) { return targetWith(&TargetTraits::name, name); }

std::optional<Target> targetWithExtension(std::string_view extension) {
  return targetWith(&TargetTraits::extension, extension);
}

} // namespace unpoint
