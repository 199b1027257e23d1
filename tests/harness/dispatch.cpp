// Gives SPIR-V from any source to the default device. kernel.py describes a job.
//
//   unpoint-dispatch JOB.json                    runs it, and rewrites the files of the buffers that it may have
//   changed unpoint-dispatch --time ROUNDS JOB.json...   runs them in turns, and prints the times as JSON
//   unpoint-dispatch --statistics JOB.json...    prints what the driver says of each compiled shader, as JSON
//   unpoint-dispatch --listings JOB.json...      the same, with the driver's listings
#include "core/textures.h"
#include "runtime/error.h"
#include "runtime/job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstring>
#include <iostream>

using namespace unpoint;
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

/// The data that a job points to.
struct Files {
  std::map<std::string, Bytes> contents;
  std::vector<std::string> written;
};

Binding bindingOf(const json::Object &slot) { return {number(*slot.get("set")), number(*slot.get("binding"))}; }

void addTexturesAndSamplers(const json::Object &description, Job &job, Files &files) {
  for (const json::Value &item : *description.getArray("textures")) {
    const json::Object &texture = *item.getAsObject();
    const auto text = [&](llvm::StringRef key) { return texture.getString(key).value().str(); };
    const TextureLayout layout{formatNamed(text("format")).value(), size3(*texture.getArray("size")),
                               number(*texture.get("layers")), number(*texture.get("levels"))};
    Bytes &content = files.contents[text("path")] = readFile(text("path"));
    job.textures[bindingOf(texture)] = {&content, layout, dimensionNamed(text("dimension")).value(),
                                        textureUseNamed(text("access")).value()};
    files.written.push_back(text("path"));
  }
  for (const json::Value &item : *description.getArray("samplers"))
    job.samplers[bindingOf(*item.getAsObject())] = parseSampler(item.getAsObject()->getString("modes").value());
}

Job readJob(llvm::StringRef jobPath, Files &files) {
  auto parsed = json::parse(llvm::toStringRef(readFile(jobPath)));
  if (!parsed) fail(llvm::toString(parsed.takeError()));
  const json::Object &description = *parsed->getAsObject();
  const Bytes code = readFile(description.getString("shader").value());
  Job job{.code = std::vector<uint32_t>(code.size() / 4),
          .symbol = description.getString("symbol").value().str(),
          .workgroupSize = size3(*description.getArray("workgroup_size")),
          .groups = size3(*description.getArray("groups"))};
  std::memcpy(job.code.data(), code.data(), job.code.size() * 4);

  for (const json::Value &item : *description.getArray("buffers")) {
    const json::Object &buffer = *item.getAsObject();
    const std::string path = buffer.getString("path").value().str();
    const llvm::StringRef kind = buffer.getString("kind").value();
    Bytes &content = files.contents[path] = readFile(path);
    if (kind == "push_constant")
      job.pushConstants = content;
    else
      job.buffers[bindingOf(buffer)] = {&content, kind == "uniform", kind == "read_write"};
    if (kind == "read_write") files.written.push_back(path);
  }
  addTexturesAndSamplers(description, job, files);
  return job;
}

json::Value times(std::vector<Job> &jobs, const LogicalDevice &device, size_t rounds) {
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

json::Value machineCodes(const std::vector<Job> &jobs, const LogicalDevice &device, bool withListings) {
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

  const LogicalDevice device(chooseAdapter({}));
  Files files;
  std::vector<Job> jobs;
  for (const llvm::StringRef path : words) checkLimits(jobs.emplace_back(readJob(path, files)), device.adapter.limits);

  if (mode == "--time") {
    llvm::outs() << times(jobs, device, rounds);
  } else if (mode == "--statistics" || mode == "--listings") {
    llvm::outs() << machineCodes(jobs, device, mode == "--listings");
  } else if (mode.empty()) {
    for (const Job &job : jobs) execute(job, device);
    for (const std::string &path : files.written) writeFile(path, files.contents[path]);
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
