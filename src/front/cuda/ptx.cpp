#include "front/cuda/ptx.h"

#include "core/text.h"
#include "front/normalize.h"
#include "ir/library.h"
#include "ir/reachable.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::front::cuda {
namespace {

// An instruction's routine takes an array of operands. Each is so many values of 64 bits, and then their count.
constexpr unsigned mostOperands = 6, mostLanes = 4;

/// These choose among caches, scopes and state spaces that are all one here.
constexpr StringLiteral idleModifiers[] = {"global", "to",   "ca",  "cs",  "lu",  "nc",      "wb",
                                           "wt",     "weak", "gpu", "sys", "cta", "aligned", "gl"};

std::string symbolOf(StringRef opcode) {
  std::string symbol = "unpoint_ptx";
  // An atomic's ordering may stand anywhere.
  const bool isAtomic = opcode.starts_with("atom.") || opcode.starts_with("red.");
  bool isOrdered = false;
  for (const StringRef part : split(opcode, '.')) {
    if (isAtomic && is_contained({"relaxed", "acquire", "release", "acq_rel"}, part))
      isOrdered = part != "relaxed";
    else if (!is_contained(idleModifiers, part) && !part.starts_with("L1::") && !part.starts_with("L2::"))
      symbol += concat('_', part.str());
  }
  return isOrdered ? symbol + "_ordered" : symbol;
}

void markAsLacking(IRBuilderBase &builder, const Twine &what) {
  Module &module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction((lackingPrefix + what + " in inline PTX").str(), builder.getVoidTy()));
}

/// The calls of routines, each with how the source spells it.
using Calls = std::vector<std::pair<CallInst *, std::string>>;

/// One `asm` statement. All its registers are locals of 64 bits.
class Expansion {
public:
  Expansion(CallInst &statement, Calls &calls) : statement(statement), calls(calls), builder(&statement) {}

  void run() {
    const auto &assembly = cast<InlineAsm>(*statement.getCalledOperand());
    const unsigned outputs = bindOperands(assembly);
    static const Regex comment("//[^\n]*|/\\*([^*]|\\*+[^*/])*\\*+/");
    std::string text = assembly.getAsmString().str();
    while (comment.match(text)) text = comment.sub("", text);
    for (const StringRef line : split(text, ';'))
      if (const StringRef rest = passBraces(line).rtrim(); !rest.empty()) expandLine(rest);

    Type *type = statement.getType();
    Value *result = outputs ? PoisonValue::get(type) : nullptr;
    for (const unsigned index : seq(outputs)) {
      Value *bits = builder.CreateLoad(builder.getInt64Ty(), registers.lookup(concat('$', index)));
      result = outputs == 1
                   ? fromBits(bits, type)
                   : builder.CreateInsertValue(result, fromBits(bits, type->getStructElementType(index)), index);
    }
    if (result) statement.replaceAllUsesWith(result);
    statement.eraseFromParent();
  }

private:
  /// Opens and closes the scopes that stand before an instruction.
  StringRef passBraces(StringRef line) {
    for (line = line.ltrim(); line.starts_with('{') || line.starts_with('}'); line = line.drop_front().ltrim()) {
      if (line.front() == '{')
        outerScopes.push_back(registers);
      else if (!outerScopes.empty())
        registers = outerScopes.pop_back_val();
    }
    return line;
  }

  AllocaInst *addLocal(Type *type) {
    return IRBuilder<>(&statement.getFunction()->getEntryBlock().front()).CreateAlloca(type);
  }

  Value *declare(const std::string &name) { return registers[name] = addLocal(builder.getInt64Ty()); }

  Type *integerLike(Type *type) { return builder.getIntNTy(statement.getDataLayout().getTypeSizeInBits(type)); }

  Value *fromBits(Value *bits, Type *type) {
    return builder.CreateBitOrPointerCast(builder.CreateZExtOrTrunc(bits, integerLike(type)), type);
  }

  /// Returns the number of outputs, which come first.
  unsigned bindOperands(const InlineAsm &assembly) {
    unsigned outputs = 0, inputs = 0;
    for (const InlineAsm::ConstraintInfo &constraint : assembly.ParseConstraints()) {
      if (constraint.Type == InlineAsm::isClobber) continue;
      Value *local = declare(concat('$', outputs + inputs));
      if (constraint.isIndirect) refuse("an operand in memory");
      if (!constraint.hasArg()) {
        ++outputs;
        continue;
      }
      Value *given = statement.getArgOperand(inputs++);
      const bool isImmediate = is_contained({"n", "i"}, constraint.Codes.front()); // it is written out, with its sign
      Value *bits = builder.CreateIntCast(builder.CreateBitOrPointerCast(given, integerLike(given->getType())),
                                          builder.getInt64Ty(), isImmediate);
      builder.CreateStore(bits, local);
      if (Value *tied = registers.lookup('$' + constraint.Codes.front())) builder.CreateStore(bits, tied);
    }
    return outputs;
  }

  Value *refuse(const Twine &what) {
    markAsLacking(builder, what);
    return builder.getInt64(0);
  }

  void declareRegisters(StringRef line) {
    while (line.starts_with('.')) line = line.drop_until(isSpace).ltrim();
    for (const StringRef item : split(line, ',')) {
      const auto [name, range] = item.trim().split('<');
      unsigned count = 0;
      if (range.drop_back(range.ends_with('>')).getAsInteger(10, count)) declare(name.str());
      for (const unsigned index : seq(count)) declare(concat(name.str(), index));
    }
  }

