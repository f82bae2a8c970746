// A function of one float as straight pieces, which every back end evaluates alike with one lookup.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

namespace pixmill {

struct alignas(8) LinePiece {
    float intercept;
    float slope;
};

// The top bits of x + offset pick the piece. So pieces are equally wide until that sum has doubled, and then widen.
struct Curve {
    float low = 0;  // Not negative.
    float high = 1;
    float offset = 0;
    int shift = 0;
    std::vector<LinePiece> pieces{};

    [[nodiscard]] uint32_t place(float x) const { return std::bit_cast<uint32_t>(x + offset) >> shift; }

    [[nodiscard]] float operator()(float x) const {
        x = std::clamp(x, low, high);
        const LinePiece& piece = pieces[place(x) - place(low)];
        return piece.intercept + piece.slope * x;
    }
};

struct CurveRequest {
    std::function<double(double)> function;
    double low = 0;
    double high = 1;
    double relative_error = 0;  // The larger of the two is allowed.
    double absolute_error = 0;
    double corner = 0;  // Where the slope or the curvature jumps, if anywhere.
};

// The fewest pieces that keep the error, or the finest that are affordable. They are chords, so they keep a rising
// function rising, lie above a convex one, and give exactly 0 at 0 if the function does.
Curve fit_curve(const CurveRequest& request);

}  // namespace pixmill
