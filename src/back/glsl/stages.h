#pragma once

#include "back/text/stages.h"

namespace unpoint::back::glsl {

extern const text::BuiltInSpellings vulkanBuiltIns, openGlBuiltIns, esBuiltIns;

std::unique_ptr<text::StageText> newStage(text::Language &language, const shader::Entry &entry);

/// The lines that the stage needs after `#version`.
std::string stageExtensions(const Job &job);

} // namespace unpoint::back::glsl
