// What the front ends share in describing types.
#pragma once

#include "unpoint/data_type.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace unpoint::front {

/// A buffer's element with more numbers than this has no list of them: nobody writes it out as text.
inline constexpr size_t maxElementFields = 4096;

/// Keeps one description small, though structs of structs can double with each line of the source.
class TypeBudget {
public:
  /// What `describe` gives, while the budget lasts, and then an opaque type.
  DataType spend(uint32_t size, llvm::function_ref<DataType()> describe);

private:
  unsigned parts = 0;
  unsigned depth = 0;
};

DataType numberType(Field::Kind kind, uint32_t size);
inline DataType bfloatType() { return {.kind = DataType::Kind::Unsigned, .size = 2, .isBfloat = true}; }
DataType arrayType(DataType element, uint64_t count, uint32_t stride);
void addMember(DataType &record, DataType member, std::string name, uint32_t offset);

/// The numbers in a type. A union is its first member. None if a part is opaque or a bit-field, or beyond `limit`.
std::vector<Field> fieldsOf(const DataType &type, size_t limit);

inline Data dataOf(DataType type, uint32_t alignment, size_t fieldLimit) {
  std::vector<Field> fields = fieldsOf(type, fieldLimit);
  return {std::move(type), alignment, std::move(fields)};
}

} // namespace unpoint::front
