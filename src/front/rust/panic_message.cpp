#include "front/rust/panic_message.h"

#include "front/rust/constants.h"
#include "ir/markers.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

constexpr const char *unknownText = "…";
constexpr size_t maxValues = std::size(StatusRecord{}.values) / 2;
constexpr size_t maxPieces = 256;

constexpr uint64_t wordBytes = 8;
constexpr uint64_t argumentBytes = 2 * wordBytes;     // an address, then a function
constexpr uint64_t firstMethodOffset = 3 * wordBytes; // in a virtual table, after the destructor, size and alignment

// The bytes of a template. One below `longLiteral` is the length of the text after it, and zero ends the template.
constexpr uint8_t longLiteral = 0x80;                                         // a 16-bit length follows
constexpr uint8_t hasFlags = 1, hasWidth = 2, hasPrecision = 4, hasIndex = 8; // bits of a placeholder

struct NumberType {
  StringLiteral name;
  unsigned bits;
  StringLiteral placeholder;
};

constexpr NumberType numberTypes[] = {
    {"u8", 8, "{u}"},     {"u16", 16, "{u}"}, {"u32", 32, "{u}"},   {"u64", 64, "{u}"},
    {"usize", 64, "{u}"}, {"f32", 32, "{f}"}, {"i8", 8, "{i}"},     {"i16", 16, "{i}"},
    {"i32", 32, "{i}"},   {"i64", 64, "{i}"}, {"isize", 64, "{i}"}, {"f64", 64, "{d}"},
};

CallInst *callHolder(IRBuilder<> builder, ArrayRef<Value *> operands) {
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction("unpoint.hold", FunctionType::get(builder.getVoidTy(), true)),
                            operands);
}

/// Rust keeps some numbers where a pointer would be.
std::optional<uint64_t> constantNumber(Value *value, const DataLayout &layout) {
  auto *constant = dyn_cast<Constant>(value);
  if (constant && constant->getType()->isPointerTy())
    constant = ConstantFoldCastOperand(Instruction::PtrToInt, constant, Type::getInt64Ty(value->getContext()), layout);
  const auto *number = dyn_cast_or_null<ConstantInt>(constant);
  return number ? std::optional(number->getZExtValue()) : std::nullopt;
}

} // namespace

PanicMessage::PanicMessage(CallBase &panic) {
  CallInst *call = isa<InvokeInst>(panic) ? changeToCall(cast<InvokeInst>(&panic)) : cast<CallInst>(&panic);
  anchor = callHolder(IRBuilder<>(call), call->getArgOperand(call->arg_size() - 1));
  // Before Rust 1.93, `Arguments` was a larger structure, passed by its address.
  if (call->arg_size() > 2 && call->getArgOperand(1)->getType()->isPointerTy())
    pieces.push_back(hold(Piece::Kind::Arguments, {call->getArgOperand(0), call->getArgOperand(1)}));
  call->eraseFromParent();
}

PanicMessage::Piece PanicMessage::hold(Piece::Kind kind, ArrayRef<Value *> operands, std::string text) const {
  return {kind, std::move(text), callHolder(IRBuilder<>(&place()), operands)};
}

Value *PanicMessage::load(Type *type, Value *address, uint64_t offset) const {
  IRBuilder<> builder(&place());
  return builder.CreateLoad(type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), address, offset));
}

PanicMessage::Piece PanicMessage::loadFormatted(Value *array, uint64_t index) const {
  Type *pointer = array->getType();
  return hold(Piece::Kind::Formatted,
              {load(pointer, array, index * argumentBytes), load(pointer, array, index * argumentBytes + wordBytes)});
}

std::optional<PanicMessage::Pieces> PanicMessage::expandString(Value *address, Value *length,
                                                               const std::string &quote) const {
  const DataLayout &layout = place().getDataLayout();
  const std::optional<uint64_t> count = constantNumber(length, layout);
  const std::optional<std::string> text = count ? ConstantReader(address, layout).bytes(0, *count) : std::nullopt;
  if (!text) return std::nullopt;
  return Pieces{{.text = quote + *text + quote}};
}

