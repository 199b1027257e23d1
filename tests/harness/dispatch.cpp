// Gives SPIR-V from any source to the default device. kernel.py describes a job, and drawing/host.py one that draws.
//
//   unpoint-dispatch JOB.json                    runs it, and rewrites the files that it may have changed
//   unpoint-dispatch --time ROUNDS JOB.json...   runs them in turns, and prints the times as JSON
//   unpoint-dispatch --statistics JOB.json...    prints what the driver says of each compiled kernel, as JSON
//   unpoint-dispatch --listings JOB.json...      the same, with the driver's listings
#include "abi/error.h"
#include "core/textures.h"
#include "job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <deque>
#include <iostream>

using namespace unpoint;
using namespace unpoint::device;
using namespace unpoint::runtime;
namespace json = llvm::json;

namespace {

Bytes readFile(llvm::StringRef path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) fail("cannot read ", path);
  return {(*file)->getBufferStart(), (*file)->getBufferEnd()};
}

void writeFile(llvm::StringRef path, const Bytes &bytes) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (error) fail("cannot write ", path);
  stream.write(reinterpret_cast<const char *>(bytes.data()), bytes.size());
}

uint32_t number(const json::Value &value) { return value.getAsInteger().value(); }
Size3 size3(const json::Array &array) { return {number(array[0]), number(array[1]), number(array[2])}; }

std::string text(const json::Object &object, llvm::StringRef key) { return object.getString(key).value().str(); }

/// None if the key is absent.
std::vector<json::Object> objectsIn(const json::Object &object, llvm::StringRef key) {
  std::vector<json::Object> objects;
  if (const json::Array *array = object.getArray(key))
    for (const json::Value &item : *array) objects.push_back(*item.getAsObject());
  return objects;
}

template <class Enum>
Enum oneOf(const json::Object &object, llvm::StringRef key, llvm::ArrayRef<llvm::StringRef> names) {
  const auto *found = llvm::find(names, text(object, key));
  if (found == names.end()) fail("unknown ", key, " '", text(object, key), "'");
  return static_cast<Enum>(found - names.begin());
}

/// The data that jobs point to.
struct Files {
  std::map<std::string, Bytes> contents;
  std::deque<Drawing> drawings;
  std::map<std::string, const Bytes *> written;
};

Binding bindingOf(const json::Object &slot) { return {number(*slot.get("set")), number(*slot.get("binding"))}; }

void addResources(const json::Object &description, Job &job, Files &files) {
  for (const json::Object &buffer : objectsIn(description, "buffers")) {
    const std::string path = text(buffer, "path"), kind = text(buffer, "kind");
    Bytes &content = files.contents[path] = readFile(path);
    if (kind == "push_constant")
      job.pushConstants = content;
    else
      job.buffers[bindingOf(buffer)] = {&content, kind == "uniform", kind == "read_write"};
    if (kind == "read_write") files.written[path] = &content;
  }
  if (const json::Object *table = description.getObject("addresses")) {
    job.addressTable = bindingOf(*table);
    for (const json::Object &buffer : objectsIn(*table, "buffers"))
      job.addressed[number(*buffer.get("region"))] = bindingOf(buffer);
  }
  for (const json::Object &texture : objectsIn(description, "textures")) {
    const std::string path = text(texture, "path");
    const TextureLayout layout{formatNamed(text(texture, "format")).value(), size3(*texture.getArray("size")),
                               number(*texture.get("layers")), number(*texture.get("levels"))};
    Bytes &content = files.contents[path] = readFile(path);
    job.textures[bindingOf(texture)] = {&content, layout, dimensionNamed(text(texture, "dimension")).value(),
                                        textureUseNamed(text(texture, "access")).value()};
    files.written[path] = &content;
  }
  for (const json::Object &sampler : objectsIn(description, "samplers"))
    job.samplers[bindingOf(sampler)] = parseSampler(text(sampler, "modes"));
}

Shader readShader(const json::Object &description, Stage stage) {
  return {llvm::toStringRef(readFile(text(description, "shader"))), text(description, "symbol"), stage};
}

Geometry readGeometry(const json::Object &description) {
  Geometry geometry{
      .topology = oneOf<Geometry::Topology>(
          description, "topology", {"point-list", "line-list", "line-strip", "triangle-list", "triangle-strip"}),
      .vertices = number(*description.get("vertices")),
      .instances = number(*description.get("instances")),
      .firstVertex = number(*description.get("first_vertex")),
      .firstInstance = number(*description.get("first_instance"))};
  for (const json::Value &index : *description.getArray("indices")) geometry.indices.push_back(number(index));
  for (const json::Object &buffer : objectsIn(description, "vertex_buffers")) {
    geometry.buffers.push_back(
        {readFile(text(buffer, "path")), number(*buffer.get("stride")), buffer.getBoolean("per_instance").value()});
    for (const json::Object &attribute : objectsIn(buffer, "attributes"))
      geometry.buffers.back().attributes.push_back(
          {number(*attribute.get("location")), number(*attribute.get("offset")),
           oneOf<StageVariable::Number>(attribute, "number", {"float", "sint", "uint"}),
           number(*attribute.get("lanes"))});
  }
  return geometry;
}

