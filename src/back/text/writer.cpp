#include "back/text/writer.h"

#include "back/text/copies.h"
#include "back/text/lowering.h"
#include "back/text/stages.h"
#include "back/text/statements.h"
#include "back/text/tidy.h"
#include "shader/dead_code.h"
#include "shader/nesting.h"
#include "shader/passes.h"
#include "shader/walk.h"

namespace unpoint::back::text {
namespace {

template <void (*Pass)(Module &, Function &)> void onEachFunction(Module &module) {
  for (const FunctionId id : module.functions.ids()) Pass(module, module.functions[id]);
}

void limitNestingInText(Module &module, Function &function) { limitNesting(module, function, nestingInText); }

constexpr Lowering sharedLowerings[] = {
    {"signed-atomics", expandSignedAtomics},
    {"read-only-atomics", relaxReadOnlyAtomics},
    {"special-floats", storeSpecialFloatsAsWords},
    {"scalar-constants", demoteScalarConstants},
    {"merge-locals", onEachFunction<mergeCopiedLocals>},
    // Tidying removes the nesting that needs no flags, so it goes first.
    {"tidy-branches", onEachFunction<tidyBranches>},
    {"limit-nesting", onEachFunction<limitNestingInText>},
    // Folding counts uses, so none may be dead.
    {"text-dead-code", onEachFunction<removeDeadCode>},
    {"order-assignments", onEachFunction<orderAssignments>},
};

/// Paragraphs with a blank line between them, except between those of one line.
std::string paragraphs(const std::vector<std::string> &pieces) {
  std::string text;
  bool wasOneLine = false;
  for (const std::string &piece : pieces) {
    if (piece.empty()) continue;
    const bool isOneLine = piece.find('\n') == std::string::npos;
    if (!text.empty()) text += isOneLine && wasOneLine ? "\n" : "\n\n";
    text += piece;
    wasOneLine = isOneLine;
  }
  return text;
}

std::string writeModule(Language &language) {
  const Module &module = language.module;
  Symbols &symbols = language.symbols;
  std::vector<std::string> declarations;
  for (const TypeId type : symbols.structs()) declarations.push_back(language.defineStruct(type));
  for (const VariableId id : symbols.inDeclarationOrder(symbols.globals()))
    declarations.push_back(language.defineGlobal(id));

  SourceLines sourceLines(module);
  std::vector<std::string> functions;
  for (size_t index = 0; index < module.entries.size(); ++index) {
    const Entry &entry = module.entries[index];
    language.job.entries[index].symbol = language.entrySymbol(entry);
    const std::unique_ptr<StageText> stage = draws(entry.stage) ? language.stageText(entry) : nullptr;
    if (stage) std::ranges::move(stage->declarations(), std::back_inserter(declarations));
    language.stage = stage.get();
    for (const FunctionId id : reachableFunctions(module, entry.function))
      functions.push_back(
          writeFunction(language, entry, id, language.job.options.sourceLines ? &sourceLines : nullptr));
    language.stage = nullptr;
  }

  std::vector<std::string> definitions = symbols.definitions();
  for (std::string &definition : definitions) definition.insert(0, language.spelling.definitionPrefix);
  std::vector<std::string> sections = {language.preamble(), paragraphs(declarations), paragraphs(definitions),
                                       paragraphs(functions)};
  std::erase(sections, "");
  return concat(join(sections, "\n\n"), '\n');
}

} // namespace

void runPass(Job &job, std::string_view name, const std::function<void()> &pass) {
  job.log.run(name, pass, subjectOf(job.module));
}

void lower(Job &job, std::initializer_list<Lowering> own) {
  const auto run = [&](const Lowering &pass) { runPass(job, pass.name, [&] { pass.run(job.module); }); };
  for (const Lowering &pass : own) run(pass);
  for (const Lowering &pass : sharedLowerings) run(pass);
}

std::string write(Language &language) {
  std::string text;
  language.job.log.run("write-text", [&] { text = writeModule(language); });
  return text;
}

} // namespace unpoint::back::text
