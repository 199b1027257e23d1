#pragma once

#include "back/text/stages.h"

namespace unpoint::back::glsl {

std::unique_ptr<text::StageText> newStage(text::Language &language, const shader::Entry &entry);

/// The lines that the stage needs after `#version`.
std::string stageExtensions(const shader::Module &module);

} // namespace unpoint::back::glsl
