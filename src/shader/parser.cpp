#include "shader/parser.h"

#include "core/stages.h"
#include "shader/lexer.h"
#include "shader/spelling.h"
#include "shader/stages.h"
#include "shader/textures.h"
#include "shader/typing.h"
#include "shader/verifier.h"
#include "shader/walk.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <span>

namespace unpoint::shader {
namespace {

using Kind = Token::Kind;

/// Bounds on what a few bytes of text can ask for: the passes' stack, and the memory behind `zeros`.
constexpr uint32_t maxNesting = 1024;
constexpr uint64_t maxZeros = 1U << 26;

template <class Enum> std::optional<Enum> named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

template <class Number, class... Base> Number toNumber(const Token &token, std::string_view digits, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base...);
  if (error != std::errc() || end != digits.data() + digits.size())
    failAt(token, concat('\'', token.text, "' is not a number of this type"));
  return number;
}

uint64_t toBits(const Token &token, Scalar scalar) {
  if (scalar == Scalar::Bool && (token.text == "true" || token.text == "false")) return token.text == "true";
  uint64_t bits = 0;
  if (token.text.starts_with("0x"))
    bits = toNumber<uint64_t>(token, token.text.substr(2), 16);
  else if (scalar == Scalar::F16)
    failAt(token, "write an f16 as its bits, such as 0x3c00");
  else if (scalar == Scalar::F32)
    bits = std::bit_cast<uint32_t>(toNumber<float>(token, token.text));
  else if (scalar == Scalar::F64)
    bits = std::bit_cast<uint64_t>(toNumber<double>(token, token.text));
  else
    bits = toNumber<uint64_t>(token, token.text);
  if (std::bit_width(bits) > bitsOf(scalar)) failAt(token, concat('\'', token.text, "' is too large for its type"));
  return bits;
}

/// What the labels of one kind stand for.
template <class T> class Scope {
public:
  void define(const Token &label, Id<T> id) {
    if (!ids.emplace(label.text, id).second) failAt(label, concat('\'', label.text, "' is defined twice"));
  }
  Id<T> operator[](const Token &label) const {
    const auto found = ids.find(label.text);
    if (found == ids.end()) failAt(label, concat('\'', label.text, "' is not defined"));
    return found->second;
  }

private:
  std::map<std::string_view, Id<T>> ids;
};

class Parser {
public:
  explicit Parser(std::string_view text) : lexer(text) {}

  Module parseModule() {
    for (lexer.skipLineEnds(); lexer.peek().kind != Kind::EndOfFile; lexer.skipLineEnds()) {
      const std::string_view word = lexer.peek().text;
      if (lexer.accept("file"))
        module.files.push_back(lexer.expect(Kind::String, "a quoted path").name);
      else if (const auto space = named<Space>(spelling::spaces, word); space && space != Space::Function)
        parseVariable(*space);
      else if (const auto stage = named<Stage>(spelling::stages, word); stage || word == "function")
        parseFunction(stage);
      else
        lexer.failExpecting("a variable, a function or an entry point");
    }
    if (const std::optional<Fault> fault = findFault(module)) failAt(placeOf(*fault), fault->message);
    return std::move(module);
  }

private:
  const Token &placeOf(const Fault &fault) {
    return fault.variable ? variablePlaces[fault.variable] : places[{fault.function, fault.instruction}];
  }

  bool atLabel(char sigil) const { return lexer.peek().kind == Kind::Label && lexer.peek().text[0] == sigil; }

  Token parseLabel(char sigil) {
    if (!atLabel(sigil)) lexer.failExpecting(concat("a name that starts with '", sigil, '\''));
    return lexer.take();
  }

  uint32_t parseWord() { return static_cast<uint32_t>(toBits(lexer.expect(Kind::Number, "a number"), Scalar::U32)); }

  template <class ParseItem> void parseList(std::string_view close, ParseItem parseItem) {
    if (lexer.accept(close)) return;
    do parseItem();
    while (lexer.accept(","));
    lexer.expect(close);
  }

