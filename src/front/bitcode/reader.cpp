#include "front/bitcode/reader.h"

#include "front/bitcode/signatures.h"

#include <llvm/Bitcode/BitcodeReader.h>

using namespace llvm;

namespace unpoint::front {
namespace {

// A question to the sandbox is a header, the file's name and its content. The answer is a verdict and its content.
struct Header {
  IrForm form;
  size_t nameSize;
};

template <class Plain> StringRef bytesOf(const Plain &plain) {
  return {reinterpret_cast<const char *>(&plain), sizeof plain};
}

template <class Plain> Plain consume(StringRef &bytes) {
  Plain plain{};
  std::memcpy(&plain, bytes.begin(), std::min(sizeof plain, bytes.size()));
  bytes = bytes.substr(sizeof plain);
  return plain;
}

std::string answer(const std::string &question) {
  StringRef rest = question;
  const auto [form, nameSize] = consume<Header>(rest);
  const CanonicalIr ir = canonicalize({rest.drop_front(nameSize), rest.take_front(nameSize)}, form);
  return (bytesOf(ir.verdict) + ir.content).str();
}

Expected<std::string> ask(Sandbox &sandbox, MemoryBufferRef file, IrForm form) {
  const StringRef name = file.getBufferIdentifier();
  try {
    Expected<std::string> reply = sandbox.call((bytesOf(Header{form, name.size()}) + name + file.getBuffer()).str());
    if (reply) return reply;
    return createStringError("it is damaged, and LLVM's reader " + toString(reply.takeError()));
  } catch (const std::system_error &error) {
    return createStringError(error.what());
  }
}

Unit readUnit(MemoryBufferRef file, IrForm form, const Request &request) {
  Unit unit{.module = IrReader().read(file, form, request.context, request.diagnostics)};
  if (unit.module) unit.candidates = candidatesOf(*unit.module);
  return unit;
}

} // namespace

IrReader::IrReader() : sandbox(answer) {}

std::unique_ptr<Module> IrReader::read(MemoryBufferRef file, IrForm form, LLVMContext &context,
                                       Diagnostics &diagnostics) const {
  const std::string path = file.getBufferIdentifier().str();
  const auto failed = [&](Error error) {
    if (!error) return false;
    diagnostics.error(
        {path}, concat("cannot read ", form == IrForm::Text ? "LLVM IR" : "bitcode", ": ", toString(std::move(error))));
    return true;
  };
  std::string reply;
  if (failed(ask(sandbox, file, form).moveInto(reply))) return nullptr;
  StringRef content = reply;
  if (const auto verdict = consume<CanonicalIr::Verdict>(content); !verdict.isSound) {
    diagnostics.error({path, verdict.line, verdict.column}, content.str());
    return nullptr;
  }
  std::unique_ptr<Module> module;
  return failed(parseBitcodeFile({content, path}, context).moveInto(module)) ? nullptr : std::move(module);
}

Unit readIrText(MemoryBufferRef file, const Request &request) { return readUnit(file, IrForm::Text, request); }
Unit readBitcode(MemoryBufferRef file, const Request &request) { return readUnit(file, IrForm::Bitcode, request); }

} // namespace unpoint::front
