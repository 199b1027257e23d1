#include "front/rust/loops.h"

#include "core/memory_files.h"
#include "core/source_text.h"
#include "front/rust/outline.h"
#include "ir/loop_marks.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/source.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

using Span = Outline::Span;

/// A place in a file that has been read.
struct Position {
  const Outline *file;
  Outline::Place place;

  const Span *innermost(const std::vector<Span> &spans) const {
    const auto found = find_if(spans, [&](const Span &span) { return span.contains(place); });
    return found == spans.end() ? nullptr : &*found;
  }
  const Span *macro() const { return innermost(file->definitions); }
};

class Sources {
public:
  explicit Sources(const SourceOptions &options) : options(options) {}

  /// Where it stands in the function that was inlined at `frame`, or in its own if that is null.
  std::optional<Position> positionOf(const Instruction &instruction, const DILocation *frame) {
    const DILocation *at = instruction.getDebugLoc();
    while (at && at->getInlinedAt() != frame) at = at->getInlinedAt();
    if (!at || !at->getLine() || ir::isLibraryFile(at->getFilename())) return std::nullopt;
    const std::string path = ir::positionOf(at).file;
    const auto [known, isNew] = files.try_emplace(path);
    if (isNew) {
      const std::string *inMemory = findMemoryFile(options, path);
      known->second = outlineOf(inMemory ? *inMemory : readSourceText(path));
    }
    return Position{&known->second, {at->getLine(), at->getColumn()}};
  }

  /// Whether invoking the macro of this name may expand that definition.
  bool mayExpand(StringRef name, const Span &definition) const {
    SetVector<StringRef> names;
    names.insert(name);
    for (size_t next = 0; next < names.size(); ++next)
      for (const Outline &file : make_second_range(files))
        for (const Span &known : file.definitions)
          for (const Span &inner : file.invocations)
            if (known.name == names[next] && known.contains(inner.first)) names.insert(inner.name);
    return names.contains(definition.name);
  }

private:
  const SourceOptions &options;
  std::map<std::string, Outline> files;
};

/// The innermost inlined call that holds the whole loop.
const DILocation *frameOf(const Loop &loop) {
  std::optional<SmallVector<const DILocation *>> common;
  for (const BasicBlock *block : loop.blocks()) {
    for (const Instruction &instruction : *block) {
      if (!instruction.getDebugLoc() || !instruction.getDebugLoc().getLine()) continue;
      SmallVector<const DILocation *> frames;
      for (const DILocation *at = instruction.getDebugLoc()->getInlinedAt(); at; at = at->getInlinedAt())
        frames.push_back(at);
      if (!common) common = frames;
      erase_if(*common, [&](const DILocation *frame) { return !is_contained(frames, frame); });
    }
  }
  return common && !common->empty() ? common->front() : nullptr;
}

struct LoopText {
  const DILocation *frame = nullptr;
  const Outline *file = nullptr;
  const Span *span = nullptr;
  const Span *macro = nullptr; ///< the definition that holds it
};

enum class Side : uint8_t { Inside, After, Unknown };

class Marker {
public:
  Marker(Function &function, const SetVector<Function *> &converging, Sources &sources)
      : dominators(function), loops(dominators), converging(converging), sources(sources) {}

  void run() {
    const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder();
    for (const Loop *loop : reverse(outerFirst)) texts[loop] = textOf(*loop);
    for (const Loop *loop : outerFirst)
      texts[loop].span ? markWaysOut(*loop, texts[loop]) : refuseAfterHidden(*loop, texts[loop].frame);
  }

private:
  /// Each instruction lies in the loop's own statement, unless a macro that holds the loop got it as an argument.
  LoopText textOf(const Loop &loop) {
    LoopText text{frameOf(loop)};
    const auto isOfInnerLoop = [&](const Span &span) {
      return any_of(loop.getLoopsInPreorder(), [&](const Loop *inner) { return texts.lookup(inner).span == &span; });
    };
    for (const BasicBlock *block : loop.blocks()) {
      if (loops.getLoopFor(block) != &loop) continue;
      for (const Instruction &instruction : *block) {
        const std::optional<Position> at = sources.positionOf(instruction, text.frame);
        if (!at) continue;
        const auto span =
            find_if(at->file->loops, [&](const Span &it) { return it.contains(at->place) && !isOfInnerLoop(it); });
        if (span == at->file->loops.end()) continue;
        const Span *macro = Position{at->file, span->first}.macro();
        if (!text.span || (macro && !text.macro) || (macro == text.macro && span->contains(text.span->first)))
          text = {text.frame, at->file, &*span, macro};
      }
    }
    return text;
  }

