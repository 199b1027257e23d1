// The steps that the four text back ends share.
#pragma once

#include "back/text/language.h"

#include <functional>

namespace unpoint::back::text {

struct Lowering {
  std::string_view name;
  void (*run)(Module &);
};

/// Runs one pass on the job's module, where the options for looking into the compiler can see it.
void runPass(Job &job, std::string_view name, const std::function<void()> &pass);

/// Runs a language's own lowerings, then those that every language needs.
void lower(Job &job, std::initializer_list<Lowering> own);

/// The text of a lowered module. Sets the symbol of each entry point.
std::string write(Language &language);

} // namespace unpoint::back::text