  template <size_t Count> std::array<uint32_t, Count> parseTuple(std::string_view keyword) {
    lexer.expect(keyword);
    std::array<uint32_t, Count> words{};
    for (size_t index = 0; index < Count; ++index) {
      lexer.expect(index ? "," : "(");
      words[index] = parseWord();
    }
    lexer.expect(")");
    return words;
  }

  TypeId parseScalarOrVector() {
    const Token word = lexer.expect(Kind::Word, "a type");
    const size_t times = word.text.find('x');
    const auto scalar = named<Scalar>(spelling::scalars, word.text.substr(0, times));
    if (!scalar) failAt(word, concat("unknown type '", word.text, '\''));
    if (times == std::string_view::npos) return module.scalarType(*scalar);
    return module.vectorType(*scalar, toNumber<uint32_t>(word, word.text.substr(times + 1)));
  }

  TypeId parseType() {
    if (lexer.accept("{")) {
      std::vector<Member> members;
      parseList("}", [&] {
        const Token name = lexer.peek().kind == Kind::String ? lexer.take() : lexer.expect(Kind::Word, "a member");
        lexer.expect(":");
        members.push_back({name.name, parseScalarOrVector()});
      });
      return module.structType(std::move(members));
    }
    const TypeId element = parseScalarOrVector();
    if (!lexer.accept("[")) return element;
    const uint32_t count = lexer.peek().text == "]" ? 0 : parseWord();
    lexer.expect("]");
    return module.arrayType(element, count);
  }

  template <class Value>
  Value parseNamed(Kind kind, std::string_view what, std::optional<Value> (*lookUp)(std::string_view)) {
    const Token token = lexer.expect(kind, what);
    const std::optional<Value> value = lookUp(token.name);
    if (!value) failAt(token, concat('\'', token.name, "' is not ", what));
    return *value;
  }

  TextureType parseTextureType() {
    TextureType type{.dimension = parseNamed(Kind::String, "a quoted dimension", dimensionNamed)};
    type.kind = parseNamed(Kind::Word, "a kind of texel", texelKindNamed);
    type.use = parseNamed(Kind::Word, "a use of a texture", textureUseNamed);
    if (lexer.peek().kind == Kind::String) type.format = parseNamed(Kind::String, "a format", formatNamed);
    type.isMultisampled = lexer.accept("multisampled");
    if (lexer.peek().name == "attachment") type.attachment = parseTuple<1>("attachment")[0];
    return type;
  }

  VariableId parseVariable(Space space) {
    lexer.take();
    const Token label = parseLabel(space == Space::Function ? '$' : '@');
    lexer.expect(":");
    Variable variable = {.name = label.name, .type = parseType(), .space = space};
    if (space == Space::Storage || space == Space::Uniform || isHandle(variable)) {
      const auto [set, binding] = parseTuple<2>("binding");
      variable.binding = {set, binding};
    }
    if (space == Space::Texture) variable.texture = parseTextureType();
    if (space == Space::Storage && lexer.accept("read")) variable.access = Access::Read;
    variable.coherent = lexer.accept("coherent");
    variable.isTable = lexer.accept("table");
    if (lexer.accept("=")) variable.initializer = parseInitializer(variable.type);
    const VariableId id = module.variables.add(std::move(variable));
    (space == Space::Function ? locals : globals).define(label, id);
    variablePlaces[id] = label;
    return id;
  }

  std::vector<uint64_t> parseInitializer(TypeId type) {
    std::vector<uint64_t> bits;
    if (lexer.peek().text == "zeros") {
      if (countScalars(module, type) > maxZeros) failAt(lexer.peek(), "the variable is too large for an initializer");
      lexer.take();
      bits.resize(countScalars(module, type));
      return bits;
    }
    lexer.expect("[");
    parseList("]", [&] { bits.push_back(toBits(lexer.take(), scalarOf(module, type))); });
    return bits;
  }

