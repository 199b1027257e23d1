#include "back/glsl/glsl.h"

#include "back/glsl/binding_points.h"
#include "back/glsl/clip_space.h"
#include "back/glsl/limits.h"
#include "back/glsl/numbers.h"
#include "back/glsl/refusals.h"
#include "back/glsl/stages.h"
#include "back/glsl/textures.h"
#include "back/text/literals.h"
#include "back/text/lowering.h"
#include "back/text/writer.h"
#include "core/subgroups.h"
#include "shader/features.h"
#include "shader/matrices.h"
#include "shader/views.h"

namespace unpoint::back::glsl {
namespace {

using namespace text;

// GLSL 4.50 has no atomic load, store or subtraction.
constexpr std::pair<Op, std::string_view> atomicFunctions[] = {
    {Op::AtomicLoad, "atomicOr"},  {Op::AtomicStore, "atomicExchange"}, {Op::AtomicExchange, "atomicExchange"},
    {Op::AtomicAdd, "atomicAdd"},  {Op::AtomicSub, "atomicAdd"},        {Op::AtomicFAdd, "atomicAdd"},
    {Op::AtomicAnd, "atomicAnd"},  {Op::AtomicOr, "atomicOr"},          {Op::AtomicXor, "atomicXor"},
    {Op::AtomicUMin, "atomicMin"}, {Op::AtomicUMax, "atomicMax"},       {Op::AtomicCompareExchange, "atomicCompSwap"},
};

/// Without SPIR-V's decoration, a driver may take two blocks for two buffers.
constexpr std::string_view aliased = "spirv_decorate(20) ";

constexpr std::string_view matrixExtensions = R"(#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
)";

/// The end of the name of the extension that has a subgroup operation.
std::string_view extensionFor(Op op) {
  switch (op) {
  case Op::SubgroupElect:
  case Op::SubgroupMatrixUpdate:
  case Op::SubgroupBarrier: return "basic";
  case Op::SubgroupAll:
  case Op::SubgroupAny: return "vote";
  case Op::SubgroupBallot:
  case Op::SubgroupFirst: return "ballot";
  case Op::SubgroupShuffle: return "shuffle";
  default: return isSubgroupInput(op) ? "basic" : "arithmetic";
  }
}

class Glsl final : public Language {
public:
  Glsl(Job &job, const Dialect &dialect, const BindingPoints &points)
      : Language(job, *dialect.spelling), dialect(dialect), points(points), views(findViews(module)) {}

  std::string preamble() override {
    const Size3 &size = module.entries.front().workgroupSize;
    std::set<std::string_view> extensions;
    for (const Op op : symbols.subgroupOperations()) extensions.insert(extensionFor(op));
    std::string version = concat("#version ", dialect.version, '\n', textureExtensions(*this), stageExtensions(job));
    for (const std::string_view name : extensions)
      version += concat("#extension GL_KHR_shader_subgroup_", name, " : require\n");
    if (reconverges()) version += "#extension GL_EXT_maximal_reconvergence : require\n";
    const FeatureSet used = featuresUsed(module, module.entries.front());
    if (used.has(Feature::Addresses)) version += "#extension GL_EXT_buffer_reference : require\n";
    if (used.has(Feature::Clock)) version += "#extension GL_ARB_shader_clock : require\n";
    if (used.has(Feature::Matrices)) version += matrixExtensions;
    version += numberExtensions(used);
    const std::string modes = floatModes(used);
    if (!modes.empty() || !views.empty() || used.has(Feature::DotProducts))
      version += "#extension GL_EXT_spirv_intrinsics : require\n" + modes;
    if (dialect.hasPrecisions) version += "precision highp float;\nprecision highp int;\n";
    if (draws(module.entries.front().stage)) return version.substr(0, version.size() - 1);
    return concat(version, "\nlayout(local_size_x = ", size[0], ", local_size_y = ", size[1],
                  ", local_size_z = ", size[2], ") in;");
  }

  std::string_view scalarName(Scalar scalar) const override {
    return spellingOf(scalar) ? spellingOf(scalar)->name : Language::scalarName(scalar);
  }

  std::string_view signedName(Scalar scalar) const override {
    return spellingOf(scalar) ? spellingOf(scalar)->signedName : Language::signedName(scalar);
  }

  std::string literal(Scalar scalar, uint64_t bits) const override {
    if (!spellingOf(scalar)) return Language::literal(scalar, bits);
    if (scalar == Scalar::U64) return concat(bits, "ul");
    if (!isFloat(scalar) || !hasLiteral(scalar, bits))
      return fromWords(scalar, wordLiteral(static_cast<uint32_t>(bits)), bits >> 32);
    return concat(doubleLiteral(valueOfFloat(scalar, bits)), scalar == Scalar::F64 ? "lf" : "hf");
  }

