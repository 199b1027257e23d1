#include "front/conventions.h"

#include "core/text.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/source.h"

using namespace llvm;

namespace unpoint::front {
namespace {

/// x86-64 passes a value of up to two such words as a parameter for each word, or as one for both.
constexpr uint64_t wordBytes = 8;

/// An LLVM parameter or result, and what it carries.
struct Carrier {
  Type *type;
  bool isInMemory; ///< it is the address of a `type`

  bool isScalar() const { return !isInMemory && !type->isAggregateType() && !type->isVectorTy(); }
  bool operator==(const Carrier &) const = default;
};

struct Signature {
  Signature(const Function &function, const Triple &triple)
      : result{function.getReturnType(), false}, cutsIntoWords(triple.isX86_64()) {
    for (const llvm::Argument &parameter : function.args()) {
      if (parameter.getArgNo() == 0 && parameter.hasStructRetAttr())
        result = {parameter.getParamStructRetType(), true};
      else if (Type *type = parameter.getParamByValType())
        parameters.push_back({type, true});
      else
        parameters.push_back({parameter.getType(), false});
    }
  }

  bool isScalar() const { return result.isScalar() && all_of(parameters, std::mem_fn(&Carrier::isScalar)); }

  Carrier result;
  SmallVector<Carrier> parameters;
  bool cutsIntoWords;
};

/// The parameters that carry one of the source's arguments on either side.
struct Match {
  ArrayRef<Carrier> given, taken;
};

/// Writes the body of `thunk`, which takes a call as its own unit makes it and passes it on to `definition`.
class Bridge {
public:
  Bridge(Function &thunk, Function &definition, const Crossing &crossing)
      : thunk(thunk), definition(definition), caller(thunk, crossing.callerTriple),
        callee(definition, crossing.calleeTriple), builder(BasicBlock::Create(thunk.getContext(), "", &thunk)) {}

  void build() {
    thunk.setLinkage(GlobalValue::InternalLinkage);
    thunk.removeFnAttr(Attribute::Memory);
    thunk.setSubprogram(nullptr);
    if (const std::optional<SmallVector<Match>> matches = match(); matches && resultsMatch()) return forward(*matches);
    ir::markUnsupported(
        builder, {concat("the input that defines '", ir::displayName(definition), "' passes its values in another way"),
                  "check that the declarations agree, or pass structs and vectors through pointers"});
    builder.CreateUnreachable();
  }

private:
  uint64_t sizeOf(Carrier carrier) const {
    const bool isFixed = carrier.type->isSized() && !carrier.type->isScalableTy();
    return isFixed ? thunk.getDataLayout().getTypeAllocSize(carrier.type).getFixedValue() : 0;
  }
  uint64_t wordsOf(Carrier carrier) const { return divideCeil(sizeOf(carrier), wordBytes); }

  /// How many of `parts` it takes to carry `whole`, if they can.
  std::optional<size_t> countParts(Carrier whole, ArrayRef<Carrier> parts, bool areWords) const {
    if (sizeOf(whole) == 0 && areWords) return 0;
    if (parts.empty()) return std::nullopt;
    if (sizeOf(parts[0]) == sizeOf(whole) && (areWords || parts[0].isInMemory == whole.isInMemory)) return 1;
    if (!areWords || wordsOf(whole) > 2 || (whole.isScalar() && wordsOf(whole) == 1)) return std::nullopt;
    uint64_t words = 0;
    for (const auto [index, part] : enumerate(parts))
      if ((words += wordsOf(part)) == wordsOf(whole)) return index + 1;
    return std::nullopt;
  }

  /// A word that is all padding has no parameter. Then too many are counted, and the lists do not end together.
  std::optional<SmallVector<Match>> match() const {
    if (thunk.isVarArg() || definition.isVarArg()) return std::nullopt;
    const Signature &cut = caller.cutsIntoWords ? caller : callee;
    ArrayRef<Carrier> rest = cut.parameters;
    SmallVector<Match> matches;
    for (const Carrier &whole : caller.cutsIntoWords ? callee.parameters : caller.parameters) {
      const std::optional<size_t> count = countParts(whole, rest, cut.cutsIntoWords);
      if (!count) return std::nullopt;
      const ArrayRef<Carrier> parts = rest.take_front(*count);
      matches.push_back(caller.cutsIntoWords ? Match{parts, whole} : Match{whole, parts});
      rest = rest.drop_front(*count);
    }
    return rest.empty() ? std::optional(matches) : std::nullopt;
  }

  bool resultsMatch() const {
    if (caller.result.isScalar() && callee.result.isScalar()) return sizeOf(caller.result) == sizeOf(callee.result);
    return wordsOf(caller.result) == wordsOf(callee.result);
  }

