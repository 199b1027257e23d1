// Judges a derivative by finite differences, which rounding spoils at small steps, and curvature or a kink at large
// ones.
#pragma once

#include <cmath>
#include <cstdint>

namespace unpoint::checks {

/// Slopes of one number, from a step to either side.
struct Differences {
  double below = 0;
  double above = 0;
  double noise = 0; ///< how far rounding may have moved them
};

enum class Verdict : uint8_t { Undecided, Agrees, Differs };

class Probe {
public:
  /// An error below `negligible` counts as none, so that a derivative of zero can agree.
  Probe(double derivative, double negligible) : claimed(derivative), negligible(negligible) {}

  /// Takes the differences of ever smaller steps, until one agrees. `tolerance` is relative.
  void weigh(const Differences &differences, double tolerance) {
    const auto [below, above, noise] = differences;
    const double central = (below + above) / 2;
    if (outcome == Verdict::Agrees || !std::isfinite(central)) return;
    const double allowed = tolerance * std::abs(central) + noise + negligible;
    const double error = std::abs(measured - claimed);
    const bool isBetween = claimed >= std::fmin(below, above) - allowed && claimed <= std::fmax(below, above) + allowed;
    // Two steps that agree far better with each other than with the derivative convict it, unless it may be the slope
    // on one side of a kink. Only a step that is not drowned in noise can then acquit it.
    if (wasOutside && (!std::isfinite(claimed) || error > clearly * std::abs(central - measured)))
      outcome = Verdict::Differs;
    if (outcome == Verdict::Differs && clearly * noise > error) return;
    if (std::abs(central - claimed) <= allowed) outcome = Verdict::Agrees;
    measured = central;
    wasOutside = !isBetween;
  }

  Verdict verdict() const { return outcome; }
  double derivative() const { return claimed; }
  double estimate() const { return measured; }

private:
  static constexpr double clearly = 4;

  double claimed;
  double negligible;
  double measured = NAN;
  bool wasOutside = false;
  Verdict outcome = Verdict::Undecided;
};

} // namespace unpoint::checks
