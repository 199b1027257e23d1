#include "core/roles.h"
#include "core/stages.h"
#include "core/word_textures.h"
#include "driver/texture_reflection.h"
#include "unpoint/compiler.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace unpoint {
namespace {

using Json = llvm::json::OStream;

constexpr int formatVersion = 1;

template <class Enum> llvm::StringRef spell(Enum value, std::initializer_list<const char *> names) {
  return names.begin()[static_cast<size_t>(value)];
}

void writeText(Json &json, llvm::StringRef key, llvm::StringRef text) {
  json.attribute(key, llvm::json::fixUTF8(text));
}

template <class Items, class Write>
void writeObjects(Json &json, llvm::StringRef key, const Items &items, Write write) {
  json.attributeArray(key, [&] {
    for (const auto &item : items) json.object([&] { write(json, item); });
  });
}

void writeBinding(Json &json, Binding binding) {
  json.attribute("set", binding.set);
  json.attribute("binding", binding.binding);
}

void writeRegion(Json &json, const BufferPlacement &buffer) {
  json.attribute("region", buffer.region);
  if (buffer.firstPiece) json.attribute("first_piece", *buffer.firstPiece);
  if (buffer.packIndex) json.attribute("pack_index", *buffer.packIndex);
}

void writeAccess(Json &json, Access access) { json.attribute("access", spell(access, {"read", "read_write"})); }

void writeShadow(Json &json, const Shadow &shadow, const Signature &entry) {
  writeText(json, "of", entry.arguments[shadow.argument].name);
  json.attribute("derivative", shadow.derivative);
  json.attribute("seed", shadow.isSeed);
  json.attribute("result", shadow.isResult);
}

void writeDataType(Json &json, const DataType &type) {
  using Kind = DataType::Kind;
  json.attribute("kind", spell(type.kind, {"bool", "sint", "uint", "float", "pointer", "array", "struct", "union",
                                           "bits", "opaque"}));
  json.attribute("size", type.size);
  if (type.isBfloat) json.attribute("bfloat", true);
  if (type.kind == Kind::Array || type.kind == Kind::BitField) {
    json.attribute("count", type.count);
    json.attribute(type.kind == Kind::Array ? "stride" : "first_bit",
                   type.kind == Kind::Array ? type.stride : type.firstBit);
    json.attributeObject("of", [&] { writeDataType(json, type.parts.front()); });
  } else if (type.kind == Kind::Struct || type.kind == Kind::Union) {
    writeObjects(json, "fields", type.parts, [](Json &out, const DataType &member) {
      writeText(out, "name", member.name);
      out.attribute("offset", member.offset);
      writeDataType(out, member);
    });
  }
}

void writeData(Json &json, const Argument &argument) {
  if (argument.kind() > Argument::Kind::Value) return;
  json.attribute("alignment", argument.data().alignment);
  json.attributeObject(argument.kind() == Argument::Kind::Value ? "value_type" : "element_type",
                       [&] { writeDataType(json, argument.data().type); });
  if (argument.kind() != Argument::Kind::Buffer) return;
  if (argument.buffer().isConstant) json.attribute("const", true);
  if (argument.buffer().isReference) json.attribute("reference", true);
  if (argument.buffer().isMappedResult) json.attribute("mapped_result", true);
}

void writeDeclaration(Json &json, const Argument &argument, const Signature &entry, bool isNull) {
  writeText(json, "name", argument.name);
  json.attribute("kind", isNull ? "null"
                         : argument.isUniform()
                             ? "uniform"
                             : spell(argument.kind(), {"buffer", "value", "workgroup", "texture", "sampler"}));
  writeText(json, "type", argument.type);
  if (argument.slot) json.attribute("slot", *argument.slot);
  if (argument.shadow()) json.attributeObject("shadow", [&] { writeShadow(json, *argument.shadow(), entry); });
  if (argument.kind() == Argument::Kind::Value || argument.isUniform()) json.attribute("size", argument.data().size());
}

void writeArgument(Json &json, const Argument &argument, const Placement &placement, const Signature &entry,
                   const LanguageTraits &language) {
  writeDeclaration(json, argument, entry, argument.kind() == Argument::Kind::Buffer && !placement.binding);
  switch (argument.kind()) {
  case Argument::Kind::Value: json.attribute("offset", placement.value().offset); break;
  case Argument::Kind::Workgroup: json.attribute("size", placement.workgroup().size); break;
  case Argument::Kind::Buffer:
    if (!placement.binding) break;
    writeBinding(json, *placement.binding);
    writeAccess(json, placement.buffer().access);
    writeRegion(json, placement.buffer());
    break;
  case Argument::Kind::Texture:
    driver::writeTextureType(json, storedTypeOf(placement.texture().type, language));
    writeBinding(json, *placement.binding);
    driver::writeTextureBinding(json, placement.texture(), language);
    break;
  case Argument::Kind::Sampler:
    if (const auto &texture = placement.sampler().combinedWith) json.attribute("combined_with", *texture);
    if (!placement.binding) break;
    writeBinding(json, *placement.binding);
    driver::writeSamplerKind(json, placement.sampler().kind);
  }
  writeData(json, argument);
}

/// The buffers that argument buffers point to are no parameters of the source, and come after those that are.
auto indicesOf(const Signature &entry, bool pointees) {
  return llvm::filter_to_vector(llvm::seq(entry.arguments.size()),
                                [&](size_t index) { return entry.arguments[index].pointer().has_value() == pointees; });
}

void writePointee(Json &json, const Argument &pointee) {
  writeText(json, "name", pointee.name);
  writeText(json, "type", pointee.type);
  json.attribute("arg", pointee.pointer()->argument);
  json.attribute("offset", pointee.pointer()->offset);
}

/// With a size and a content, so that a host which fills every internal buffer alike still makes a valid dispatch.
void writeBoundPointee(Json &json, const Argument &pointee, const Placement &placement) {
  json.attribute("role", "pointee");
  writeBinding(json, *placement.binding);
  json.attribute("size", 16);
  writeAccess(json, placement.buffer().access);
  json.attribute("init", "");
  writePointee(json, pointee);
  writeRegion(json, placement.buffer());
  writeData(json, pointee);
}

void writeConstant(Json &json, const FunctionConstant &constant) {
  writeText(json, "name", constant.name);
  writeText(json, "type", constant.type);
  json.attribute("index", constant.index);
  if (constant.value) writeText(json, "value", *constant.value);
}

void writeImplicit(Json &json, const ImplicitParameter &parameter) {
  json.attribute("role", llvm::StringRef(traitsOf(parameter.role).name));
  if (traitsOf(parameter.role).isOfArgument) json.attribute("arg", parameter.argument);
  json.attribute("offset", parameter.offset);
  json.attribute("size", parameter.size);
}

void writeParameters(Json &json, const ParameterBlock &block) {
  json.attribute("kind", spell(block.kind, {"uniform", "storage", "push_constant"}));
  if (block.kind != ParameterBlock::Kind::PushConstant) writeBinding(json, block.binding);
  json.attribute("size", block.size);
  // A host must know every role in the list, but may leave these zero.
  std::vector<ImplicitParameter> required;
  for (const ImplicitParameter &parameter : block.implicit) {
    if (parameter.role == ImplicitParameter::Role::Dimensions)
      json.attribute("dimensions_offset", parameter.offset);
    else if (parameter.role == ImplicitParameter::Role::IndexBases)
      json.attribute("index_bases_offset", parameter.offset);
    else
      required.push_back(parameter);
  }
  writeObjects(json, "implicit", required, writeImplicit);
}

void writeInternal(Json &json, const InternalBuffer &buffer) {
  json.attribute("role", spell(buffer.role, {"status", "constants", "print", "statics", "grid", "regions", "addresses",
                                             "locks", "tape", "heap"}));
  writeBinding(json, buffer.binding);
  json.attribute("size", buffer.size);
  writeAccess(json, buffer.access);
  json.attribute("init", llvm::toHex(buffer.init, true));
}

void writeSampler(Json &json, const ConstantSampler &sampler) {
  writeBinding(json, sampler.binding);
  driver::writeSamplerState(json, sampler.state);
}

void writeBindingPoint(Json &json, const BindingPoint &point) {
  json.attribute("kind", spell(point.kind, {"uniform_buffer", "storage_buffer", "texture", "image"}));
  json.attribute("index", point.index);
  writeText(json, "name", point.name);
  writeBinding(json, point.resource);
  if (point.sampler) json.attributeObject("sampler", [&] { writeBinding(json, *point.sampler); });
  if (point.bufferFormat) writeText(json, "buffer_format", nameOf(*point.bufferFormat));
}

void writeTrap(Json &json, const TrapSite &trap) {
  writeText(json, "message", trap.message);
  writeText(json, "file", trap.position.file);
  json.attribute("line", trap.position.line);
  json.attribute("column", trap.position.column);
}

void writePrintedValue(Json &json, const PrintedValue &value) {
  json.attribute("kind", spell(value.kind, {"integer", "float", "string"}));
  if (value.kind == PrintedValue::Kind::String) return;
  json.attribute("size", value.size);
  json.attribute("lanes", value.lanes);
}

void writePrint(Json &json, const PrintSite &site) {
  json.attribute("format", site.format);
  writeObjects(json, "values", site.values, writePrintedValue);
}

void writeStageVariable(Json &json, const StageVariable &variable, Port port) {
  writeText(json, "name", variable.name);
  writeText(json, "type", variable.type);
  if (isBuiltIn(variable))
    writeText(json, "builtin", nameOf(variable.builtIn));
  else
    json.attribute("location", variable.location);
  writeText(json, "number", nameOf(variable.number));
  json.attribute("lanes", variable.lanes);
  if (variable.count != 1 || isDistance(variable.builtIn)) json.attribute("count", variable.count);
  if (variable.isInvariant) json.attribute("invariant", true);
  if (variable.blendSource) json.attribute("blend_source", variable.blendSource);
  if (!isVarying(variable, port)) return;
  if (!variable.link.empty()) writeText(json, "link", variable.link);
  writeText(json, "interpolation", nameOf(variable.interpolation));
  writeText(json, "sampling", nameOf(variable.sampling));
}

/// `entry` is a signature, or a compiled entry point.
void writeStage(Json &json, const auto &entry) {
  writeObjects(json, "inputs", entry.inputs, [&](Json &out, const StageVariable &input) {
    writeStageVariable(out, input, inputPortOf(entry.stage));
  });
  writeObjects(json, "outputs", entry.outputs, [&](Json &out, const StageVariable &output) {
    writeStageVariable(out, output, outputPortOf(entry.stage));
  });
  if (entry.testsDepthEarly) json.attribute("early_depth_tests", true);
}

void writeHeading(Json &json, const auto &entry) {
  writeText(json, "name", entry.name);
  json.attribute("stage", llvm::StringRef(nameOf(entry.stage)));
  if (draws(entry.stage))
    writeStage(json, entry);
  else
    json.attribute("workgroup_size", llvm::json::Array(entry.workgroupSize));
  if (entry.maxInvocations) json.attribute("max_invocations", entry.maxInvocations);
  if (!entry.constants.empty()) writeObjects(json, "constants", entry.constants, writeConstant);
}

void writeCompiled(Json &json, const EntryPoint &entry, const LanguageTraits &language) {
  writeHeading(json, entry);
  if (entry.flipsY) json.attribute("flip_y", true);
  writeText(json, "symbol", entry.symbol);
  json.attributeArray("features", [&] {
    for (const Feature feature : entry.features.list()) json.value(llvm::StringRef(nameOf(feature)));
  });
  if (entry.subgroupSize) json.attribute("subgroup_size", entry.subgroupSize);
  if (entry.deviceSubgroupSize) json.attribute("required_subgroup_size", entry.deviceSubgroupSize);
  if (entry.tapeBytes) json.attribute("tape", entry.tapeBytes);
  writeObjects(json, "args", indicesOf(entry, false), [&](Json &out, size_t index) {
    writeArgument(out, entry.arguments[index], entry.placements[index], entry, language);
  });
  if (entry.parameters)
    json.attributeObject("params", [&] { writeParameters(json, *entry.parameters); });
  else
    json.attribute("params", nullptr);
  json.attributeArray("internal", [&] {
    for (const size_t index : indicesOf(entry, true))
      if (const Placement &placement = entry.placements[index]; placement.binding)
        json.object([&] { writeBoundPointee(json, entry.arguments[index], placement); });
    for (const InternalBuffer &buffer : entry.internal) json.object([&] { writeInternal(json, buffer); });
  });
  if (!entry.samplers.empty()) writeObjects(json, "samplers", entry.samplers, writeSampler);
  if (entry.bindingPoints) writeObjects(json, "binding_points", *entry.bindingPoints, writeBindingPoint);
  writeObjects(json, "traps", entry.traps, writeTrap);
  if (!entry.prints.empty()) writeObjects(json, "prints", entry.prints, writePrint);
  if (entry.requiredLimits.empty()) return;
  json.attributeObject("required_limits", [&] {
    for (const RequiredLimit &limit : entry.requiredLimits) json.attribute(limit.name, limit.value);
  });
}

void writeInspected(Json &json, const Signature &entry) {
  writeHeading(json, entry);
  writeText(json, "file", entry.position.file);
  json.attribute("line", entry.position.line);
  writeObjects(json, "args", indicesOf(entry, false), [&](Json &out, size_t index) {
    const Argument &argument = entry.arguments[index];
    writeDeclaration(out, argument, entry, false);
    if (argument.kind() == Argument::Kind::Workgroup) out.attribute("size", argument.workgroup().size);
    if (argument.kind() == Argument::Kind::Texture) driver::writeTextureType(out, argument.texture().type);
    if (const auto *texture = std::get_if<TextureArgument>(&argument.form); texture && texture->type.kind)
      writeText(out, "texel", nameOf(*texture->type.kind));
    if (argument.kind() == Argument::Kind::Sampler && argument.sampler().combinedWith)
      out.attribute("combined_with", *argument.sampler().combinedWith);
    if (argument.isConditional) out.attribute("present", !argument.isAbsent);
    writeData(out, argument);
  });
  if (const auto pointees = indicesOf(entry, true); !pointees.empty())
    writeObjects(json, "pointees", pointees, [&](Json &out, size_t index) {
      writePointee(out, entry.arguments[index]);
      writeData(out, entry.arguments[index]);
    });
}

std::string document(llvm::function_ref<void(Json &)> writeMembers) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Json json(out, 2);
  json.object([&] { writeMembers(json); });
  return text + '\n';
}

} // namespace

std::string reflectionJson(std::span<const EntryPoint> entries, Target target, GlslDialect dialect) {
  return document([&](Json &json) {
    json.attribute("format", formatVersion);
    json.attribute("target", llvm::StringRef(nameOf(target)));
    if (dialect != GlslDialect::Vulkan) json.attribute("dialect", llvm::StringRef(nameOf(dialect)));
    writeObjects(json, "entries", entries,
                 [&](Json &out, const EntryPoint &entry) { writeCompiled(out, entry, traitsOf(target, dialect)); });
  });
}

std::string inspectionJson(std::span<const Signature> signatures) {
  return document([&](Json &json) { writeObjects(json, "entries", signatures, writeInspected); });
}

} // namespace unpoint