  void parseFunction(std::optional<Stage> stage) {
    lexer.take();
    const Token label = parseLabel('@');
    functionId = module.functions.add({.name = label.name});
    functions.define(label, functionId);
    places[{functionId, {}}] = label;
    locals = {};
    values = {};
    if (stage) {
      Entry &entry = module.entries.emplace_back(Entry{functionId, *stage});
      if (abilitiesOf(*stage).hasWorkgroups) entry.workgroupSize = parseTuple<3>("size");
      entry.testsDepthEarly = abilitiesOf(*stage).writesRenderTargets && lexer.accept("early");
    } else {
      lexer.expect("(");
      parseList(")", [&] { parseParameter(); });
      if (lexer.accept(":")) function().result = parseType();
    }
    function().body = parseBlock();
  }

  /// One of three enumerators, if the next word names it.
  template <class Enum> bool acceptOneOf(Enum &value) {
    for (const Enum choice : {Enum{0}, Enum{1}, Enum{2}})
      if (lexer.accept(nameOf(choice))) {
        value = choice;
        return true;
      }
    return false;
  }

  void parseStageVariable() {
    const Token flow = lexer.take();
    if (module.entries.empty() || module.entries.back().function != functionId)
      failAt(flow, "only an entry point has inputs and outputs");
    StageVariable variable;
    variable.name = (lexer.peek().kind == Kind::String ? lexer.take() : lexer.expect(Kind::Word, "a name")).name;
    lexer.expect(":");
    if (!acceptOneOf(variable.number)) lexer.failExpecting("float, sint or uint");
    variable.lanes = parseWord();
    if (lexer.accept("location"))
      variable.location = parseWord();
    else
      variable.builtIn = parseNamed(Kind::Word, "a location or a built-in", builtInNamed);
    if (lexer.accept("count")) variable.count = parseWord();
    if (lexer.accept("source")) variable.blendSource = parseWord();
    acceptOneOf(variable.interpolation);
    acceptOneOf(variable.sampling);
    variable.isInvariant = lexer.accept("invariant");
    Entry &entry = module.entries.back();
    (flow.text == "in" ? entry.inputs : entry.outputs).push_back(std::move(variable));
  }

  void parseParameter() {
    const Token label = parseLabel('%');
    lexer.expect(":");
    std::vector<ValueId> &parameters = function().parameters;
    parameters.push_back(function().values.add(
        {.op = Op::Parameter, .type = parseType(), .immediate = parameters.size(), .name = label.name}));
    values.define(label, parameters.back());
  }

  BlockId parseBlock() {
    if (++nesting > maxNesting) failAt(lexer.peek(), "blocks nest too deeply");
    lexer.expect("{");
    Block block;
    for (lexer.skipLineEnds(); !lexer.accept("}"); lexer.skipLineEnds()) {
      if (lexer.peek().text == "local")
        function().locals.push_back(parseVariable(Space::Function));
      else if (lexer.peek().text == "in" || lexer.peek().text == "out")
        parseStageVariable();
      else
        block.instructions.push_back(parseInstruction());
      if (lexer.peek().text != "}") lexer.expect(Kind::EndOfLine, "the end of the line");
    }
    --nesting;
    return function().blocks.add(std::move(block));
  }

  ValueId parseOperand() {
    if (atLabel('%')) return values[lexer.take()];
    const bool isBoolean = lexer.peek().text == "true" || lexer.peek().text == "false";
    const Token number = isBoolean ? lexer.take() : lexer.expect(Kind::Number, "a value");
    const bool isDecimalFloat = !number.text.starts_with("0x") && number.text.find_first_of(".e") != std::string::npos;
    const Scalar plain = isBoolean ? Scalar::Bool : isDecimalFloat ? Scalar::F32 : Scalar::U32;
    const Scalar scalar = lexer.accept(":") ? module[parseScalarOrVector()].scalar : plain;
    return function().values.add({.type = module.scalarType(scalar), .immediate = toBits(number, scalar)});
  }

  void parseTextureArguments(Instruction &instruction) {
    instruction.variable = globals[parseLabel('@')];
    if (takesSampler(instruction.op)) {
      lexer.expect(",");
      instruction.sampler = globals[parseLabel('@')];
    }
    while (lexer.accept(",")) instruction.operands.push_back(parseOperand());
    if (!picksPart(instruction.op)) return;
    if (instruction.operands.empty() || function().values[instruction.operands.back()].op != Op::Constant)
      lexer.failExpecting("an axis or a channel");
    instruction.immediate = function().values[instruction.operands.back()].immediate;
    instruction.operands.pop_back();
  }