  Value *newMemory(ArrayRef<Carrier> written, ArrayRef<Carrier> read) {
    uint64_t words = 0;
    for (const Carrier &carrier : llvm::concat<const Carrier>(written, read)) words = std::max(words, wordsOf(carrier));
    AllocaInst *memory = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), (words + 1) * wordBytes));
    memory->setAlignment(Align(64));
    return memory;
  }

  Value *wordAt(Value *memory, uint64_t index) {
    return builder.CreateInBoundsPtrAdd(memory, builder.getInt64(index * wordBytes));
  }

  void write(Carrier carrier, Value *value, Value *place) {
    if (carrier.isInMemory)
      builder.CreateMemCpy(place, Align(wordBytes), value, Align(1), sizeOf(carrier));
    else if (sizeOf(carrier))
      builder.CreateAlignedStore(value, place, Align(wordBytes));
  }

  Value *read(Carrier carrier, Value *place) {
    return carrier.isInMemory ? place : builder.CreateAlignedLoad(carrier.type, place, Align(wordBytes));
  }

  void forward(ArrayRef<Match> matches) {
    Value *result = newMemory(callee.result, caller.result);
    SmallVector<Value *> arguments;
    if (callee.result.isInMemory) arguments.push_back(result);
    llvm::Argument *next = thunk.arg_begin() + caller.result.isInMemory;
    for (const auto &[given, taken] : matches) {
      Value *memory = newMemory(given, taken);
      for (const auto [index, carrier] : enumerate(given)) write(carrier, next++, wordAt(memory, index));
      for (const auto [index, carrier] : enumerate(taken)) arguments.push_back(read(carrier, wordAt(memory, index)));
    }
    for (auto [argument, parameter] : zip_equal(arguments, definition.args()))
      if (argument->getType() != parameter.getType())
        argument = builder.CreateAddrSpaceCast(argument, parameter.getType());
    CallInst *call = builder.CreateCall(&definition, arguments);
    call->setAttributes(definition.getAttributes().removeFnAttributes(thunk.getContext()));
    if (!callee.result.isInMemory) write(callee.result, call, result);
    if (caller.result.isInMemory)
      builder.CreateMemCpy(thunk.getArg(0), Align(1), result, Align(wordBytes), sizeOf(caller.result));
    if (thunk.getReturnType()->isVoidTy())
      builder.CreateRetVoid();
    else
      builder.CreateRet(read({thunk.getReturnType(), false}, result));
  }

  Function &thunk;
  Function &definition;
  const Signature caller, callee;
  IRBuilder<> builder;
};

/// Scalars are passed alike everywhere. A declaration that differs in those alone is merely careless.
bool needsBridge(const Signature &caller, const Signature &callee) {
  if (caller.isScalar() && callee.isScalar()) return false;
  return caller.result != callee.result || caller.parameters != callee.parameters;
}

/// x86-64 passes such a struct as its pointer, and nvptx64 as a pointer to that. The two calls have one type.
bool isWrappedPointer(Type *type) {
  while (type && type->isAggregateType() && type->getNumContainedTypes() == 1 &&
         (type->isStructTy() || type->getArrayNumElements() == 1))
    type = type->getContainedType(0);
  return type && type->isPointerTy();
}

/// No bridge can stand in a call through a pointer. Other mismatches show in its type, and trap.
void refuseHiddenMismatches(Module &module) {
  const auto check = [](const auto &signature, unsigned count, Instruction &place) {
    if (none_of(seq(count), [&](unsigned index) { return isWrappedPointer(signature.getParamByValType(index)); }))
      return;
    IRBuilder<> builder(&place);
    ir::markUnsupported(builder, {"a struct that holds just a pointer cannot be passed through a function pointer in a "
                                  "program of several languages",
                                  "pass the pointer itself"});
  };
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasAddressTaken())
      check(function, function.arg_size(), *function.front().getFirstNonPHIOrDbgOrAlloca());
  for (CallBase *call : ir::instructionsOf<CallBase>(module))
    if (call->isIndirectCall()) check(*call, call->arg_size(), *call);
}

} // namespace

std::vector<Crossing> findCrossings(std::span<const Unit> units) {
  std::vector<Crossing> crossings;
  const auto cutsIntoWords = [](const Unit &unit) { return unit.module->getTargetTriple().isX86_64(); };
  for (const Unit &caller : units) {
    if (!cutsIntoWords(caller) && any_of(units, cutsIntoWords)) refuseHiddenMismatches(*caller.module);
    for (const Unit &callee : units) {
      const Triple &from = caller.module->getTargetTriple();
      const Triple &to = callee.module->getTargetTriple();
      if (from.getArch() == to.getArch()) continue;
      for (Function &definition : *callee.module) {
        if (definition.isDeclaration() || definition.hasLocalLinkage()) continue;
        Function *declaration = caller.module->getFunction(definition.getName());
        if (!declaration || !declaration->isDeclaration() || !needsBridge({*declaration, from}, {definition, to}))
          continue;
        declaration->setName(definition.getName() + ".from." + from.getArchName());
        // The linker would drop what nothing names.
        if (definition.hasLinkOnceLinkage()) definition.setLinkage(GlobalValue::WeakODRLinkage);
        crossings.push_back({declaration->getName().str(), definition.getName().str(), from, to});
      }
    }
  }
  return crossings;
}

void buildBridges(Module &linked, ArrayRef<Crossing> crossings) {
  for (const Crossing &crossing : crossings) {
    Function *thunk = linked.getFunction(crossing.bridge);
    Function *definition = linked.getFunction(crossing.definition);
    if (thunk && thunk->isDeclaration() && definition) Bridge(*thunk, *definition, crossing).build();
  }
}

} // namespace unpoint::front
