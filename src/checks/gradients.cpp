#include "checks/gradients.h"

#include "abi/error.h"
#include "checks/differences.h"
#include "checks/floats.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/ScopedPrinter.h>

namespace unpoint::checks {
namespace {

/// In reverse mode each element costs runs of its own, so only this many of a buffer are checked singly.
constexpr size_t sampledElements = 12;
constexpr size_t shownFaults = 5;
/// Each is an eighth of the one before.
constexpr int stepCount = 4;
/// How many units in the last place a kernel's output is taken to be off.
constexpr double roundingUlps = 4;

using Buffers = std::vector<Bytes>;

std::string spell(double number) { return llvm::to_string(llvm::format("%.5g", number)); }

/// The mean magnitude of a buffer's numbers, less those that are not finite.
double typicalSize(const Floats &floats, const Bytes &bytes) {
  double mean = 0;
  for (size_t index = 0; index < floats.size(); ++index)
    if (const double value = floats.read(index, bytes); std::isfinite(value))
      mean += std::abs(value) / static_cast<double>(floats.size());
  return mean;
}

/// A buffer that the derivative is taken of or by. Both positions are those of owners.
struct Shadowed {
  size_t buffer;
  size_t shadow;
  Floats floats;
};

/// One float of an input, and how fast it moves.
struct Move {
  const Shadowed *input;
  size_t index;
  double rate;
};

/// What the original kernel computes a step to either side of its arguments.
struct Neighbours {
  Buffers below;
  Buffers above;
  double step;
};

/// What the probes of one buffer found.
struct Tally {
  void add(const Probe &probe, llvm::function_ref<std::string()> name) {
    allZero &= probe.derivative() == 0;
    if (probe.verdict() == Verdict::Agrees) ++agreeing;
    if (probe.verdict() == Verdict::Undecided) ++undecided;
    if (probe.verdict() != Verdict::Differs || ++differing > shownFaults) return;
    faults += concat("    ", name(), " is ", spell(probe.derivative()), ", but finite differences give ",
                     spell(probe.estimate()), '\n');
  }

  std::string describe() const {
    return concat(agreeing, " agree", differing ? concat(", ", differing, " differ") : "",
                  undecided ? concat(", ", undecided, " undecided (the kernel is not smooth there)") : "",
                  allZero && agreeing ? "; all are zero" : "", '\n', faults);
  }

  size_t agreeing = 0;
  size_t differing = 0;
  size_t undecided = 0;
  bool allZero = true;
  std::string faults;
};

class Checker {
public:
  Checker(const Device &device, const CompiledKernel &original, const CompiledKernel &derived, Derivative::Mode mode,
          const Launch &launch, std::span<const std::optional<formats::ArrayType>> types)
      : device(device), original(original), entry(derived.entry), isForward(mode == Derivative::Mode::Forward),
        start(launch) {
    start.timed = false;
    for (size_t index = original.entry.arguments.size(); index < entry.arguments.size(); ++index)
      if (entry.placements[index].binding) addShadow(index, types);
    // Reverse mode adds to its results, and forward mode leaves those of outputs that the kernel does not write.
    for (const Shadowed &result : results())
      if (!llvm::is_contained(llvm::map_range(seeds(), std::mem_fn(&Shadowed::shadow)), result.shadow))
        llvm::fill(start.arguments[result.shadow], 0);
    Launch finished = start;
    device.run(derived.code, entry, finished);
    derivatives = std::move(finished.arguments);
    centre = runOriginal({}, 0).value_or(Buffers());
    if (centre.empty()) fail("--check-gradients: the kernel traps when it is not differentiated");
  }

  Report run() const {
    Report report{.text = "Derivatives against finite differences:\n"};
    size_t agreeing = 0;
    size_t differing = 0;
    for (const Shadowed &result : results()) {
      const Tally tally = isForward ? checkTangents(result) : checkGradient(result);
      report.text += concat("  ", nameOf(result.shadow), ": ", tally.describe());
      agreeing += tally.agreeing;
      differing += tally.differing;
    }
    if (differing)
      report.fault =
          concat(differing, differing == 1 ? " derivative differs" : " derivatives differ", " from finite differences");
    else if (!agreeing)
      report.fault = "no derivative could be checked; give arguments at which the kernel is smooth";
    else
      report.fault = changedOutput();
    return report;
  }

private:
  const std::string &nameOf(size_t argument) const { return entry.arguments[argument].name; }
  const std::vector<Shadowed> &seeds() const { return isForward ? inputs : outputs; }
  const std::vector<Shadowed> &results() const { return isForward ? outputs : inputs; }

