// Transfers and the tone map in real numbers. Light is in nits.
#pragma once

#include <array>

#include "pixmill/types.hpp"

namespace pixmill {

constexpr double kPqPeak = 10000;
constexpr std::array<double, 2> kHlgPeaks{400, 4000};
constexpr std::array<double, 3> kHlgLuma{0.2627, 0.678, 0.0593};

// What the R'G'B' of one side means. Nothing is unspecified.
struct Encoding {
    TransferCurve transfer = TransferCurve::unspecified;
    ColourPrimaries primaries = ColourPrimaries::unspecified;
    double white = 0;
    double peak = 0;

    [[nodiscard]] bool is_hlg() const { return transfer == TransferCurve::hlg; }
    [[nodiscard]] bool is_linear() const {
        return transfer == TransferCurve::linear || transfer == TransferCurve::scrgb;
    }

    // Signals beyond this mean no more light.
    [[nodiscard]] double highest_signal() const;

    // The light of a curve's value of 1.
    [[nodiscard]] double unit() const;

    // One component's curve and its inverse, for 0 or more. With hlg these lead to and from the scene's light.
    [[nodiscard]] double decode(double signal) const;
    [[nodiscard]] double encode(double value) const;

    // With hlg, a display shows the scene's luminance to this power.
    [[nodiscard]] double system_gamma() const;

    [[nodiscard]] double light_of_grey(double signal) const;
};

// Where srgb's straight part ends.
constexpr double kSrgbToe = 0.04045;

ColourPrimaries own_primaries(TransferCurve transfer);
double default_source_peak(TransferCurve transfer, double white);
double default_destination_peak(TransferCurve transfer, double white);

// BT.2390's curve with a knee offset of 1.
class ToneCurve {
public:
    ToneCurve(double source_peak, double destination_peak);

    // Light up to the knee is left alone, and light beyond the end becomes the destination's peak.
    [[nodiscard]] double knee() const;
    [[nodiscard]] double end() const;
    [[nodiscard]] double operator()(double light) const;

private:
    double destination_peak_;
    double top_;  // In pq's signal, like the next two.
    double end_;
    double knee_;
};

}  // namespace pixmill
