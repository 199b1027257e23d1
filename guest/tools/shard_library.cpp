// shard_library FOLDER LIBCLC.bc OWN.bc...: links the libraries, of which a later takes precedence, and splits the
// result as ir/shards.h describes. Each file has all that it needs.
#include "ir/shards.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace unpoint::ir;

namespace {

const ExitOnError check("shard_library: ");

std::unique_ptr<Module> read(const char *path, LLVMContext &context) {
  return check(parseBitcodeFile(*check(errorOrToExpected(MemoryBuffer::getFile(path))), context));
}

/// A function that replaces another may still call it, as `libclc.SYMBOL`.
void keepOriginals(Module &library, const Module &own) {
  for (const Function &wanted : own) {
    StringRef symbol = wanted.getName();
    if (!symbol.consume_front("libclc.")) continue;
    Function *original = library.getFunction(symbol);
    if (!original) check(createStringError("libclc has no " + symbol));
    original->setName(wanted.getName());
    original->replaceAllUsesWith(library.getOrInsertFunction(symbol, original->getFunctionType()).getCallee());
  }
}

/// Copies functions into a new module, with the globals that they reach.
class Shard final : ValueMaterializer {
public:
  Shard(LLVMContext &context, ArrayRef<Function *> functions) : module("shard", context) {
    for (const Function *function : functions) MapValue(function, copies, RF_None, nullptr, this);
    while (!undefined.empty()) define(*undefined.pop_back_val());
    // Cloning adds this list even when it is empty.
    if (NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu")) units->eraseFromParent();
  }

  Module module;

private:
  Value *materialize(Value *value) override {
    GlobalObject *copy = nullptr;
    if (const auto *function = dyn_cast<Function>(value)) {
      copy = Function::Create(function->getFunctionType(), function->getLinkage(), function->getName(), module);
      cast<Function>(copy)->copyAttributesFrom(function);
    } else if (const auto *variable = dyn_cast<GlobalVariable>(value)) {
      copy =
          new GlobalVariable(module, variable->getValueType(), variable->isConstant(), variable->getLinkage(), nullptr,
                             variable->getName(), nullptr, GlobalValue::NotThreadLocal, variable->getAddressSpace());
      cast<GlobalVariable>(copy)->copyAttributesFrom(variable);
    }
    if (copy && !cast<GlobalObject>(value)->isDeclaration()) undefined.push_back(cast<GlobalObject>(value));
    return copy;
  }

  void define(const GlobalObject &original) {
    if (const auto *variable = dyn_cast<GlobalVariable>(&original)) {
      Constant *contents = MapValue(variable->getInitializer(), copies, RF_None, nullptr, this);
      return cast<GlobalVariable>(copies[variable])->setInitializer(contents);
    }
    const auto &function = cast<Function>(original);
    auto *copy = cast<Function>(copies[&function]);
    for (const auto [from, to] : zip_equal(function.args(), copy->args())) copies[&from] = &to;
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(copy, &function, copies, CloneFunctionChangeType::DifferentModule, returns, "", nullptr, nullptr,
                      this);
  }

  ValueToValueMapTy copies;
  SmallVector<const GlobalObject *> undefined;
};

} // namespace

int main(int count, char **arguments) {
  if (count < 3) check(createStringError("expected a folder and libraries"));
  LLVMContext context;
  const std::unique_ptr<Module> library = read(arguments[2], context);
  for (const char *path : ArrayRef(arguments + 3, arguments + count)) {
    std::unique_ptr<Module> own = read(path, context);
    own->setTargetTriple(library->getTargetTriple());
    keepOriginals(*library, *own);
    if (Linker::linkModules(*library, std::move(own), Linker::OverrideFromSrc)) return 1;
  }

  std::vector<std::vector<Function *>> shards(shardCount);
  for (Function &function : *library)
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      shards[shardOf(function.getName())].push_back(&function);
  check(errorCodeToError(sys::fs::create_directories(arguments[1])));
  for (unsigned index = 0; index < shardCount; ++index) {
    check(writeToOutput(shardPath(arguments[1], index), [&](raw_ostream &out) {
      WriteBitcodeToFile(Shard(context, shards[index]).module, out);
      return Error::success();
    }));
  }
}
