#pragma once

#include "lower/analysis/points_to.h"
#include "lower/context.h"

namespace unpoint::lower {

/// The typed variable that stands for a region. Its *units* are the scalars that it holds, all of one size.
struct Variable {
  enum class Form : uint8_t {
    Single,  ///< one unit
    Array,   ///< of units, or of vectors of `lanes` units
    Members, ///< a struct of units, only reached at constant offsets
    Fields,  ///< an array of records, kept as one array for each unit of a record
  };

  llvm::Value *object = nullptr;
  llvm::SmallVector<llvm::Value *, 0> fields; ///< instead of `object`
  llvm::Value *slot = nullptr;                ///< if `object` is a table of addresses, that of the array
  Form form = Form::Array;
  llvm::Type *unit = nullptr;
  unsigned lanes = 1;
  bool isShared = false;
  bool storesParts = false; ///< one or two bytes of a word, with no atomic

  unsigned unitBytes() const { return unit->getScalarSizeInBits() / 8; }
};

/// Gives each region that is accessed the type that suits all of its accesses, and declares a variable of that type:
/// floats if it only holds floats, vectors if only whole ones move, and 32-bit words when the accesses disagree.
/// A local array of records becomes an array for each field, which is shorter to index, and dead if it is not read.
/// The result is indexed by region number.
std::vector<Variable> declareVariables(llvm::Module &module, const PointsTo &pointsTo, const Context &context);

} // namespace unpoint::lower
