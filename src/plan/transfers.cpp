#include "plan/transfers.hpp"

#include <algorithm>
#include <limits>

#include "plan/real_math.hpp"

namespace pixmill {
namespace {

// SMPTE ST 2084.
constexpr double kPqM1 = 2610.0 / 16384;
constexpr double kPqM2 = 2523.0 / 32;
constexpr double kPqC1 = 107.0 / 128;
constexpr double kPqC2 = 2413.0 / 128;
constexpr double kPqC3 = 299.0 / 16;

// BT.2100.
constexpr double kHlgA = 0.17883277;
constexpr double kHlgB = 0.28466892;
constexpr double kHlgC = 0.55991073;

// SMPTE ST 428-1 leaves this much room above white.
constexpr double kCinemaHeadroom = 52.37 / 48;
constexpr double kScrgbWhite = 80;
constexpr double kUsualHdrPeak = 1000;

double decode_pq(double signal) {
    const double root = real::pow(signal, 1 / kPqM2);
    return real::pow((root - kPqC1) / (kPqC2 - kPqC3 * root), 1 / kPqM1);
}

double encode_pq(double value) {
    const double root = real::pow(value, kPqM1);
    return value > 0 ? real::pow((kPqC1 + kPqC2 * root) / (1 + kPqC3 * root), kPqM2) : 0;
}

double gamma_of(TransferCurve transfer) {
    return transfer == TransferCurve::bt709 ? 2.4 : transfer == TransferCurve::gamma22 ? 2.2 : 2.6;
}

}  // namespace

double Encoding::highest_signal() const {
    return transfer == TransferCurve::pq ? 1 : is_hlg() ? 1.25 : std::numeric_limits<double>::infinity();
}

double Encoding::unit() const {
    switch (transfer) {
    case TransferCurve::st428: return kCinemaHeadroom * white;
    case TransferCurve::scrgb: return kScrgbWhite;
    case TransferCurve::pq: return kPqPeak;
    case TransferCurve::hlg: return peak;
    default: return white;
    }
}

double Encoding::decode(double signal) const {
    switch (transfer) {
    case TransferCurve::linear:
    case TransferCurve::scrgb: return signal;
    case TransferCurve::srgb: return signal <= kSrgbToe ? signal / 12.92 : real::pow((signal + 0.055) / 1.055, 2.4);
    case TransferCurve::pq: return decode_pq(signal);
    case TransferCurve::hlg:
        return signal <= 0.5 ? signal * signal / 3 : (real::exp((signal - kHlgC) / kHlgA) + kHlgB) / 12;
    default: return real::pow(signal, gamma_of(transfer));
    }
}

double Encoding::encode(double value) const {
    switch (transfer) {
    case TransferCurve::linear:
    case TransferCurve::scrgb: return value;
    case TransferCurve::srgb:
        return value <= kSrgbToe / 12.92 ? value * 12.92 : 1.055 * real::pow(value, 1 / 2.4) - 0.055;
    case TransferCurve::pq: return encode_pq(value);
    case TransferCurve::hlg:
        return value <= 1.0 / 12 ? std::sqrt(3 * value) : kHlgA * real::log(12 * value - kHlgB) + kHlgC;
    default: return real::pow(value, 1 / gamma_of(transfer));
    }
}

double Encoding::system_gamma() const {
    return is_hlg() ? 1.2 + 0.42 * real::log(peak / kUsualHdrPeak) / std::numbers::ln10 : 1;
}

double Encoding::light_of_grey(double signal) const { return unit() * real::pow(decode(signal), system_gamma()); }

ColourPrimaries own_primaries(TransferCurve transfer) {
    switch (transfer) {
    case TransferCurve::gamma26: return ColourPrimaries::dci_p3;
    case TransferCurve::st428: return ColourPrimaries::xyz;
    case TransferCurve::pq:
    case TransferCurve::hlg: return ColourPrimaries::bt2020;
    default: return ColourPrimaries::bt709;
    }
}

double default_source_peak(TransferCurve transfer, double white) {
    const bool is_hdr =
        transfer == TransferCurve::scrgb || transfer == TransferCurve::pq || transfer == TransferCurve::hlg;
    return is_hdr ? kUsualHdrPeak : white;
}

double default_destination_peak(TransferCurve transfer, double white) {
    switch (transfer) {
    case TransferCurve::st428: return kCinemaHeadroom * white;
    case TransferCurve::linear:
    case TransferCurve::scrgb:
    case TransferCurve::pq: return kPqPeak;
    case TransferCurve::hlg: return kUsualHdrPeak;
    default: return white;
    }
}

ToneCurve::ToneCurve(double source_peak, double destination_peak)
    : destination_peak_(destination_peak),
      top_(encode_pq(destination_peak / kPqPeak)),
      end_(std::min(encode_pq(source_peak / kPqPeak), 2 * top_)),
      knee_(2 * top_ - end_) {}

double ToneCurve::knee() const { return kPqPeak * decode_pq(knee_); }

double ToneCurve::end() const { return kPqPeak * decode_pq(end_); }

double ToneCurve::operator()(double light) const {
    const double signal = light < kPqPeak ? encode_pq(light / kPqPeak) : 1;
    if (signal <= knee_) return light;
    if (signal >= end_) return destination_peak_;
    return kPqPeak * decode_pq(signal - (signal - knee_) * (signal - knee_) / (4 * (end_ - top_)));
}

}  // namespace pixmill
