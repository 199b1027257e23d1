#include "runtime/error.h"
#include "runtime/numbers.h"

#include <llvm/ADT/StringRef.h>

namespace unpoint {
namespace {

std::optional<Field> consumePlaceholder(llvm::StringRef &text) {
  if (text.consume_front("{u}")) return Field{Field::Kind::Unsigned, 8};
  if (text.consume_front("{i}")) return Field{Field::Kind::Signed, 8};
  if (text.consume_front("{f}")) return Field{Field::Kind::Float, 4};
  if (text.consume_front("{d}")) return Field{Field::Kind::Float, 8};
  return std::nullopt;
}

std::string fillIn(llvm::StringRef pattern, const StatusRecord &record) {
  const std::span<const uint8_t> values(reinterpret_cast<const uint8_t *>(record.values), sizeof record.values);
  std::string text;
  for (size_t offset = 0; !pattern.empty();) {
    if (pattern.consume_front("{{")) {
      text += '{';
    } else if (const auto field = consumePlaceholder(pattern)) {
      text += offset < values.size() ? runtime::formatNumber(*field, values.subspan(offset)) : "?";
      offset += sizeof(uint64_t);
    } else {
      text += pattern.front();
      pattern = pattern.drop_front();
    }
  }
  return text;
}

} // namespace

std::optional<Diagnostic> decodeTrap(const EntryPoint &entry, const StatusRecord &record) {
  if (record.site == 0) return std::nullopt;
  const TrapSite site =
      record.site <= entry.traps.size() ? entry.traps[record.site - 1] : TrapSite{"the status buffer was overwritten"};
  const uint32_t *id = record.globalId;
  const std::string who =
      entry.stage == Stage::Fragment ? "a fragment" : concat("invocation ", id[0], ',', id[1], ',', id[2]);
  return Diagnostic{Severity::Error, site.position, concat(who, " trapped: ", fillIn(site.message, record))};
}

} // namespace unpoint
