// What the four languages share of spelling the inputs and outputs of a vertex or fragment stage.
#pragma once

#include "back/text/language.h"
#include "shader/stages.h"

namespace unpoint::back::text {

struct BuiltInSpelling {
  StageBuiltIn builtIn;
  std::string_view input; ///< empty if the language has no such input
  std::string_view output;
  std::string_view extension;
};
using BuiltInSpellings = std::span<const BuiltInSpelling>;

/// Reports each built-in that the table lacks.
void checkBuiltIns(Job &job, BuiltInSpellings table);

/// For a language without them. Reports them only where it could show when the tests run.
void refuseEarlyDepthTests(Job &job);

/// Those that the module's built-ins need.
std::set<std::string_view> extensionsFor(const Module &module, BuiltInSpellings table);

/// Spells one stage. By default the entry point takes each built-in as a parameter and the other inputs in a struct,
/// and it returns a struct of its outputs.
class StageText {
public:
  StageText(Language &language, const Entry &entry, BuiltInSpellings builtIns)
      : language(language), entry(entry), builtIns(builtIns), inputs(entry.inputs.size()),
        outputs(entry.outputs.size()) {}
  StageText(const StageText &) = delete;
  StageText &operator=(const StageText &) = delete;
  virtual ~StageText() = default;

  /// For the top level. Comes before all else.
  virtual Lines declarations();
  /// Names the parameters, in the scope of the function. `resources` follow them.
  virtual std::string head(const std::vector<std::string> &resources) = 0;
  Lines prologue() const;
  /// What the entry point returns; empty if nothing.
  const std::string &result() const { return resultName; }

  std::string read(size_t input) const;
  virtual Lines write(size_t output, const std::vector<std::string> &scalars) const;

protected:
  /// A member or a parameter with its attributes.
  virtual std::string declare(const StageVariable &variable, Port port, const std::string &name) = 0;
  virtual std::string defineStruct(const std::string &name, const std::vector<std::string> &members) const;
  virtual std::string declareInputs(const std::string &type, const std::string &name) const;
  /// Filled with zeros.
  virtual std::string declareOutputs(const std::string &type, const std::string &name) const;
  /// An integer, or a vector of them, with the other sign.
  virtual std::string changeSign(const std::string &type, const std::string &value) const;
  /// Whether the language gives this integer a sign.
  virtual bool isSigned(const StageVariable &variable) const;

  /// Claims the names of the parameters and of the result.
  std::vector<std::string> parameters();
  std::string_view builtInName(const StageVariable &variable, Port port) const;
  /// As the language declares it. For distances, that of one of them.
  std::string typeName(const StageVariable &variable) const;

  Language &language;
  const Entry &entry;
  BuiltInSpellings builtIns;
  std::vector<std::string> inputs; ///< how the function refers to each
  std::vector<std::string> outputs;
  std::string inputType;
  std::string outputType;

private:
  std::string gather(Port port, std::string &type, std::vector<std::string> &names);

  std::string resultName;
};

} // namespace unpoint::back::text
