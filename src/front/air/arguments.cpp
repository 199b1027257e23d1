#include "front/air/arguments.h"

#include "front/air/constants.h"
#include "front/air/types.h"
#include "front/data_types.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <deque>
#include <set>

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr uint32_t largestAlignment = 256;

/// A longer array gets buffers for its first element alone.
constexpr uint32_t longestListedArray = 8;
constexpr size_t mostMembersVisited = 4096;
/// A pointer that has more is taken to walk on without end.
constexpr size_t mostPlacesOfAPointer = 256;

Node layoutOf(const Parameter &buffer) {
  return buffer.kind == "indirect_buffer" ? buffer.node.after("struct_type_info").child() : Node();
}

class PointeeFinder {
public:
  explicit PointeeFinder(std::vector<Argument> &arguments) : arguments(arguments) {}

  /// Breadth first, since a pointer may lead to another argument buffer.
  void run(ArrayRef<Parameter> descriptions) {
    for (const auto [index, description] : enumerate(descriptions)) enter(index, description);
    for (; !structs.empty(); structs.pop_front()) {
      const Struct &outer = structs.front();
      for (const Member &member : membersOf(outer.layout)) {
        const uint32_t listed = member.count && member.count <= longestListedArray ? member.count : 1;
        for (uint32_t index = 0; index < listed && ++visited <= mostMembersVisited; ++index)
          visit(outer, member, index);
      }
    }
  }

private:
  struct Struct {
    Node layout;
    std::string path;
    PointerPlace place;
  };

  void enter(size_t index, const Parameter &buffer) {
    layouts.push_back(layoutOf(buffer));
    structs.push_back({layouts.back(), arguments[index].name, {static_cast<uint32_t>(index), 0}});
  }

  void visit(const Struct &outer, const Member &member, uint32_t index) {
    std::string path = concat(outer.path, '.', member.name, member.count ? concat('[', index, ']') : "");
    const PointerPlace place{outer.place.argument, outer.place.offset + member.offset + index * member.size};
    const Parameter resource(member.resource);
    if (!resource.isBuffer()) {
      if (member.members) structs.push_back({member.members, std::move(path), place});
    } else if (!leadsBack(place.argument, layoutOf(resource))) {
      Argument &pointee = arguments.emplace_back(argumentFor(resource, nullptr));
      pointee.name = std::move(path);
      pointee.slot.reset();
      std::get<BufferArgument>(pointee.form).pointer = place;
      enter(arguments.size() - 1, resource);
    }
  }

  /// Whether the holder, or a buffer that leads to it, has this layout: the nodes of a list or tree share a buffer.
  bool leadsBack(uint32_t holder, Node layout) const {
    for (; layout; holder = arguments[holder].pointer()->argument) {
      if (layouts[holder].identity() == layout.identity()) return true;
      if (!arguments[holder].pointer()) break;
    }
    return false;
  }

  std::vector<Argument> &arguments;
  std::vector<Node> layouts;  ///< of each argument
  std::deque<Struct> structs; ///< still to be searched
  size_t visited = 0;
};

/// Follows the pointers that derive from the address of one object.
class ReachFinder {
public:
  ReachFinder(const DataLayout &layout, uint32_t size) : layout(layout), size(size) {}

  bool staysWithin(const Value &object) {
    add(object, {});
    while (!work.empty()) {
      const auto [pointer, place] = work.pop_back_val();
      for (const Use &use : pointer->uses())
        if (!follow(use, place)) return false;
    }
    return true;
  }

private:
  struct Place {
    int64_t offset = 0;      ///< with every variable index at zero
    bool isInMember = false; ///< a variable index or length is then trusted to stay in that member
    auto operator<=>(const Place &) const = default;
  };

  bool add(const Value &pointer, Place place) {
    std::set<Place> &places = seen[&pointer];
    if (places.insert(place).second) work.emplace_back(&pointer, place);
    return places.size() <= mostPlacesOfAPointer;
  }

  bool fits(Place place, uint64_t bytes) const {
    return place.offset >= 0 && bytes <= size && place.offset + bytes <= size;
  }

