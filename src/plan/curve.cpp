#include "plan/curve.hpp"

#include <cmath>

namespace pixmill {
namespace {

constexpr int kMantissaBits = 23;
constexpr int kFinestPieceBits = 11;  // For each octave.
constexpr int kMostOctaves = 72;
constexpr int kMostCornerOctaves = 16;
constexpr uint32_t kMostPieces = 1 << 16;

class CurveFitter {
public:
    CurveFitter(const CurveRequest& request, int piece_bits, float offset)
        : request_(&request),
          curve_{static_cast<float>(request.low), static_cast<float>(request.high), offset,
                 kMantissaBits - piece_bits} {}

    [[nodiscard]] uint32_t count() const { return curve_.place(curve_.high) - curve_.place(curve_.low) + 1; }

    // Within an octave the error changes smoothly, so only some pieces are tried.
    [[nodiscard]] bool is_close() const {
        const uint32_t first = curve_.place(curve_.low);
        const uint32_t last = first + count() - 1;
        const uint32_t octave = 1U << (kMantissaBits - curve_.shift);
        if (!is_close(first) || !is_close(last) || !is_close(std::max(last - 1, first))) return false;
        for (uint32_t place = last / octave * octave; place > first; place -= octave) {
            if (!is_close(place) || !is_close(place - 1)) return false;
        }
        for (uint32_t step = 1; step < std::min(octave, count()); step += 1 + step / 2) {
            if (!is_close(first + step)) return false;
        }
        const double corner = request_->corner;
        if (corner <= curve_.low || corner >= curve_.high) return true;
        const uint32_t place = curve_.place(static_cast<float>(corner));
        return is_close_at(place, corner) && is_close(place) && is_close(std::max(place - 1, first));
    }

    [[nodiscard]] Curve make() const {
        Curve curve = curve_;
        curve.pieces.resize(count());
        uint32_t place = curve.place(curve.low);
        double left = start_of(place);
        double at_left = request_->function(left);
        for (LinePiece& piece : curve.pieces) {
            const double right = start_of(++place);
            const double at_right = request_->function(right);
            // The last piece may hold nothing but `high`.
            piece.slope = right > left ? static_cast<float>((at_right - at_left) / (right - left)) : 0;
            piece.intercept = static_cast<float>(at_left - piece.slope * left);
            left = right;
            at_left = at_right;
        }
        return curve;
    }

private:
    [[nodiscard]] double start_of(uint32_t place) const {
        const double start = double{std::bit_cast<float>(place << curve_.shift)} - curve_.offset;
        return std::clamp<double>(start, curve_.low, curve_.high);
    }

    [[nodiscard]] bool is_close_at(uint32_t place, double x) const {
        const double left = start_of(place);
        const double right = start_of(place + 1);
        if (right == left) return true;
        const auto& function = request_->function;
        const double at_left = function(left);
        const double wanted = function(x);
        const double chord = at_left + (function(right) - at_left) * (x - left) / (right - left);
        return std::abs(chord - wanted) <= std::max(request_->relative_error * wanted, request_->absolute_error);
    }

    // A chord of a root strays most near 0.
    [[nodiscard]] bool is_close(uint32_t place) const {
        const double left = start_of(place);
        const double width = start_of(place + 1) - left;
        return is_close_at(place, left + width / 2) &&
               (left != 0 || (is_close_at(place, width / 4) && is_close_at(place, width / 10)));
    }

    const CurveRequest* request_;
    Curve curve_;
};

}  // namespace

Curve fit_curve(const CurveRequest& request) {
    std::vector<CurveFitter> fitters;
    const int top = std::ilogb(request.high);
    for (int bits = 0; bits <= kFinestPieceBits; ++bits) {
        if (request.low > 0) fitters.emplace_back(request, bits, 0.0F);
        // A negative offset makes the pieces narrowest at `low`, for a corner that lies just above it.
        for (int octave = 1; request.low > 0 && request.corner > 0 && octave <= kMostCornerOctaves; ++octave)
            fitters.emplace_back(request, bits, static_cast<float>(std::ldexp(request.low, -octave) - request.low));
        for (int octave = 0; request.low == 0 && octave <= kMostOctaves; ++octave)
            fitters.emplace_back(request, bits, std::ldexp(1.0F, top - octave));
    }
    std::erase_if(fitters, [](const CurveFitter& fitter) { return fitter.count() > kMostPieces; });
    std::ranges::stable_sort(fitters, {}, &CurveFitter::count);
    for (const CurveFitter& fitter : fitters) {
        if (fitter.is_close()) return fitter.make();
    }
    // The error asked for is then below what float32 keeps, as behind a very steep LUT.
    CurveRequest looser = request;
    looser.relative_error *= 2;
    looser.absolute_error *= 2;
    return fit_curve(looser);
}

}  // namespace pixmill
