#include "ir/memory.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>

using namespace llvm;

namespace unpoint::ir {
namespace {

constexpr std::pair<Memory, StringLiteral> sections[] = {{Memory::Workgroup, ".workgroup"},
                                                         {Memory::Buffer, ".buffer"},
                                                         {Memory::Parameters, ".parameters"},
                                                         {Memory::Statics, ".statics"}};
constexpr std::pair<Sharing, StringLiteral> marks[] = {{Sharing::Invocation, ".invocation"},
                                                       {Sharing::Dispatch, ".dispatch"}};
constexpr StringLiteral resourceKey = "unpoint.resource";
constexpr StringLiteral membersKey = "unpoint.members";

} // namespace

Memory memoryOf(const Value &object) {
  const auto *variable = dyn_cast<GlobalVariable>(&object);
  if (!variable) return Memory::Private;
  for (const auto &[memory, section] : sections)
    if (variable->getSection() == section) return memory;
  return variable->isConstant() ? Memory::Constant : Memory::Private;
}

void setMemory(GlobalVariable &variable, Memory memory) {
  variable.setConstant(memory == Memory::Constant || memory == Memory::Parameters);
  variable.setSection("");
  for (const auto &[marked, section] : sections) {
    if (marked != memory) continue;
    variable.setSection(section);
    variable.setComdat(nullptr);
    variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    if (memory == Memory::Statics) return variable.setExternallyInitialized(true);
    variable.setInitializer(nullptr);
    variable.setLinkage(GlobalValue::ExternalLinkage);
    variable.setDSOLocal(false);
  }
}

Sharing sharingOf(const GlobalVariable &variable) {
  for (const auto &[sharing, section] : marks)
    if (variable.getSection() == section) return sharing;
  return Sharing::Unmarked;
}

void setSharing(GlobalVariable &variable, Sharing sharing) {
  if (memoryOf(variable) != Memory::Private || sharingOf(variable) != Sharing::Unmarked) return;
  for (const auto &[marked, section] : marks)
    if (marked == sharing) variable.setSection(section);
}

std::optional<Resource> resourceOf(const GlobalVariable &variable) {
  const MDNode *node = variable.getMetadata(resourceKey);
  if (!node) return std::nullopt;
  const auto number = [&](unsigned index) {
    return static_cast<uint32_t>(mdconst::extract<ConstantInt>(node->getOperand(index))->getZExtValue());
  };
  return Resource{static_cast<Resource::Kind>(number(0)), number(1)};
}

void setResource(GlobalVariable &variable, Resource resource) {
  LLVMContext &context = variable.getContext();
  const auto number = [&](uint32_t value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
  };
  variable.setMetadata(resourceKey,
                       MDNode::get(context, {number(static_cast<uint32_t>(resource.kind)), number(resource.index)}));
}

Binding bindingOf(Resource resource, const Layout &layout) {
  switch (resource.kind) {
  case Resource::Kind::Argument: return *layout.placements[resource.index].binding;
  case Resource::Kind::Parameters: return layout.parameters->binding;
  case Resource::Kind::Internal: return layout.internal[resource.index].binding;
  case Resource::Kind::Sampler: return layout.samplers[resource.index].binding;
  }
  llvm_unreachable("a resource of no kind");
}

std::vector<std::string> memberNamesOf(const GlobalVariable &variable) {
  std::vector<std::string> names;
  if (const MDNode *node = variable.getMetadata(membersKey))
    for (const MDOperand &name : node->operands()) names.push_back(cast<MDString>(name)->getString().str());
  return names;
}

void setMemberNames(GlobalVariable &variable, const std::vector<std::string> &names) {
  SmallVector<Metadata *> strings;
  for (const std::string &name : names) strings.push_back(MDString::get(variable.getContext(), name));
  variable.setMetadata(membersKey, MDNode::get(variable.getContext(), strings));
}

} // namespace unpoint::ir
