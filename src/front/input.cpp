#include "front/input.h"

#include "core/memory_files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace unpoint::front {
namespace {

Error pastLimit(const Limit &limit) { return createStringError(limit.exceededBy("it")); }

Expected<std::unique_ptr<MemoryBuffer>> readStream(int descriptor, const std::string &path, const Limit &limit) {
  constexpr size_t chunk = 64 * limit::KiB;
  constexpr int patience = limit::pipeWait.most * 1000;
  SmallVector<char, 0> content;
  while (content.size() <= limit.most) {
    pollfd wait{descriptor, POLLIN};
    const bool hasTimedOut = poll(&wait, 1, patience) == 0;
    const size_t size = content.size();
    content.resize_for_overwrite(size + chunk);
    const ssize_t count = read(descriptor, &content[size], chunk);
    content.truncate(size + std::max<ssize_t>(count, 0));
    // A writer that is merely slow gives EAGAIN.
    if (count < 0 && errno != EAGAIN && errno != EINTR) return errorCodeToError(errnoAsErrorCode());
    if (count == 0 && hasTimedOut && content.empty()) return pastLimit(limit::pipeWait);
    if (count == 0) return std::make_unique<SmallVectorMemoryBuffer>(std::move(content), path);
  }
  return pastLimit(limit);
}

} // namespace

Expected<std::unique_ptr<MemoryBuffer>> readFile(const std::string &path, const Limit &limit) {
  // Without O_NONBLOCK this would wait for ever on a pipe that nothing writes to.
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return errorCodeToError(errnoAsErrorCode());
  const scope_exit closing([&] { close(descriptor); });
  sys::fs::file_status status;
  if (const std::error_code error = sys::fs::status(descriptor, status)) return errorCodeToError(error);
  if (!sys::fs::is_regular_file(status)) return readStream(descriptor, path, limit);
  if (status.getSize() > limit.most) return pastLimit(limit);
  return errorOrToExpected(MemoryBuffer::getOpenFile(descriptor, path, status.getSize()));
}

std::unique_ptr<MemoryBuffer> readInput(const std::string &path, const SourceOptions &options,
                                        Diagnostics &diagnostics) {
  if (const std::string *content = findMemoryFile(options, path)) return MemoryBuffer::getMemBuffer(*content, path);
  auto file = readFile(path, limit::inputFile);
  if (file) return std::move(*file);
  diagnostics.error({}, concat("cannot read '", path, "': ", toString(file.takeError())));
  return nullptr;
}

bool checkText(MemoryBufferRef file, Diagnostics &diagnostics) {
  const StringRef text = file.getBuffer();
  const auto refuse = [&](std::string why) {
    diagnostics.error({file.getBufferIdentifier().str()}, std::move(why));
    return false;
  };
  if (text.size() > limit::sourceText.most) return refuse(limit::sourceText.exceededBy("the file"));
  if (hasUTF16ByteOrderMark({text.data(), text.size()}) || text.take_front(2).contains('\0'))
    return refuse("the file is UTF-16, UTF-32 or not text at all; save it as UTF-8");
  return true;
}

} // namespace unpoint::front