  std::string fromWords(Scalar scalar, std::string_view low, uint32_t high) const override {
    if (scalar == Scalar::F16) return concat("unpackFloat2x16(", low, ").x");
    if (bitsOf(scalar) < 64) return Language::fromWords(scalar, low, high);
    return concat(isFloat(scalar) ? "packDouble2x32" : "packUint2x32", "(uvec2(", low, ", ", wordLiteral(high), "))");
  }

  std::string_view bitcastName(Scalar from, Scalar to) override {
    if (bitsOf(from) != bitsOf(to)) return isFloat(to) ? "packDouble2x32" : "unpackDouble2x32";
    if (!spellingOf(to)) return Language::bitcastName(from, to);
    return isFloat(to) ? spellingOf(to)->fromBits : spellingOf(from)->toBits;
  }

  /// The members of a variable's struct are those of its block.
  std::string defineStruct(TypeId type) override {
    return symbols.isValueType(type) ? Language::defineStruct(type) : "";
  }

  std::string defineGlobal(VariableId id) override {
    const Variable &variable = module.variables[id];
    const std::string declared = declarator(variable.type, symbols[id]);
    switch (variable.space) {
    case Space::Workgroup: return concat("shared ", declared, ';');
    case Space::Storage: return defineBuffer(id);
    case Space::Uniform: return concat(layoutOf(id, {"std140"}), "uniform ", block(id));
    case Space::Sampler:
      if (dialect.hasBindingPoints) return {};
      [[fallthrough]];
    case Space::Texture:
      reflect(id, symbols[id]);
      return concat(layoutOf(id, {}), handleType(*this, id), ' ', symbols[id], ';');
    case Space::PushConstant: return concat("layout(push_constant) uniform ", block(id));
    default:
      if (variable.initializer.empty()) return concat(declared, ';');
      // glslang copies a `const` array wherever it is indexed.
      return concat(variable.space == Space::Constant && dialect.isCompiledByDriver ? "const " : "", declared, " = ",
                    initialValue(id), ';');
    }
  }

  std::string entrySymbol(const Entry & /*entry*/) override { return "main"; }
  std::string entryHead(const Entry & /*entry*/) override {
    return reconverges() ? "void main() [[maximally_reconverges]]" : "void main()";
  }
  std::unique_ptr<StageText> stageText(const Entry &entry) override { return newStage(*this, entry); }
  Passed passedTo(FunctionId /*id*/) override { return {}; }

  std::string signedVectorName(uint32_t lanes) const override { return concat("ivec", lanes); }

  std::string arrayLength(VariableId id) override { return concat("uint(", symbols[id], ".length())"); }

  std::string atomic(const AtomicAccess &access) override {
    if (access.op == Op::StorePart && access.view)
      return concat(placeInView(access, *access.view), " = ", access.values.front());
    std::string values = access.values.empty() ? "0u" : join(access.values);
    if (access.op == Op::AtomicSub) values = concat("-(", values, ')');
    return concat(nameIn(atomicFunctions, access.op), '(',
                  access.view ? placeInView(access, *access.view) : access.place, ", ", values, ')');
  }

  Lines barrier(bool coversStorage) override {
    Lines lines;
    if (coversStorage) lines.emplace_back("memoryBarrierBuffer()");
    if (!dialect.barrierOrdersShared) lines.emplace_back("memoryBarrierShared()");
    lines.emplace_back("barrier()");
    return lines;
  }

  std::string subgroupBarrier(bool /*coversStorage*/) override { return "subgroupBarrier()"; }
  std::string fence() override { return "memoryBarrier()"; }

  std::string matrixUpdate(VariableId memory, std::string_view index) override {
    const std::string name = concat("unpoint_multiply_", symbols[memory]);
    const auto move = [&](std::string_view how, char matrix, uint32_t offset, uint32_t stride) {
      return concat("  coopMat", how, "(unpoint_", matrix, ", ", symbols[memory], ", unpoint_at + ", offset, "u, ",
                    stride, "u, gl_CooperativeMatrixLayoutRowMajor);\n");
    };
    symbols.define(concat("void ", name, R"((uint unpoint_at) {
  coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> unpoint_a;
  coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> unpoint_b;
  coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> unpoint_c;
)",
                          move("Load", 'a', matrix_words::a, 4), move("Load", 'b', matrix_words::b, 4),
                          move("Load", 'c', matrix_words::c, 8),
                          "  unpoint_c = coopMatMulAdd(unpoint_a, unpoint_b, unpoint_c);\n",
                          move("Store", 'c', matrix_words::c, 8), '}'));
    return concat(name, '(', index, ')');
  }

  std::string textureAccess(const TextureAccess &access) override {
    return spellAccess(access, module.entries.front().stage, dialect);
  }
  Lines textureBarrier() override { return {"memoryBarrierImage()"}; }

private:
  bool reconverges() const { return module.entries.front().modes.has(Feature::Reconvergence); }

