#pragma once

#include "core/target.h"
#include "shader/module.h"

namespace unpoint::structure {

/// The variable for a texture or sampler, by its index as in `ir::TextureOperation`.
shader::Variable describeHandle(const EntryPoint &entry, uint32_t index, const LanguageTraits &language,
                                shader::Module &module);

} // namespace unpoint::structure
