#pragma once

#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/Analysis/LoopAnalysisManager.h>
#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// LLVM's analyses, set up for a GPU. They are registered one by one because PassBuilder would link all of LLVM's
/// passes, whose static constructors slow every start.
struct Analyses {
  Analyses();

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
};

/// Runs LLVM passes with fresh analyses, and returns whether they changed anything.
bool runLlvmPasses(llvm::Module &module, llvm::ModulePassManager passes);
bool runLlvmPasses(llvm::Module &module, llvm::FunctionPassManager passes);

template <class Pass> void runLlvmPass(llvm::Function &function, Pass pass) {
  Analyses analyses;
  pass.run(function, analyses.functions);
}

} // namespace unpoint::lower
