#include "device/shader.h"

#include "abi/error.h"

#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <unordered_map>

namespace unpoint::device {
namespace {

void forEachInstruction(const Shader &shader, const auto &visit) {
  constexpr size_t headerWords = 5;
  const std::span<const uint32_t> code = shader.code;
  for (size_t at = headerWords, count = 0; at < code.size(); at += count) {
    count = code[at] >> spv::WordCountShift;
    if (count == 0 || at + count > code.size()) fail("the code is not SPIR-V");
    visit(static_cast<spv::Op>(code[at] & spv::OpCodeMask), code.subspan(at + 1, count - 1));
  }
}

} // namespace

Shader::Shader(std::string_view spirv, std::string symbol, Stage stage)
    : code(spirv.size() / sizeof(uint32_t)), symbol(std::move(symbol)), stage(stage) {
  std::copy_n(spirv.begin(), code.size() * sizeof(uint32_t), reinterpret_cast<char *>(code.data()));
}

uint64_t Shader::workgroupBytes() const {
  std::unordered_map<uint32_t, uint64_t> size; // of a type or of what it points to; for a constant, its value
  uint64_t total = 0;
  forEachInstruction(*this, [&](spv::Op op, std::span<const uint32_t> operands) {
    switch (op) {
    case spv::Op::OpTypeBool: size[operands[0]] = 4; break;
    case spv::Op::OpTypeInt:
    case spv::Op::OpTypeFloat: size[operands[0]] = operands[1] / 8; break;
    case spv::Op::OpTypeVector: size[operands[0]] = size[operands[1]] * operands[2]; break;
    case spv::Op::OpTypeArray: size[operands[0]] = size[operands[1]] * size[operands[2]]; break;
    case spv::Op::OpTypePointer: size[operands[0]] = size[operands[2]]; break;
    case spv::Op::OpConstant: size[operands[1]] = operands[2]; break;
    case spv::Op::OpTypeStruct:
      for (const uint32_t member : operands.subspan(1)) size[operands[0]] += size[member];
      break;
    case spv::Op::OpVariable:
      if (static_cast<spv::StorageClass>(operands[2]) == spv::StorageClass::Workgroup) total += size[operands[0]];
      break;
    default: break;
    }
  });
  return total;
}

std::vector<uint32_t> Shader::capabilities() const {
  std::vector<uint32_t> found;
  forEachInstruction(*this, [&](spv::Op op, std::span<const uint32_t> operands) {
    if (op == spv::Op::OpCapability) found.push_back(operands[0]);
  });
  return found;
}

bool Shader::asksForLengths() const {
  bool asks = false;
  forEachInstruction(*this, [&](spv::Op op, std::span<const uint32_t>) { asks |= op == spv::Op::OpArrayLength; });
  return asks;
}

} // namespace unpoint::device
