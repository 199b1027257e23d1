// unpoint-dispatch JOB.json: runs SPIR-V from any source on the default device, and rewrites the files of the buffers
// that it may have changed. kernel.py describes the job.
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

void dispatch(const json::Object &description) {
  const Bytes code = readFile(description.getString("shader").value());
  Job job{.code = std::vector<uint32_t>(code.size() / 4),
          .symbol = description.getString("symbol").value().str(),
          .workgroupSize = size3(*description.getArray("workgroup_size")),
          .groups = size3(*description.getArray("groups"))};
  std::memcpy(job.code.data(), code.data(), job.code.size() * 4);

  std::map<llvm::StringRef, Bytes> files;
  std::vector<llvm::StringRef> written;
  for (const json::Value &item : *description.getArray("buffers")) {
    const json::Object &buffer = *item.getAsObject();
    const llvm::StringRef path = buffer.getString("path").value();
    const llvm::StringRef kind = buffer.getString("kind").value();
    Bytes &content = files[path] = readFile(path);
    if (kind == "push_constant")
      job.pushConstants = content;
    else
      job.buffers[{number(*buffer.get("set")), number(*buffer.get("binding"))}] = {&content, kind == "uniform",
                                                                                   kind == "read_write"};
    if (kind == "read_write") written.push_back(path);
  }

  const LogicalDevice device(chooseAdapter({}));
  checkLimits(job, device.adapter.limits);
  execute(job, device);
  for (const llvm::StringRef path : written) writeFile(path, files[path]);
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 2) fail("usage: unpoint-dispatch JOB.json");
  auto description = json::parse(llvm::toStringRef(readFile(argv[1])));
  if (!description) fail(llvm::toString(description.takeError()));
  dispatch(*description->getAsObject());
} catch (const RunError &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
