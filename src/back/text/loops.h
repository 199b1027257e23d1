#pragma once

#include "back/text/locals.h"

namespace unpoint::back::text {

/// A loop as `for (start; !exit; step) body`. Any of the three parts may be missing.
struct LoopForm {
  ValueId start; ///< the statement before the loop, if it declares a counter that only the loop uses
  ValueId exit;  ///< the condition on which the loop ends before its body
  ValueId step;  ///< the store that ends every iteration
  std::vector<ValueId> body;
  bool hasBreak = false;
};

/// `previous` is the statement before the loop in its block, if there is one.
LoopForm findLoopForm(const Function &function, const Folding &folding, const Locals &locals, ValueId loop,
                      ValueId previous);

} // namespace unpoint::back::text