  void parseArguments(Instruction &instruction) {
    if (infoOf(instruction.op).shape == Shape::BuiltIn || namesStageVariable(instruction.op)) {
      instruction.immediate = parseWord();
      while (lexer.accept(",")) instruction.operands.push_back(parseOperand());
      return;
    }
    if (isTextureOperation(instruction.op)) return parseTextureArguments(instruction);
    if (namesVariable(instruction.op)) {
      instruction.variable = atLabel('$') ? locals[lexer.take()] : globals[parseLabel('@')];
      for (; lexer.accept("["); lexer.expect("]")) instruction.operands.push_back(parseOperand());
    } else if (instruction.op == Op::Call) {
      instruction.callee = functions[parseLabel('@')];
    } else if (const Kind next = lexer.peek().kind; next == Kind::Label || next == Kind::Number || next == Kind::Word) {
      instruction.operands.push_back(parseOperand());
    }
    if (instruction.op == Op::Extract) {
      lexer.expect(",");
      instruction.immediate = parseWord();
    }
    while (lexer.accept(",")) instruction.operands.push_back(parseOperand());
  }

  Location parseLocation() {
    Location location = {.file = parseWord()};
    lexer.expect(":");
    location.line = parseWord();
    lexer.expect(":");
    location.column = parseWord();
    return location;
  }

  void parseBlocks(Instruction &instruction) {
    if (instruction.op == Op::If || instruction.op == Op::Loop) instruction.blocks.push_back(parseBlock());
    if (instruction.op == Op::If)
      instruction.blocks.push_back(lexer.accept("else") ? parseBlock() : function().blocks.add({}));
    if (instruction.op != Op::Switch) return;
    for (lexer.skipLineEnds(); lexer.accept("case"); lexer.skipLineEnds()) {
      instruction.cases.emplace_back();
      do instruction.cases.back().push_back(parseWord());
      while (lexer.accept(","));
      instruction.blocks.push_back(parseBlock());
    }
    lexer.expect("default");
    instruction.blocks.push_back(parseBlock());
  }

  ValueId parseInstruction() {
    Instruction instruction;
    const Token first = lexer.peek();
    const bool hasLabel = atLabel('%');
    if (hasLabel) {
      instruction.name = lexer.take().name;
      if (lexer.accept(":")) instruction.type = parseType();
      lexer.expect("=");
    }
    instruction.precise = lexer.accept("precise");
    instruction.strict = lexer.accept("strict");
    const Token word = lexer.expect(Kind::Word, "an operation");
    const std::optional<Op> op = operationNamed(word.text);
    if (!op || standsInNoBlock(*op)) failAt(word, concat("unknown operation '", word.text, '\''));
    instruction.op = *op;
    parseArguments(instruction);
    if (lexer.accept("!")) instruction.location = parseLocation();
    parseBlocks(instruction);
    if (const auto implied = impliedType(module, function(), instruction); implied && !instruction.type)
      instruction.type = module.intern(*implied);
    if (hasLabel && !instruction.type)
      failAt(first, concat("cannot tell the type of '", first.text, "'; state it, as in '", first.text, ": u32'"));
    const ValueId id = function().values.add(std::move(instruction));
    if (hasLabel) values.define(first, id);
    places[{functionId, id}] = first;
    return id;
  }

  Function &function() { return module.functions[functionId]; }

  Lexer lexer;
  Module module;
  FunctionId functionId;
  uint32_t nesting = 0;
  Scope<Function> functions;
  Scope<Variable> globals;
  Scope<Variable> locals;
  Scope<Instruction> values;
  std::map<VariableId, Token> variablePlaces;
  std::map<std::pair<FunctionId, ValueId>, Token> places; ///< a function's own has no value
};

} // namespace

std::optional<Module> parse(std::string_view text, const std::string &path, Diagnostics &diagnostics) {
  try {
    return Parser(text).parseModule();
  } catch (const SyntaxError &error) {
    diagnostics.error({path, error.line, error.column}, error.message);
    return std::nullopt;
  }
}

} // namespace unpoint::shader