  /// False if the use may lead beyond the object.
  bool follow(const Use &use, Place place) {
    const User *user = use.getUser();
    if (isa<LoadInst>(user)) return fits(place, layout.getTypeStoreSize(user->getType()).getKnownMinValue());
    if (const auto *step = dyn_cast<GEPOperator>(user)) return followStep(*step, place);
    if (const auto *call = dyn_cast<CallInst>(user)) return followCall(*call, use.getOperandNo(), place);
    if (isa<BitCastInst, AddrSpaceCastInst, PHINode, SelectInst, FreezeInst>(user)) return add(*user, place);
    return isa<ICmpInst>(user);
  }

  bool followStep(const GEPOperator &step, Place place) {
    APInt constant(layout.getIndexTypeSizeInBits(step.getType()), 0);
    SmallMapVector<Value *, APInt, 4> strides;
    if (!step.collectOffset(layout, constant.getBitWidth(), strides, constant) || !constant.isSignedIntN(32))
      return false;
    if (any_of(make_second_range(strides), [&](const APInt &stride) { return stride.uge(size); })) return false;
    // The first index moves the pointer itself. Only the later ones select within what it points to.
    if (!place.isInMember && step.getNumIndices() && !isa<ConstantInt>(step.getOperand(1))) return false;
    return add(step, {place.offset + constant.getSExtValue(), place.isInMember || step.getNumIndices() > 1});
  }

  bool followCall(const CallInst &call, unsigned operand, Place place) {
    if (const auto *copy = dyn_cast<MemTransferInst>(&call)) {
      const auto *length = dyn_cast<ConstantInt>(copy->getLength());
      return length ? fits(place, length->getLimitedValue()) : place.isInMember && fits(place, 1);
    }
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&call))
      return intrinsic->isAssumeLikeIntrinsic() && !call.getType()->isPointerTy();
    const Function *callee = call.getCalledFunction();
    return callee && !callee->isDeclaration() && operand < callee->arg_size() && add(*callee->getArg(operand), place);
  }

  const DataLayout &layout;
  uint32_t size;
  DenseMap<const Value *, std::set<Place>> seen;
  SmallVector<std::pair<const Value *, Place>> work;
};

} // namespace

Argument argumentFor(const Parameter &description, const Type *type) {
  const Node &node = description.node;
  Argument argument{.name = description.name.str(), .type = description.type.str()};
  argument.slot = settledNumber(node.after("location_index"));
  if (description.kind == "texture") argument.form = TextureArgument{textureTypeOf(description.type)};
  if (description.kind == "sampler") argument.form = SamplerArgument();
  if (!description.isBuffer()) return argument;

  const unsigned where = type && type->isPointerTy() ? type->getPointerAddressSpace()
                                                     : node.after("address_space").number().value_or(space::device);
  const std::optional<uint32_t> objectSize = node.after("buffer_size").number();
  const char *qualifier = where == space::threadgroup ? "threadgroup "
                          : where == space::constant  ? "constant "
                          : node.has("read")          ? "const device "
                                                      : "device ";
  argument.type = concat(qualifier, argument.type, objectSize ? " &" : " *");
  const uint32_t alignment = node.after("arg_type_align_size").number().value_or(1);
  if (type && where == space::threadgroup)
    argument.form = WorkgroupArgument{objectSize.value_or(0)};
  else
    argument.form = BufferArgument{
        .element = dataOf(elementOf(description), isPowerOf2_32(alignment) ? std::min(alignment, largestAlignment) : 1,
                          maxElementFields),
        .isConstant = where == space::constant || node.has("read"),
        .isReference = objectSize.has_value()};
  return argument;
}

void addPointees(std::vector<Argument> &arguments, ArrayRef<Parameter> descriptions) {
  PointeeFinder(arguments).run(descriptions);
}

bool reachesBeyond(const llvm::Argument &parameter, uint32_t size) {
  return !ReachFinder(parameter.getParent()->getDataLayout(), size).staysWithin(parameter);
}

} // namespace unpoint::front::air
