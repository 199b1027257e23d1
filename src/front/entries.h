#pragma once

#include "front/unit.h"

namespace unpoint::front {

bool answersTo(const Candidate &candidate, const std::string &name);

/// Whether `--entry` names it or, without that option, the source marks it.
bool isChosen(const Candidate &candidate, const SourceOptions &options);

/// The chosen candidates, each with its workgroup size and with a distinct name for each argument.
std::vector<Kernel> chooseKernels(std::span<const Candidate> candidates, const Options &options,
                                  Diagnostics &diagnostics);

} // namespace unpoint::front
