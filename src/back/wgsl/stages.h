#pragma once

#include "back/text/stages.h"

namespace unpoint::back::wgsl {

std::unique_ptr<text::StageText> newStage(text::Language &language, const shader::Entry &entry);

/// What the stages need at the top of the file.
text::Lines stageDirectives(const shader::Module &module);

/// Reports what the language cannot say of a stage.
void checkStages(Job &job);

} // namespace unpoint::back::wgsl
