#include "front/air/metadata.h"

#include <llvm/ADT/Sequence.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr StringLiteral keyPrefix = "air.";

constexpr std::pair<StringLiteral, Stage> entryLists[] = {
    {"air.kernel", Stage::Compute}, {"air.vertex", Stage::Vertex}, {"air.fragment", Stage::Fragment},
    {"air.mesh", Stage::Mesh},      {"air.object", Stage::Object}, {"air.intersection", Stage::Intersection},
    {"air.visible", Stage::Visible}};

/// Empty unless `text` is a key.
StringRef keyIn(StringRef text) { return text.consume_front(keyPrefix) ? text : ""; }

/// An attribute of the function itself is a string, or a node that starts with one.
void readExtra(Node extra, Entry &entry) {
  if (extra.child()) extra = extra.child();
  const StringRef key = extra.text();
  if (key == "air.max_work_group_size") entry.maxInvocations = extra.number(1).value_or(0);
  entry.testsDepthEarly |= key.ends_with("early_fragment_tests");
  entry.takesPatches |= key == "air.patch";
}

} // namespace

Node Node::from(size_t index) const {
  Node rest;
  rest.operands = operands.drop_front(std::min(index, size()));
  return rest;
}

bool Node::has(StringRef key) const {
  return any_of(seq(size()), [&](size_t index) { return keyIn(text(index)) == key; });
}

Node Node::after(StringRef key) const {
  for (size_t index = 0; index < size(); ++index)
    if (keyIn(text(index)) == key) return from(index + 1);
  return {};
}

StringRef Node::text(size_t index) const {
  const auto *string = dyn_cast_or_null<MDString>(at(index));
  return string ? string->getString() : "";
}

std::optional<uint32_t> Node::number(size_t index) const {
  const auto *integer = constant<ConstantInt>(index);
  if (!integer || !integer->getValue().isIntN(32)) return std::nullopt;
  return integer->getZExtValue();
}

Parameter::Parameter(Node node)
    : node(node), name(node.after("arg_name").text()), type(node.after("arg_type_name").text()),
      condition(node.after("function_constant").child()) {
  const Node keys = node.from(node.text().empty() ? 1 : 0); // all but outputs start with an index
  kind = keyIn(keys.text(keyIn(keys.text()) == "function_constant" ? 2 : 0));
}

std::vector<Member> membersOf(Node layout) {
  std::vector<Member> members;
  while (layout) {
    Member member;
    if (keyIn(layout.text()) == "struct_type_info") {
      member.members = layout.child(1);
      layout = layout.from(2);
    }
    const auto offset = layout.number(0), size = layout.number(1), count = layout.number(2);
    if (!offset || !size || !count) break;
    member = {*offset, *size, *count, layout.text(3), layout.text(4), member.members};
    for (layout = layout.from(5); layout && !layout.number() && keyIn(layout.text()) != "struct_type_info";
         layout = layout.from(2))
      if (keyIn(layout.text()) == "indirect_argument") member.resource = layout.child(1);
    members.push_back(member);
  }
  return members;
}

std::vector<Entry> entriesOf(const Module &module) {
  std::vector<Entry> entries;
  SmallPtrSet<const Function *, 4> seen;
  for (const auto &[name, stage] : entryLists) {
    const NamedMDNode *list = module.getNamedMetadata(name);
    for (unsigned row = 0; list && row < list->getNumOperands(); ++row) {
      const Node node = list->getOperand(row);
      Entry entry{node.constant<Function>(), stage, node.child(1), node.child(2)};
      for (size_t extra = 3; extra < node.size(); ++extra) readExtra(node.from(extra), entry);
      if (entry.function && !entry.function->isDeclaration() && seen.insert(entry.function).second)
        entries.push_back(entry);
    }
  }
  return entries;
}

} // namespace unpoint::front::air
