#include "front/stored_unit.h"

#include "abi/records.h"
#include "ir/debugging.h"
#include "ir/transport.h"

namespace unpoint::encoding {
UNPOINT_RECORD(front::Kernel, function, signature);
UNPOINT_RECORD(front::Candidate, kernel, qualifiedName, marked, returnsValue, result, spellings, obstacle,
               workgroupSize);
} // namespace unpoint::encoding

namespace unpoint::front {

std::optional<std::string> store(const Unit &unit) {
  if (!ir::verify(*unit.module).empty()) return std::nullopt;
  return encoding::encode(unit.module->getModuleIdentifier(), ir::pack(*unit.module), unit.candidates, unit.dialect,
                          unit.failedInstantiation);
}

Unit restore(std::string_view bytes, llvm::LLVMContext &context) {
  Unit unit;
  std::string name, bitcode;
  encoding::Decoder{bytes}(name, bitcode, unit.candidates, unit.dialect, unit.failedInstantiation);
  unit.module = ir::unpack(bitcode, context);
  unit.module->setModuleIdentifier(name);
  return unit;
}

} // namespace unpoint::front
