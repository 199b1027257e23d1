#include "back/glsl/numbers.h"

#include "back/spirv/float_modes.h"
#include "core/text.h"
#include "shader/features.h"
#include "shader/rewrite.h"

#include <algorithm>

namespace unpoint::back::glsl {
namespace {

using namespace shader;

constexpr NumberSpelling numbers[] = {
    {Scalar::U8, "uint8_t", "int8_t"},
    {Scalar::U16, "uint16_t", "int16_t"},
    {Scalar::U64, "uint64_t", "int64_t"},
    {Scalar::F16, "float16_t", {}, "uint16BitsToFloat16", "float16BitsToUint16"},
    {Scalar::F64, "double", {}, "uint64BitsToDouble", "doubleBitsToUint64"},
};

constexpr std::pair<Feature, std::string_view> extensions[] = {
    {Feature::Int8, "explicit_arithmetic_types_int8"},
    {Feature::Int16, "explicit_arithmetic_types_int16"},
    {Feature::Int64, "explicit_arithmetic_types_int64"},
    {Feature::F16, "explicit_arithmetic_types_float16"},
    {Feature::Atomics64, "atomic_int64"},
    {Feature::FloatAtomics, "atomic_float"},
    {Feature::Storage8, "8bit_storage"},
    {Feature::Storage16, "16bit_storage"},
};

} // namespace

const NumberSpelling *spellingOf(Scalar scalar) {
  const NumberSpelling *found = std::ranges::find(numbers, scalar, &NumberSpelling::scalar);
  return found == std::end(numbers) ? nullptr : found;
}

std::string numberExtensions(FeatureSet used) {
  std::string lines;
  for (const auto &[feature, name] : extensions)
    if (used.has(feature)) lines += concat("#extension GL_EXT_shader_", name, " : require\n");
  return lines;
}

std::string floatModes(FeatureSet used) {
  std::string lines;
  for (const auto [mode, width] : floatModesOf(used)) {
    const spirv::ModeSpelling numbered = spirv::spellingOf(mode);
    lines += concat("spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [",
                    static_cast<uint32_t>(numbered.capability), "], ", static_cast<uint32_t>(numbered.mode), ", ",
                    width, "); // ", nameOf(mode), '\n');
  }
  return lines;
}

void expandRemainders(Module &module) {
  const auto matches = [&](const Instruction &remainder) {
    return remainder.op == Op::SRem && module[remainder.type].scalar != Scalar::U32;
  };
  rewrite(module, matches, [](Builder &builder, Instruction &remainder) {
    const ValueId quotient = builder.compute(Op::SDiv, remainder.operands);
    become(remainder, Op::Sub, {remainder.operands[0], builder.compute(Op::Mul, {quotient, remainder.operands[1]})});
  });
}

} // namespace unpoint::back::glsl
