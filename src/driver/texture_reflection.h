// The reflection's members for textures and samplers. Their values are spelled as in WebGPU, where it has them.
#pragma once

#include "core/target.h"
#include "unpoint/interface.h"

#include <llvm/Support/JSON.h>

namespace unpoint::driver {

/// What the source declares.
void writeTextureType(llvm::json::OStream &json, const TextureType &type);
/// What the host must bind.
void writeTextureBinding(llvm::json::OStream &json, const TexturePlacement &texture, const LanguageTraits &language);
void writeSamplerKind(llvm::json::OStream &json, SamplerKind kind);
void writeSamplerState(llvm::json::OStream &json, const SamplerState &state);

} // namespace unpoint::driver
