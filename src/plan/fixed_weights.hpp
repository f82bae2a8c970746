// Rounds a table's weights to integers for Method::fixed, and measures the error of that.
#pragma once

#include "plan/resampling.hpp"

namespace pixmill {

class FixedWeights {
public:
    explicit FixedWeights(AxisTable& table);

    // Sets the table's `bits` and `fixed`: as many bits as int16 holds, and as keep a weighted sum of magnitudes up to
    // `largest_input` within int32.
    void quantize(double largest_input);

    // Of the worst run of integer weights: the sum of their errors' magnitudes, and that of their own.
    [[nodiscard]] double error() const { return error_; }
    [[nodiscard]] double gain() const { return gain_; }

    // The bits of fraction that a weighted sum of whole numbers can have.
    [[nodiscard]] int exact_bits() const { return exact_bits_; }

private:
    AxisTable& table_;
    float largest_weight_ = 0;
    double real_gain_ = 0;
    double error_ = 0;
    double gain_ = 0;
    int exact_bits_ = 0;
};

}  // namespace pixmill
