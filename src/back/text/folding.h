#pragma once

#include "shader/module.h"

namespace unpoint::back::text {

using namespace shader;

/// Where an instruction appears in the text.
enum class Placement : uint8_t {
  Statement, ///< in its own place, giving no value that is used
  Named,     ///< in its own place, as the declaration of a name
  Inline,    ///< in each expression that uses it; so nowhere, for a store that changes nothing
};

struct FoldingRules {
  bool atomicsAreExpressions = true;
  bool preciseNeedsName = false; ///< only a declaration can forbid contraction
};

/// Decides which values fold into their users' expressions, in linear time.
///
/// Needs: no dead values.
/// Guarantees: a load is spelled only where it still gives the same value, and effects keep their order. Nothing is
/// computed twice or moved into a loop, except for reading a variable. Expressions stay small.
class Folding {
public:
  Folding(const Module &module, const Function &function, FoldingRules rules);

  Placement operator[](ValueId id) const { return placements[id.index]; }
  bool isInline(ValueId id) const { return placements[id.index] == Placement::Inline; }

  /// The instructions of a block that appear in their own place.
  std::vector<ValueId> statements(BlockId block) const;

  /// Calls `visit(ValueId)` for every operand in a statement's expressions, whether it is folded or not.
  template <class Visit> void forEachOperand(ValueId id, Visit &&visit) const {
    for (const ValueId operand : function.values[id].operands) {
      visit(operand);
      if (isInline(operand)) forEachOperand(operand, visit);
    }
  }

private:
  const Function &function;
  std::vector<Placement> placements;
};

} // namespace unpoint::back::text