  Value *call(StringRef opcode, StringRef spelling, Type *result, ArrayRef<Value *> arguments) {
    const SmallVector<Type *> parameters(arguments.size(), builder.getPtrTy());
    CallInst *made = builder.CreateCall(
        statement.getModule()->getOrInsertFunction(symbolOf(opcode), FunctionType::get(result, parameters, false)),
        arguments);
    calls.emplace_back(made, spelling);
    return made;
  }

  Value *valueOf(StringRef text, StringRef opcode) {
    text = text.trim();
    if (text.consume_front("!")) return builder.CreateXor(valueOf(text, opcode), 1);
    if (Value *local = registers.lookup(text)) return builder.CreateLoad(builder.getInt64Ty(), local);
    if (text == "_") return builder.getInt64(0);
    if (text.starts_with('%')) return call("special." + text.drop_front().str(), text, builder.getInt64Ty(), {});
    if (text.starts_with('[') && text.ends_with(']')) {
      const auto [base, offset] = text.drop_front().drop_back().split('+');
      return offset.empty() ? valueOf(base, "") : builder.CreateAdd(valueOf(base, ""), valueOf(offset, ""));
    }
    uint64_t bits = 0;
    const auto ofWidth = [&](double real) {
      return builder.getInt64(opcode.ends_with("f64") ? bit_cast<uint64_t>(real)
                                                      : bit_cast<uint32_t>(static_cast<float>(real)));
    };
    if (text.starts_with_insensitive("0f") && !text.drop_front(2).getAsInteger(16, bits))
      return opcode.ends_with("f64") ? ofWidth(bit_cast<float>(static_cast<uint32_t>(bits))) : builder.getInt64(bits);
    if (text.starts_with_insensitive("0d") && !text.drop_front(2).getAsInteger(16, bits))
      return opcode.ends_with("f32") ? ofWidth(bit_cast<double>(bits)) : builder.getInt64(bits);
    if (double real = 0; text.contains('.') && !text.getAsDouble(real)) return ofWidth(real);
    if (StringRef digits = text.ltrim('-').rtrim('U'); !digits.getAsInteger(0, bits))
      return builder.getInt64(text.starts_with('-') ? -bits : bits);
    return refuse("the operand '" + text + "'");
  }

  /// Each operand has one lane, or those of `{a, b}` or `a|b`.
  static SmallVector<SmallVector<StringRef>> operandsOf(StringRef rest) {
    SmallVector<SmallVector<StringRef>> operands;
    while (!(rest = rest.ltrim(", \t\r\n")).empty()) {
      const bool isVector = rest.consume_front("{");
      StringRef operand;
      std::tie(operand, rest) = rest.split(isVector ? '}' : ',');
      operand.split(operands.emplace_back(), isVector ? ',' : '|');
    }
    return operands;
  }

  void expandLine(StringRef line) {
    if (line.starts_with(".reg")) return declareRegisters(line);
    const StringRef opcode = line.take_until([](char c) { return isSpace(c) || c == '{'; });
    if (!opcode.starts_with('@')) return expandInstruction(opcode, operandsOf(line.drop_front(opcode.size())));
    Value *holds = builder.CreateTrunc(valueOf(opcode.drop_front(), ""), builder.getInt1Ty());
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(holds, &statement, false));
    expandLine(line.drop_front(opcode.size()).ltrim());
    builder.SetInsertPoint(&statement);
  }

  void expandInstruction(StringRef opcode, ArrayRef<SmallVector<StringRef>> operands) {
    if (operands.size() > mostOperands ||
        any_of(operands, [](const auto &lanes) { return lanes.size() > mostLanes; })) {
      refuse("'" + opcode + "'");
      return;
    }
    Type *type = ArrayType::get(builder.getInt64Ty(), uint64_t{mostOperands} * (mostLanes + 1));
    AllocaInst *array = addLocal(type);
    const auto slot = [&](size_t operand, size_t lane) {
      return builder.CreateConstInBoundsGEP2_64(type, array, 0, operand * (mostLanes + 1) + lane);
    };
    for (const unsigned index : seq(mostOperands))
      builder.CreateStore(builder.getInt64(index < operands.size() ? operands[index].size() : 0),
                          slot(index, mostLanes));
    for (const auto [index, lanes] : enumerate(operands))
      for (const auto [lane, text] : enumerate(lanes)) builder.CreateStore(valueOf(text, opcode), slot(index, lane));
    call(opcode, opcode, builder.getVoidTy(), {array});
    if (operands.empty()) return;
    for (const auto [lane, text] : enumerate(operands.front()))
      if (Value *local = registers.lookup(text.trim()))
        builder.CreateStore(builder.CreateLoad(builder.getInt64Ty(), slot(0, lane)), local);
  }

  CallInst &statement;
  Calls &calls;
  IRBuilder<> builder;
  StringMap<Value *> registers;
  SmallVector<StringMap<Value *>> outerScopes;
};

} // namespace

void expandPtx(Module &module) {
  Calls calls;
  for (CallInst *call : ir::instructionsOf<CallInst>(module))
    if (call->isInlineAsm() && !cast<InlineAsm>(call->getCalledOperand())->getAsmString().trim().empty())
      Expansion(*call, calls).run();
  if (calls.empty()) return;
  ir::linkLibrary(module, "lib/ptx.bc");
  for (const auto &[call, spelling] : calls) {
    if (!call->getCalledFunction()->isDeclaration()) continue;
    IRBuilder<> builder(call);
    markAsLacking(builder, "'" + spelling + "'");
    if (!call->use_empty()) call->replaceAllUsesWith(builder.getInt64(0));
    call->eraseFromParent();
  }
}

} // namespace unpoint::front::cuda