void addDrawing(const json::Object &description, Job &job, Files &files) {
  job.shaders = {readShader(*description.getObject("vertex"), Stage::Vertex),
                 readShader(*description.getObject("fragment"), Stage::Fragment)};
  job.flipsY = description.getBoolean("flip_y").value();
  Drawing &drawing = *(job.drawing = &files.drawings.emplace_back());
  drawing.geometry = readGeometry(description);
  drawing.rasterization = {.cull = oneOf<Rasterization::Cull>(description, "cull", {"none", "front", "back"}),
                           .depthTest = SamplerState::Compare::Less};
  for (const json::Object &slot : objectsIn(description, "surfaces")) {
    const Size3 size = size3(*slot.getArray("size"));
    drawing.frame.width = size[0];
    drawing.frame.height = size[1];
    const json::Value *location = slot.get("location");
    Surface &surface = location ? drawing.frame.targets[number(*location)] : drawing.frame.depth.emplace();
    surface = {formatNamed(text(slot, "format")).value(), readFile(text(slot, "path"))};
    files.written[text(slot, "path")] = &surface.texels;
  }
}

Job readJob(llvm::StringRef jobPath, Files &files) {
  auto parsed = json::parse(llvm::toStringRef(readFile(jobPath)));
  if (!parsed) fail(llvm::toString(parsed.takeError()));
  const json::Object &description = *parsed->getAsObject();
  Job job;
  if (const json::Object *drawing = description.getObject("drawing")) {
    addDrawing(*drawing, job, files);
  } else {
    job.shaders = {readShader(description, Stage::Compute)};
    job.workgroupSize = size3(*description.getArray("workgroup_size"));
    job.groups = size3(*description.getArray("groups"));
    job.subgroupSize = description.getInteger("required_subgroup_size").value_or(0);
  }
  addResources(description, job, files);
  return job;
}

json::Value times(std::vector<Job> &jobs, const std::shared_ptr<Context> &device, size_t rounds) {
  for (Job &job : jobs) job.timed = true;
  json::Array all;
  for (const std::vector<Timing> &timings : timeInTurns(jobs, device, rounds)) {
    json::Array taken;
    for (const Timing &timing : timings)
      taken.push_back(json::Object{{"device", timing.device}, {"processor", timing.processor}});
    all.push_back(std::move(taken));
  }
  return all;
}

json::Value machineCodes(const std::vector<Job> &jobs, const std::shared_ptr<Context> &device, bool withListings) {
  json::Array all;
  for (const Job &job : jobs) {
    const MachineCode code = machineCodeOf(job, device, withListings);
    json::Object statistics, listings;
    for (const auto &[name, figure] : code.statistics) statistics[name] = figure;
    for (const auto &[name, text] : code.listings) listings[name] = text;
    all.push_back(json::Object{{"statistics", std::move(statistics)}, {"listings", std::move(listings)}});
  }
  return all;
}

void dispatch(llvm::ArrayRef<llvm::StringRef> words) {
  const llvm::StringRef mode = words.front().starts_with("--") ? words.consume_front() : "";
  size_t rounds = 0;
  if (mode == "--time" && (words.empty() || words.consume_front().getAsInteger(10, rounds)))
    fail("--time takes a number of rounds");

  const auto device = std::make_shared<Context>(chooseAdapter({}), DiskCache({}, 0));
  Files files;
  std::vector<Job> jobs;
  for (const llvm::StringRef path : words) jobs.push_back(readJob(path, files));

  if (mode == "--time") {
    llvm::outs() << times(jobs, device, rounds);
  } else if (mode == "--statistics" || mode == "--listings") {
    llvm::outs() << machineCodes(jobs, device, mode == "--listings");
  } else if (mode.empty()) {
    for (const Job &job : jobs) execute(job, device);
    for (const auto &[path, content] : files.written) writeFile(path, *content);
  } else {
    fail("unknown option ", mode);
  }
}

} // namespace

int main(int argc, char **argv) try {
  if (argc < 2) fail("usage: unpoint-dispatch [--time ROUNDS | --statistics | --listings] JOB.json...");
  dispatch(std::vector<llvm::StringRef>(argv + 1, argv + argc));
} catch (const RunError &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}

/// lavapipe leaks, and is unloaded before LeakSanitizer could tell its leaks from others.
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return 1; } // NOLINT: the sanitizer's name