  std::string vectorName(Scalar scalar, uint32_t lanes) const override {
    return concat(isFloat(scalar) ? "" : scalarName(scalar).substr(0, 1), "vec", lanes);
  }

  std::string initialValue(VariableId id) const {
    const Type &type = module[module.variables[id].type];
    if (dialect.hasInitializerLists || type.kind != Type::Kind::Array) return initializer(id, "{", "}");
    return initializer(id, concat(typeName(type.element), "[]("), ")");
  }

  /// `layout(...) ` with these qualifiers and the variable's binding, or nothing if there are none.
  std::string layoutOf(VariableId id, std::vector<std::string> qualifiers) const {
    const Binding &binding = module.variables[id].binding;
    if (!dialect.hasBindingPoints)
      qualifiers.push_back(concat("set = ", binding.set, ", binding = ", binding.binding));
    else if (dialect.hasBindingQualifiers)
      qualifiers.push_back(concat("binding = ", points.at(id).index));
    return qualifiers.empty() ? "" : concat("layout(", join(qualifiers), ") ");
  }

  /// `name` is that by which the host finds the variable.
  void reflect(VariableId id, const std::string &name) {
    if (auto &listed = job.entries.front().bindingPoints) listed->emplace_back(points.at(id)).name = name;
  }

  std::string defineBuffer(VariableId id) {
    const Variable &variable = module.variables[id];
    const std::string bound = layoutOf(id, {"std430"});
    const std::string head =
        concat(views.contains(id) && !variable.isTable ? aliased : "",
               variable.isTable ? "layout(std430, buffer_reference, buffer_reference_align = 4) " : bound,
               variable.coherent ? "coherent " : "", variable.access == Access::Read ? "readonly " : "", "buffer ");
    Lines lines;
    if (variable.isTable) {
      const std::string address = addressTypeOf(id);
      lines = {concat(head, address, " { uint words[]; };"),
               concat(bound, "readonly buffer ", symbols.names.claim(concat(symbols[id], "_block")), " { ", address,
                      ' ', symbols[id], "[]; };")};
    } else {
      lines = {head + block(id)};
    }
    for (const Scalar view : views.contains(id) ? views.at(id) : std::set<Scalar>()) {
      const std::string name = nameOfView(id, view);
      lines.push_back(
          concat(head, name, "_block { ", scalarName(view), ' ', variable.isTable ? "items" : name, "[]; };"));
    }
    return join(lines, "\n");
  }

  static std::string nameOfView(VariableId id, Scalar view) {
    return concat("unpoint_", isFloat(view) ? 'f' : 'u', bitsOf(view), "_view", id.index);
  }

  std::string placeInView(const AtomicAccess &access, Scalar view) const {
    const std::string name = nameOfView(access.variable, view);
    const std::string array =
        module.variables[access.variable].isTable
            ? concat(name, "_block(", symbols[access.variable], '[', access.path.front(), "]).items")
            : name;
    return concat(array, '[', view == Scalar::U64 ? concat('(', access.path.back(), ") / 2") : access.path.back(), ']');
  }

  std::string block(VariableId id) {
    const TypeId type = module.variables[id].type;
    const std::string name = symbols.names.claim(concat(symbols[id], "_block"));
    reflect(id, name);
    if (module[type].kind == Type::Kind::Struct)
      return concat(name, " {\n", memberLines(type, ';'), "} ", symbols[id], ';');
    return concat(name, " { ", declarator(type, symbols[id]), "; };");
  }

  const Dialect &dialect;
  const BindingPoints &points;
  std::map<VariableId, std::set<Scalar>> views;
};

} // namespace

std::string generate(Job &job) {
  if (job.entries.size() != 1) {
    std::vector<std::string> names;
    for (const EntryPoint &entry : job.entries) names.push_back(entry.name);
    job.diagnostics.error({}, concat("a GLSL file holds one entry point; choose one with --entry: ", join(names)));
    return {};
  }
  refuseWhatDialectLacks(job);
  if (job.diagnostics.failed()) return {};
  const Dialect &dialect = dialectOf(job);
  Module &module = job.module;
  EntryPoint &entry = job.entries.front();
  runPass(job, "clip-space", [&] { fitClipSpace(module, entry, dialect); });
  BindingPoints points;
  if (dialect.hasBindingPoints) {
    runPass(job, "read-only-atomics", [&] { relaxReadOnlyAtomics(module); });
    runPass(job, "binding-points", [&] { points = assignBindingPoints(module, job.target); });
    checkGuarantees(job, points);
    entry.bindingPoints.emplace();
  }
  lower(
      job,
      {{"uniform-loads", expandUniformLoads}, {"clear-arrays", clearArraysInLoops}, {"remainders", expandRemainders}});
  Glsl language(job, dialect, points);
  return write(language);
}

} // namespace unpoint::back::glsl
