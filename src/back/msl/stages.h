#pragma once

#include "back/text/stages.h"

namespace unpoint::back::msl {

std::unique_ptr<text::StageText> newStage(text::Language &language, const shader::Entry &entry);

/// Reports what the language cannot say of a stage.
void checkStages(Job &job);

} // namespace unpoint::back::msl