  Side sideOf(const Instruction &instruction, const LoopText &text) {
    const std::optional<Position> at = sources.positionOf(instruction, text.frame);
    if (!at)
      return text.frame && instruction.getDebugLoc() && instruction.getDebugLoc().getLine() ? Side::After
                                                                                            : Side::Unknown;
    if (at->file == text.file && text.span->contains(at->place)) return Side::Inside;
    if (at->macro() == text.macro) return Side::After;
    const bool mayBeArgument =
        text.macro && any_of(at->file->invocations, [&](const Span &invocation) {
          return invocation.contains(at->place) && sources.mayExpand(invocation.name, *text.macro);
        });
    const bool mayBeExpansion =
        at->macro() && any_of(text.file->invocations, [&](const Span &invocation) {
          return text.span->contains(invocation.first) && sources.mayExpand(invocation.name, *at->macro());
        });
    return mayBeArgument || mayBeExpansion ? Side::Unknown : Side::After;
  }

  /// All from the loop's exits up to the first thing that stands after it. A macro's next expansion does.
  SetVector<Instruction *> waysOut(const Loop &loop, const LoopText &text) {
    SetVector<Instruction *> ways;
    const auto add = [&](Instruction *next) {
      if (sideOf(*next, text) != Side::After) ways.insert(next);
    };
    const auto enter = [&](BasicBlock *block) {
      if (!loop.contains(block) && dominators.dominates(loop.getHeader(), block) &&
          texts.lookup(loops.getLoopFor(block)).span != text.span)
        add(&block->front());
    };
    for (BasicBlock *block : loop.blocks()) for_each(successors(block), enter);
    size_t next = 0;
    while (next < ways.size()) {
      Instruction *way = ways[next++];
      if (way->isTerminator())
        for_each(successors(way), enter);
      else
        add(way->getNextNode());
    }
    return ways;
  }

  void markWaysOut(const Loop &loop, const LoopText &text) {
    const SetVector<Instruction *> ways = waysOut(loop, text);
    SetVector<Instruction *> inside;
    for (Instruction *instruction : ways)
      if (sideOf(*instruction, text) == Side::Inside) inside.insert(instruction);
    for (size_t next = 0; next < inside.size(); ++next) {
      if (Instruction *earlier = inside[next]->getPrevNode()) {
        inside.insert(earlier);
        continue;
      }
      for (BasicBlock *from : predecessors(inside[next]->getParent()))
        if (ways.contains(from->getTerminator())) inside.insert(from->getTerminator());
    }
    for (Instruction *instruction : ways) {
      const auto *call = dyn_cast<CallInst>(instruction);
      if (!call || !converging.contains(call->getCalledFunction())) continue;
      IRBuilder<> builder(instruction);
      if (inside.contains(instruction))
        ir::markWrittenIn(*instruction, *loop.getHeader());
      else
        ir::markUnsupported(builder, hiddenByMacros());
    }
  }

  /// The text of a user's loop is hidden if its file cannot be read, or if it comes from another crate's macro, all of
  /// whose code has the position of the invocation.
  void refuseAfterHidden(const Loop &loop, const DILocation *frame) {
    const std::optional<Position> start = sources.positionOf(*loop.getHeader()->getTerminator(), frame);
    if (!start) return;
    SmallVector<BasicBlock *> later;
    dominators.getDescendants(loop.getHeader(), later);
    for (BasicBlock *block : later) {
      for (Instruction &instruction : *block) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        if (!call || !converging.contains(call->getCalledFunction()) || loop.contains(block)) continue;
        const std::optional<Position> at = sources.positionOf(instruction, frame);
        IRBuilder<> builder(&instruction);
        if (start->file->isEmpty)
          ir::markUnsupported(builder, {"cannot read the source, to see whether this subgroup operation is in a loop",
                                        "do not remap its path"});
        else if (at && at->file == start->file && at->place == start->place)
          ir::markUnsupported(builder, hiddenByMacros());
      }
    }
  }

  static ir::Unsupported hiddenByMacros() {
    return {"macros hide whether this subgroup operation is in a loop or just after it",
            "write the loop and the operation outside macros, or in one macro of this crate"};
  }

  const DominatorTree dominators;
  const LoopInfo loops;
  const SetVector<Function *> &converging;
  Sources &sources;
  DenseMap<const Loop *, LoopText> texts;
};

} // namespace

void markOperationsInLoops(Module &module, const SourceOptions &options) {
  SmallVector<Function *> operations;
  for (Function &function : module)
    if (StringRef name = function.getName();
        name.consume_front("unpoint_subgroup_") && !is_contained({"size", "lane", "id", "count"}, name))
      operations.push_back(&function);
  const SetVector<Function *> converging = ir::withCallers(operations);
  Sources sources(options);
  for (Function *function : converging)
    if (!function->isDeclaration()) Marker(*function, converging, sources).run();
}

} // namespace unpoint::front::rust
