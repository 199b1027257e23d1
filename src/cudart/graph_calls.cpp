// The API's graphs, which are lists of work. A node can depend only on those that exist, so their order serves.
#include "cudart/calls.h"

using namespace unpoint;
using namespace unpoint::cudart;

struct CUgraphExec_st { // NOLINT(readability-identifier-naming)
  std::shared_ptr<const std::vector<Work>> nodes;
};

namespace {

cudaError_t addNode(cudaGraphNode_t *node, cudaGraph_t graph, const std::function<Work()> &describe) {
  return guarded([&] {
    require(node && graph);
    *node = reinterpret_cast<cudaGraphNode_t>(&graph->nodes.emplace_back(describe()));
  });
}

} // namespace

std::vector<cudaStream_t> &cudart::capturingStreams() {
  static auto &streams = *new std::vector<cudaStream_t>;
  return streams;
}

Work cudart::launchOf(const cudaKernelNodeParams &call) {
  require(!call.extra, cudaErrorNotSupported);
  return [launch = session().kernels.describe(call.func, call.gridDim, call.blockDim, call.kernelParams,
                                              call.sharedMemBytes)] { session().kernels.run(launch); };
}

Work cudart::callOf(const cudaHostNodeParams &call) {
  return [call] {
    session().synchronize();
    call.fn(call.userData);
  };
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return guarded([&] {
    stream = &streamOf(stream);
    require(stream != &streamOf(nullptr), cudaErrorStreamCaptureUnsupported);
    require(!stream->capture, cudaErrorIllegalState);
    stream->capture = new CUgraph_st;
    capturingStreams().push_back(stream);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return guarded([&] {
    require(streamOf(stream).capture, cudaErrorIllegalState);
    given(graph) = streamOf(stream).capture;
    std::erase_if(capturingStreams(),
                  [&](cudaStream_t it) { return it->capture == *graph && std::exchange(it->capture, nullptr); });
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return guarded(
      [&] { given(status) = streamOf(stream).capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone; });
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned /*flags*/) {
  return guarded([&] { given(graph) = new CUgraph_st; });
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return guarded([&] { delete &given(graph); });
}
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  return guarded([&] { delete &given(graph); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t * /*after*/,
                                  size_t /*count*/) {
  return addNode(node, graph, [] { return [] {}; });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t * /*after*/,
                                   size_t /*count*/, const cudaKernelNodeParams *call) {
  return addNode(node, graph, [&] { return launchOf(given(call)); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t * /*after*/,
                                   size_t /*count*/, const cudaMemcpy3DParms *copy) {
  return addNode(node, graph, [&] { return copyOf(given(copy)); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t * /*after*/,
                                   size_t /*count*/, const cudaMemsetParams *fill) {
  return addNode(node, graph, [&] {
    const auto &[to, pitch, value, elementBytes, width, height] = given(fill);
    return fillOf({static_cast<uint8_t *>(to), pitch, 0}, {width * elementBytes, height, 1}, value, elementBytes);
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t * /*after*/,
                                 size_t /*count*/, const cudaHostNodeParams *call) {
  return addNode(node, graph, [&] { return callOf(given(call)); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *made, cudaGraph_t graph, cudaGraphNode_t * /*faulty*/, char * /*log*/,
                                 size_t /*logBytes*/) {
  return guarded([&] {
    given(made) =
        new CUgraphExec_st{std::make_shared<std::vector<Work>>(given(graph).nodes.begin(), graph->nodes.end())};
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  return guarded([&] {
    session().submit(stream, [nodes = given(graph).nodes] {
      for (const Work &node : *nodes) node();
    });
  });
}
