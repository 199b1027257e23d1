#include "job.h"

#include "abi/alignment.h"
#include "device/machine_code.h"
#include "device/queue.h"
#include "device/render_pass.h"
#include "system/stopwatch.h"

#include <cstring>
#include <ctime>
#include <deque>

namespace unpoint::runtime {
namespace {

using namespace device;

PipelineDescription describe(const Job &job) {
  PipelineDescription description{.shaders = job.shaders,
                                  .pushConstantBytes = static_cast<uint32_t>(job.pushConstants.size()),
                                  .workgroupSize = job.workgroupSize,
                                  .subgroupSize = job.subgroupSize};
  for (const auto &[binding, bound] : job.buffers)
    description.slots[binding] = {bound.uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  bound.written};
  for (const auto &[binding, bound] : job.textures)
    description.slots[binding] = {bound.use == TextureType::Use::Sampled ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                                                                         : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                  bound.use >= TextureType::Use::Write};
  for (const auto &[binding, state] : job.samplers)
    description.slots[binding] = {job.textures.contains(binding) ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                                 : VK_DESCRIPTOR_TYPE_SAMPLER};
  return description;
}

/// A job's resources on the device.
class Execution {
public:
  Execution(const Job &job, const std::shared_ptr<Context> &context) : job(job), queue(context) {
    if (job.drawing) pass = std::make_shared<RenderPass>(context, *job.drawing, job.flipsY);
    PipelineDescription description = describe(job);
    description.pass = pass.get();
    const Stopwatch start;
    pipeline = std::make_shared<Pipeline>(context, description);
    compileSeconds = start.seconds();
    std::map<Binding, BufferView> bound;
    for (const auto &[binding, slot] : pipeline->slots) bound[binding] = operands.emplace_back(create(binding)).buffer;
    for (const auto &[region, binding] : job.addressed) {
      const uint64_t address = bound.at(binding).address();
      std::memcpy(&job.buffers.at(job.addressTable).content->at(region * sizeof address), &address, sizeof address);
    }
    if (!job.drawing) return;
    for (auto &[location, target] : job.drawing->frame.targets)
      addImage(pass->surfaces[images.size() - job.textures.size()], target.texels, true);
    if (job.drawing->frame.depth) addImage(pass->surfaces.back(), job.drawing->frame.depth->texels, true);
  }

  /// From the job's data. The copies end first, so that the times leave them out.
  Timing run() {
    for (const auto &[view, content, isWritten] : buffers) {
      if (content->size() < view.size) queue.fill(view, 0);
      queue.write(view, *content);
    }
    for (const auto &[image, content, isWritten] : images) queue.write(image, *content);
    queue.finish();

    const auto before = job.timed ? queue.mark() : nullptr;
    const Work work{pipeline, operands, job.pushConstants};
    if (pass)
      queue.draw(work, pass);
    else
      queue.dispatch(work, job.groups);
    const auto after = job.timed ? queue.mark() : nullptr;
    const std::clock_t used = std::clock();
    const Stopwatch start;
    queue.finish();
    Timing timing{.processor = static_cast<double>(std::clock() - used) / CLOCKS_PER_SEC, .host = start.seconds()};
    if (job.timed) timing.device = after->secondsSince(*before);
    return timing;
  }

  void readBack() {
    for (const auto &[view, content, isWritten] : buffers)
      if (isWritten) queue.read(view, *content);
    for (const auto &[image, content, isWritten] : images)
      if (isWritten) queue.read(image, *content);
  }

  double compileSeconds = 0;

private:
  template <class OnDevice> struct Twin {
    OnDevice resource;
    Bytes *content;
    bool isWritten;
  };

  void addImage(const std::shared_ptr<Image> &image, Bytes &content, bool isWritten) {
    images.push_back({image, &content, isWritten});
  }

  Operand create(Binding binding) {
    Operand operand;
    if (const auto bound = job.buffers.find(binding); bound != job.buffers.end()) {
      const auto &[content, isUniform, isWritten] = bound->second;
      const uint64_t size = alignUp(std::max<size_t>(content->size(), 1), isUniform ? 16 : 4);
      operand.buffer = std::make_shared<Buffer>(queue.context, size, Buffer::Place::Device);
      buffers.push_back({operand.buffer, content, isWritten});
    }
    if (const auto bound = job.textures.find(binding); bound != job.textures.end()) {
      const BoundTexture &texture = bound->second;
      operand.image = std::make_shared<Image>(queue.context, texture.layout, texture.dimension,
                                              texture.use == TextureType::Use::Sampled ? VK_IMAGE_USAGE_SAMPLED_BIT
                                                                                       : VK_IMAGE_USAGE_STORAGE_BIT);
      operand.image->checkUse(texture.use, texture.filtered);
      addImage(operand.image, *texture.content, texture.use >= TextureType::Use::Write);
    }
    if (job.samplers.contains(binding))
      operand.sampler = std::make_shared<Sampler>(queue.context, job.samplers.at(binding));
    return operand;
  }

  const Job &job;
  Queue queue;
  std::shared_ptr<const RenderPass> pass;
  std::shared_ptr<const Pipeline> pipeline;
  std::vector<Operand> operands;
  std::vector<Twin<BufferView>> buffers;
  std::vector<Twin<std::shared_ptr<Image>>> images;
};

} // namespace

Outcome execute(const Job &job, const std::shared_ptr<Context> &context) {
  Execution execution(job, context);
  const Timing first = execution.run();
  const Timing second = job.timed ? execution.run() : first;
  execution.readBack();
  // Some drivers finish compiling only in the first run.
  return {.seconds = second.device,
          .driverSeconds = execution.compileSeconds + std::max(first.host - second.host, 0.0)};
}

std::vector<std::vector<Timing>> timeInTurns(std::span<const Job> jobs, const std::shared_ptr<Context> &context,
                                             size_t rounds) {
  std::deque<Execution> executions;
  for (const Job &job : jobs) executions.emplace_back(job, context).run();
  std::vector<std::vector<Timing>> timings(jobs.size());
  for (size_t round = 0; round < rounds; ++round)
    for (size_t index = 0; index < jobs.size(); ++index) timings[index].push_back(executions[index].run());
  return timings;
}

MachineCode machineCodeOf(const Job &job, const std::shared_ptr<Context> &context, bool withListings) {
  PipelineDescription description = describe(job);
  description.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                      (withListings ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
  const Pipeline pipeline(context, description);
  MachineCode code{statisticsOf(*pipeline.handle, *context)};
  if (withListings) code.listings = listingsOf(*pipeline.handle, *context);
  return code;
}

} // namespace unpoint::runtime