  void addShadow(size_t index, std::span<const std::optional<formats::ArrayType>> types) {
    const Argument &argument = entry.arguments[index];
    const Shadow shadow = argument.shadow().value_or(Shadow());
    const size_t buffer = ownerOfBuffer(entry, shadow.argument);
    const size_t owner = ownerOfBuffer(entry, index);
    const size_t bytes = start.arguments[buffer].size();
    if (const auto texture = start.textures.find(buffer);
        texture != start.textures.end() && texture->second.format.bits != 32)
      misuse("--check-gradients moves texels by small steps, so '", nameOf(buffer),
             "' needs a format of 32-bit floats");
    const Floats floats(argument.data(), types[buffer] ? types[buffer] : types[owner], bytes);
    if (bytes && !floats.size() && argument.data().fields.empty())
      misuse("--check-gradients cannot tell where '", nameOf(buffer), "' holds floats; give it as a .npy file");
    hasHalves |= floats.narrowest() == 2;
    const auto addTo = [&](std::vector<Shadowed> &list) {
      if (!llvm::is_contained(llvm::map_range(list, std::mem_fn(&Shadowed::buffer)), buffer))
        list.push_back({buffer, owner, floats});
    };
    if (shadow.isSeed) addTo(isForward ? inputs : outputs);
    if (shadow.isResult) addTo(isForward ? outputs : inputs);
  }

  /// Doubles count as floats, since the kernel may narrow them.
  double epsilon() const { return hasHalves ? 0x1p-10 : 0x1p-23; }
  /// About the cube root of that, where the errors of rounding and of curvature meet. It is the first step too.
  double tolerance() const { return hasHalves ? 0x1p-3 : 0x1p-7; }

  /// Nothing if it traps.
  std::optional<Buffers> runOriginal(std::span<const Move> direction, double step) const {
    Launch launch = start;
    launch.arguments.resize(original.entry.arguments.size());
    for (const auto &[input, index, rate] : direction) {
      Bytes &bytes = launch.arguments[input->buffer];
      input->floats.write(index, input->floats.read(index, bytes) + step * rate, bytes);
    }
    if (device.run(original.code, original.entry, launch).trap) return std::nullopt;
    return std::move(launch.arguments);
  }

  /// A power of two, by which no buffer moves further than the tolerance times its typical number.
  double firstStep(std::span<const Move> direction) const {
    double step = INFINITY;
    for (const Shadowed &input : inputs) {
      const Bytes &bytes = start.arguments[input.buffer];
      double fastest = 0;
      for (const Move &move : direction)
        if (move.input == &input) fastest = std::fmax(fastest, std::abs(move.rate));
      if (fastest == 0) continue;
      double size = typicalSize(input.floats, bytes);
      if (direction.size() == 1) size = std::fmax(size, std::abs(input.floats.read(direction[0].index, bytes)));
      step = std::min(step, (size > 0 ? size : 1) / fastest);
    }
    return std::isfinite(step) ? std::exp2(std::round(std::log2(step))) * tolerance() : 1;
  }

  double negligibleIn(const Shadowed &result) const {
    return tolerance() * tolerance() * typicalSize(result.floats, derivatives[result.shadow]);
  }

  /// Tries ever smaller steps until `weigh` returns true.
  void walk(std::span<const Move> direction, llvm::function_ref<bool(const Neighbours &)> weigh) const {
    double step = firstStep(direction);
    for (int count = 0; count < stepCount; ++count, step /= 8) {
      std::optional<Buffers> below = runOriginal(direction, -step);
      std::optional<Buffers> above = runOriginal(direction, step);
      if (below && above && weigh({std::move(*below), std::move(*above), step})) return;
    }
  }

  Differences differencesOf(const Shadowed &output, size_t index, const Neighbours &around) const {
    const auto read = [&](const Buffers &buffers) { return output.floats.read(index, buffers[output.buffer]); };
    const double middle = read(centre);
    return {.below = (middle - read(around.below)) / around.step,
            .above = (read(around.above) - middle) / around.step,
            .noise = roundingUlps * epsilon() * std::abs(middle) / around.step};
  }

  /// Of the sum of the outputs, each times its seed. Those that did not move add no noise, but for one of them.
  Differences differencesOfSum(const Neighbours &around) const {
    Differences sum;
    double squares = 0;
    double largest = 0;
    for (const Shadowed &output : outputs)
      for (size_t index = 0; index < output.floats.size(); ++index) {
        const double weight = output.floats.read(index, start.arguments[output.shadow]);
        const Differences one = differencesOf(output, index, around);
        if (weight == 0 || !std::isfinite(one.noise)) continue;
        sum.below += weight * one.below;
        sum.above += weight * one.above;
        largest = std::max(largest, std::abs(weight * one.noise));
        if (one.below != 0 || one.above != 0) squares += std::pow(weight * one.noise, 2);
      }
    sum.noise = squares > 0 ? std::sqrt(squares) : largest;
    return sum;
  }

