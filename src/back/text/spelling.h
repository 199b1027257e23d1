// What differs between the languages and can be said in tables.
#pragma once

#include "back/text/folding.h"
#include "back/text/names.h"

#include <array>
#include <span>

namespace unpoint::back::text {

/// An operation that a language spells as a call. Its operands and result are signed if the operation is.
struct NamedOperation {
  Op op;
  std::string_view name;
  std::string_view definition;          ///< of a function that the output must supply itself
  bool givesSigned = false;             ///< although the operation is not signed
  bool guardsDivisor = false;           ///< the operator serves where the divisor is a constant other than 0 and -1
  std::optional<shader::Scalar> result; ///< if it serves only where that is the type of the result
};

/// The place of a built-in input among them, in the order of the table of operations.
constexpr size_t inputIndex(Op op) { return static_cast<size_t>(op) - static_cast<size_t>(Op::GlobalId); }

struct Spelling {
  ReservedWords reserved;
  std::string_view unsignedType = "uint";
  std::string_view signedType = "int";
  std::string_view floatType = "float";
  std::string_view floatSuffix;
  std::string_view floatFromBits;
  std::string_view bitsFromFloat;
  /// Defines `unpoint_opaque`, which returns its word. It hides a constant from checks made at compile time.
  std::string_view opaque = "uint unpoint_opaque(uint bits) { return bits; }";
  std::string_view zeroHead = "uint unpoint_zero(uint n)"; ///< of the function for `zero_from`
  /// An input without a name here is a call, from `subgroupOperations`.
  std::array<std::string_view, 8> inputs = {"global_id",     "local_id",      "group_id",    "group_count",
                                            "subgroup_size", "subgroup_lane", "subgroup_id", "subgroup_count"};

  std::string_view definitionPrefix;          ///< keeps a function that the output supplies to its own file
  std::string_view functionPrefix;            ///< before each name of the table of functions that all four share
  std::span<const NamedOperation> operations; ///< these come before that table, and before the operators
  std::span<const NamedOperation> subgroupOperations;

  FoldingRules folding;
  bool bracketsConditions = true;
  bool casesFallThrough = true;
  bool counterOutlivesLoop = false;  ///< what the head of a `for` declares may stay in scope after it
  bool shiftCountIsUnsigned = false; ///< else it is as signed as what it shifts
  bool masksShiftCounts = false;     ///< a count of 32 or more would be undefined behaviour
  std::string_view discard = "discard";
  std::string_view loopWithBreak = "while (true)";
  std::string_view endlessLoop = "while (true)";
  std::string_view progress;
};

} // namespace unpoint::back::text