std::optional<PanicMessage::Pieces> PanicMessage::expandArguments(Value *pattern, Value *array) const {
  const DataLayout &layout = place().getDataLayout();
  // An odd number in place of the array says that the template is plain text, and how long.
  if (const std::optional<uint64_t> tagged = constantNumber(array, layout); tagged && *tagged % 2)
    return expandString(pattern, IRBuilder<>(&place()).getInt64(*tagged / 2), "");
  if (!isa<Constant>(pattern) || !isa<AllocaInst, GlobalValue>(getUnderlyingObject(array))) return std::nullopt;

  const ConstantReader reader(pattern, layout);
  uint64_t at = 0;
  const auto take = [&](unsigned bytes) { return reader.number(std::exchange(at, at + bytes), bytes).value_or(0); };
  Pieces parts;
  uint64_t index = 0;
  while (const uint64_t code = take(1)) {
    if (code <= longLiteral) {
      const uint64_t length = code == longLiteral ? take(2) : code;
      parts.push_back({.text = reader.bytes(std::exchange(at, at + length), length).value_or(unknownText)});
      continue;
    }
    at += (code & hasFlags ? 4 : 0) + (code & hasWidth ? 2 : 0) + (code & hasPrecision ? 2 : 0);
    if (code & hasIndex) index = take(2);
    parts.push_back(loadFormatted(array, index++));
  }
  return parts;
}

std::optional<PanicMessage::Piece> PanicMessage::loadNumber(StringRef type, Value *address) const {
  const NumberType *number = std::ranges::find(numberTypes, type, &NumberType::name);
  if (number == std::end(numberTypes)) return std::nullopt;
  IRBuilder<> builder(&place());
  Value *bits = load(builder.getIntNTy(number->bits), address);
  return hold(Piece::Kind::Number, builder.CreateIntCast(bits, builder.getInt64Ty(), type.starts_with("i")),
              number->placeholder.str());
}

/// The function's name, such as `<&u32 as core::fmt::Debug>::fmt`, gives the value's type.
std::optional<PanicMessage::Piece> PanicMessage::expandFormatted(Value *address, Value *formatter) const {
  if (!isa<GlobalValue>(formatter)) return std::nullopt;
  const std::string name = demangle(formatter->getName());
  auto [type, trait] = StringRef(name).drop_front().rsplit(" as core::fmt::");
  const bool isDebug = trait.starts_with("Debug>::fmt");
  Piece unknown{.text = unknownText};
  if (!isDebug && !trait.starts_with("Display>::fmt")) return unknown;

  Type *pointer = address->getType();
  const auto first = [&] { return load(pointer, address); };
  const auto second = [&] { return load(pointer, address, wordBytes); };
  while (type.consume_front("&mut ") || type.consume_front("&")) {
    if (type == "str")
      return hold(Piece::Kind::String, {first(), load(Type::getInt64Ty(pointer->getContext()), address, wordBytes)},
                  isDebug ? "\"" : "");
    if (type == (isDebug ? "dyn core::fmt::Debug" : "dyn core::fmt::Display"))
      return hold(Piece::Kind::Formatted, {first(), load(pointer, second(), firstMethodOffset)});
    address = first();
  }
  if (type == "core::fmt::Arguments") return hold(Piece::Kind::Arguments, {first(), second()});
  return loadNumber(type, address).value_or(unknown);
}

std::optional<PanicMessage::Pieces> PanicMessage::expand(const Piece &piece) const {
  if (piece.kind == Piece::Kind::Text || piece.kind == Piece::Kind::Number) return std::nullopt;
  Value *first = cast<CallInst>(piece.holder)->getArgOperand(0);
  Value *second = cast<CallInst>(piece.holder)->getArgOperand(1);
  if (piece.kind == Piece::Kind::Arguments) return expandArguments(first, second);
  if (piece.kind == Piece::Kind::String) return expandString(first, second, piece.text);
  const std::optional<Piece> inner = expandFormatted(first, second);
  return inner ? std::optional(Pieces{*inner}) : std::nullopt;
}

bool PanicMessage::advance() {
  if (!anchor || pieces.size() > maxPieces) return false;
  bool advanced = false;
  for (auto piece = pieces.begin(); piece != pieces.end();) {
    std::optional<Pieces> parts = expand(*piece);
    if (!parts) {
      ++piece;
      continue;
    }
    cast<CallInst>(piece->holder)->eraseFromParent();
    pieces.splice(piece, *parts);
    piece = pieces.erase(piece);
    advanced = true;
  }
  return advanced;
}

std::pair<CallInst *, Value *> PanicMessage::finish() {
  if (!anchor) return {};
  std::string message;
  SmallVector<Value *> values;
  for (const Piece &piece : pieces) {
    auto *holder = cast_or_null<CallInst>(piece.holder);
    const bool isRecorded = piece.kind == Piece::Kind::Number && values.size() < maxValues;
    if (isRecorded) values.push_back(holder->getArgOperand(0));
    message += isRecorded ? piece.text : holder ? unknownText : ir::escapeTrapMessage(piece.text);
    if (holder) holder->eraseFromParent();
  }
  IRBuilder<> builder(&place());
  CallInst *trap = ir::markTrap(builder, message.empty() || message == unknownText ? "panicked" : message, values);
  Value *location = place().getArgOperand(0);
  place().eraseFromParent();
  return {trap, location};
}

} // namespace unpoint::front::rust