  /// Every element, along the seeds.
  Tally checkTangents(const Shadowed &output) const {
    std::vector<Move> direction;
    for (const Shadowed &input : inputs)
      for (size_t index = 0; index < input.floats.size(); ++index)
        direction.push_back({&input, index, input.floats.read(index, start.arguments[input.shadow])});
    std::vector<Probe> probes;
    probes.reserve(output.floats.size());
    const double negligible = negligibleIn(output);
    for (size_t index = 0; index < output.floats.size(); ++index)
      probes.emplace_back(output.floats.read(index, derivatives[output.shadow]), negligible);
    walk(direction, [&](const Neighbours &around) {
      for (const auto &[index, probe] : llvm::enumerate(probes))
        probe.weigh(differencesOf(output, index, around), tolerance());
      return llvm::all_of(probes, [](const Probe &probe) { return probe.verdict() == Verdict::Agrees; });
    });
    Tally tally;
    for (const auto &[index, probe] : llvm::enumerate(probes))
      tally.add(probe, [&] { return nameOf(output.shadow) + output.floats.subscript(index); });
    return tally;
  }

  Probe probeGradient(std::span<const Move> direction) const {
    double slope = 0;
    for (const auto &[input, index, rate] : direction)
      slope += rate * input->floats.read(index, derivatives[input->shadow]);
    Probe probe(slope, negligibleIn(*direction.front().input));
    walk(direction, [&](const Neighbours &around) {
      probe.weigh(differencesOfSum(around), tolerance());
      return probe.verdict() == Verdict::Agrees;
    });
    return probe;
  }

  /// Some elements singly, and all of them along one direction.
  Tally checkGradient(const Shadowed &input) const {
    const size_t count = input.floats.size();
    const size_t samples = std::min(count, sampledElements);
    Tally tally;
    for (size_t sample = 0; sample < samples; ++sample) {
      // One from each equal part, at a place that varies, lest all be the same field of a struct.
      const size_t first = sample * count / samples;
      const size_t index = first + sample % ((sample + 1) * count / samples - first);
      tally.add(probeGradient(std::array{Move{&input, index, 1}}),
                [&] { return nameOf(input.shadow) + input.floats.subscript(index); });
    }
    if (samples == count) return tally;
    std::vector<Move> direction;
    direction.reserve(count);
    for (size_t index = 0; index < count; ++index)
      direction.push_back({&input, index, randomSeed(input.buffer, index)});
    tally.add(probeGradient(direction), [&] { return concat("a weighted sum of all of ", nameOf(input.shadow)); });
    return tally;
  }

  /// Describes the first output that the differentiated kernel does not compute as the original does, if any.
  std::string changedOutput() const {
    for (const Shadowed &output : outputs) {
      const auto read = [&](const Buffers &buffers, size_t n) { return output.floats.read(n, buffers[output.buffer]); };
      double largest = 0;
      for (size_t n = 0; n < output.floats.size(); ++n) largest = std::fmax(largest, std::abs(read(centre, n)));
      for (size_t n = 0; n < output.floats.size(); ++n) {
        const double wanted = read(centre, n);
        const double got = read(derivatives, n);
        if (std::isnan(got) == std::isnan(wanted) && !(std::abs(got - wanted) > tolerance() * largest)) continue;
        return concat(nameOf(output.buffer), output.floats.subscript(n), " is ", spell(got), ", but ", spell(wanted),
                      " when the kernel is not differentiated");
      }
    }
    return {};
  }

  const Device &device;
  const CompiledKernel &original;
  const EntryPoint &entry;
  bool isForward;
  bool hasHalves = false;
  Launch start;
  std::vector<Shadowed> inputs;
  std::vector<Shadowed> outputs;
  Buffers derivatives; ///< what the differentiated kernel leaves
  Buffers centre;      ///< what the original does
};

} // namespace

Report checkGradients(const Device &device, const CompiledKernel &original, const CompiledKernel &derived,
                      Derivative::Mode mode, const Launch &launch,
                      std::span<const std::optional<formats::ArrayType>> types) {
  return Checker(device, original, derived, mode, launch, types).run();
}

} // namespace unpoint::checks
