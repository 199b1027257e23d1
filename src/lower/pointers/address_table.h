// With the feature `addresses`, buffers that one access may reach need no switch. The host lists their device addresses
// by region number, and an access indexes first that table and then the words that it finds there.
#pragma once

#include "lower/pointers/variables.h"

namespace unpoint::lower {

class AddressTable {
public:
  /// Declares the table, if any access gains from it, and tells the layout which buffers are written through it.
  AddressTable(llvm::Module &module, const PointsTo &pointsTo, Context &context);

  /// Then every access of the region must use the table, since two variables never alias.
  bool lists(const Region &region) const { return listed.contains(&region); }
  /// Stands for the listed region that has this number.
  Variable variableAt(llvm::Value *number) const;

private:
  llvm::SmallPtrSet<const Region *, 8> listed;
  llvm::GlobalVariable *table = nullptr;
};

} // namespace unpoint::lower
