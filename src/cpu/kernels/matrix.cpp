// The kernels of fixed and real arithmetic. They never use MulAdd, which rounds once on some targets.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/matrix.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/dispatch.hpp"
#include "cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

template <Shape kShape>
struct Pointers {
    static constexpr int kInputs = input_count(kShape);
    static constexpr int kOutputs = output_count(kShape);

    HWY_INLINE Pointers(const Step& step, const Tile& tile) {
        PIXMILL_UNROLL
        for (int input = 0; input < kInputs; ++input) from[input] = tile.at(step.inputs[input]);
        PIXMILL_UNROLL
        for (int output = 0; output < kOutputs; ++output) to[output] = tile.at(step.outputs[output]);
    }

    std::array<const uint8_t*, kInputs> from;
    std::array<uint8_t*, kOutputs> to;
};

constexpr bool has_term(Shape shape, int output, int input) {
    return input < input_count(shape) && (shape != Shape::luma_chroma || output != 2 * (input - 1));
}

struct CodeLimits {
    U16 low;
    U16 high;

    template <class Row>
    HWY_INLINE void set(const Row& row) {
        low = hn::Set(kU16, static_cast<uint16_t>(row.low));
        high = hn::Set(kU16, static_cast<uint16_t>(row.high));
    }
    HWY_INLINE U16 operator()(U16 codes) const { return hn::Min(hn::Max(codes, low), high); }
};

HWY_INLINE I16 factor_pair(int16_t even, int16_t odd) {
    return hn::BitCast(kI16, hn::Set(kU32, static_cast<uint16_t>(even) | uint32_t{static_cast<uint16_t>(odd)} << 16));
}

// The first input is paired with each of the others, so that a row without one of them takes a single multiply.
template <Shape kShape>
void fixed_matrix(const Step& step, const Tile& tile, int turns) {
    constexpr int kOutputs = output_count(kShape);
    const auto& settings = step.as<FixedMatrix>();
    const Pointers<kShape> pointers(step, tile);
    const I16 lift = hn::Set(kI16, static_cast<int16_t>(1 << settings.first_lift));
    const RightShift shift(settings.shift);
    std::array<I16, kOutputs> with_second;
    std::array<I16, kOutputs> with_third;
    std::array<I32, kOutputs> biases;
    std::array<CodeLimits, kOutputs> limits;
    PIXMILL_UNROLL
    for (int output = 0; output < kOutputs; ++output) {
        const auto& row = settings.rows[output];
        with_second[output] = factor_pair(row.factors[0], row.factors[1]);
        with_third[output] = factor_pair(has_term(kShape, output, 1) ? int16_t{0} : row.factors[0], row.factors[2]);
        biases[output] = hn::Set(kI32, row.bias);
        limits[output].set(row);
    }
    for (ptrdiff_t at = 0; at < turns * kVectorBytes; at += kVectorBytes) {
        const I16 first = hn::Mul(load(kI16, pointers.from[0] + at), lift);
        const I16 second = load(kI16, pointers.from[input_count(kShape) / 2] + at);
        const I16 third = load(kI16, pointers.from.back() + at);
        const std::array seconds{hn::InterleaveLower(kI16, first, second), hn::InterleaveUpper(kI16, first, second)};
        const std::array thirds{hn::InterleaveLower(kI16, first, third), hn::InterleaveUpper(kI16, first, third)};
        PIXMILL_UNROLL
        for (int output = 0; output < kOutputs; ++output) {
            std::array<I32, 2> sums{biases[output], biases[output]};
            PIXMILL_UNROLL
            for (int half = 0; half < 2; ++half) {
                if (has_term(kShape, output, 1) || kShape == Shape::one_to_one) {
                    sums[half] = hn::Add(sums[half], multiply_pairs(seconds[half], with_second[output]));
                }
                if (has_term(kShape, output, 2)) {
                    sums[half] = hn::Add(sums[half], multiply_pairs(thirds[half], with_third[output]));
                }
            }
            store(limits[output](narrow_blocks(shift(sums[0]), shift(sums[1]))), pointers.to[output] + at);
        }
    }
}

// Long enough for a turn of the widest vectors.
constexpr auto kThresholds = [] {
    std::array<std::array<float, kMaxVectorBytes / 2>, kDitherPeriod> thresholds{};
    for (int y = 0; y < kDitherPeriod; ++y) {
        for (int x = 0; x < kMaxVectorBytes / 2; ++x) thresholds[y][x] = dither_threshold(x, y);
    }
    return thresholds;
}();

template <Shape kShape, Lanes kFrom>
class RealRows {
public:
    static constexpr int kInputs = input_count(kShape);
    static constexpr int kOutputs = output_count(kShape);
    using Results = std::array<F32, kOutputs>;

    HWY_INLINE explicit RealRows(const RealMatrix& settings) {
        PIXMILL_UNROLL
        for (int input = 0; input < kInputs; ++input) offsets_[input] = hn::Set(kF32, settings.offsets[input]);
        PIXMILL_UNROLL
        for (int output = 0; output < kOutputs; ++output) {
            biases_[output] = hn::Set(kF32, settings.rows[output].bias);
            PIXMILL_UNROLL
            for (int input = 0; input < kInputs; ++input) {
                factors_[output][input] = hn::Set(kF32, settings.rows[output].factors[input]);
            }
        }
    }

    HWY_INLINE Results operator()(const Pointers<kShape>& pointers, ptrdiff_t sample) const {
        Results results = biases_;
        PIXMILL_UNROLL
        for (int input = 0; input < kInputs; ++input) {
            F32 value = load_finite<kFrom>(pointers.from[input] + sample * lane_bytes(kFrom));
            if constexpr (kFrom == Lanes::codes || kFrom == Lanes::finite) value = hn::Sub(value, offsets_[input]);
            PIXMILL_UNROLL
            for (int output = 0; output < kOutputs; ++output) {
                if (kShape == Shape::luma_chroma && input == 0 && output > 0) {
                    results[output] = results[0];
                } else if (has_term(kShape, output, input)) {
                    results[output] = hn::Add(results[output], hn::Mul(value, factors_[output][input]));
                }
            }
        }
        return results;
    }

private:
    std::array<F32, kInputs> offsets_;
    Results biases_;
    std::array<std::array<F32, kInputs>, kOutputs> factors_;
};

constexpr ptrdiff_t kFloatLanes = kVectorBytes / 4;

template <Shape kShape, Lanes kFrom>
void real_to_codes(const Step& step, const Tile& tile, int turns) {
    constexpr int kOutputs = output_count(kShape);
    const auto& settings = step.as<RealMatrix>();
    const Pointers<kShape> pointers(step, tile);
    const RealRows<kShape, kFrom> rows(settings);
    std::array<CodeLimits, kOutputs> limits;
    PIXMILL_UNROLL
    for (int output = 0; output < kOutputs; ++output) limits[output].set(settings.rows[output]);
    const float* const thresholds =
        settings.dithers ? kThresholds[(tile.top / settings.row_pixels + settings.row) % kDitherPeriod].data()
                         : nullptr;
    const F32 ceiling = hn::Set(kF32, UINT16_MAX);
    for (ptrdiff_t sample = 0; sample < turns * (2 * kFloatLanes); sample += 2 * kFloatLanes) {
        std::array results{rows(pointers, sample), rows(pointers, sample + kFloatLanes)};
        if (thresholds != nullptr) {
            PIXMILL_UNROLL
            for (int at = 0; at < 2 * kOutputs; ++at) {
                F32& result = results[at % 2][at / 2];
                result = hn::Add(result, hn::LoadU(kF32, thresholds + at % 2 * kFloatLanes));
            }
        }
        PIXMILL_UNROLL
        for (int output = 0; output < kOutputs; ++output) {
            std::array halves{results[0][output], results[1][output]};
            // Only a float source can give more than int32 holds.
            if constexpr (kFrom != Lanes::codes) halves = {hn::Min(halves[0], ceiling), hn::Min(halves[1], ceiling)};
            store(limits[output](narrow(truncate(halves[0]), truncate(halves[1]))), pointers.to[output] + 2 * sample);
        }
    }
}

template <Shape kShape, Lanes kFrom>
void real_to_floats(const Step& step, const Tile& tile, int turns) {
    constexpr int kOutputs = output_count(kShape);
    const auto& settings = step.as<RealMatrix>();
    const Pointers<kShape> pointers(step, tile);
    const RealRows<kShape, kFrom> rows(settings);
    std::array<F32, kOutputs> lows;
    std::array<F32, kOutputs> highs;
    PIXMILL_UNROLL
    for (int output = 0; output < kOutputs; ++output) {
        lows[output] = hn::Set(kF32, settings.rows[output].low);
        highs[output] = hn::Set(kF32, settings.rows[output].high);
    }
    const bool clamps = settings.clamps;
    const bool flushes = kFrom != Lanes::codes && settings.flushes;
    const bool halves = settings.to == Lanes::halves;
    const F32 smallest = hn::Set(kF32, kFlushBelow);
    for (ptrdiff_t sample = 0; sample < turns * (2 * kFloatLanes); sample += kFloatLanes) {
        auto results = rows(pointers, sample);
        PIXMILL_UNROLL
        for (int output = 0; output < kOutputs; ++output) {
            F32 result = results[output];
            if (clamps) result = hn::Min(hn::Max(result, lows[output]), highs[output]);
            if (flushes) result = hn::IfThenZeroElse(hn::Lt(hn::Abs(result), smallest), result);
            if (halves) {
                store_halves(result, pointers.to[output] + 2 * sample);
            } else {
                store(result, pointers.to[output] + 4 * sample);
            }
        }
    }
}

Kernel choose_fixed(const FixedMatrix& settings) {
    switch (settings.shape) {
    case Shape::one_to_one: return fixed_matrix<Shape::one_to_one>;
    case Shape::three_to_one: return fixed_matrix<Shape::three_to_one>;
    case Shape::three_to_two: return fixed_matrix<Shape::three_to_two>;
    case Shape::three_to_three: return fixed_matrix<Shape::three_to_three>;
    default: return fixed_matrix<Shape::luma_chroma>;
    }
}

template <Shape kShape, Lanes kFrom>
Kernel real_to(Lanes to) {
    return to == Lanes::codes ? real_to_codes<kShape, kFrom> : real_to_floats<kShape, kFrom>;
}

template <Shape kShape>
Kernel real_from(const RealMatrix& settings) {
    switch (settings.from) {
    case Lanes::codes: return real_to<kShape, Lanes::codes>(settings.to);
    case Lanes::floats: return real_to<kShape, Lanes::floats>(settings.to);
    default: return real_to<kShape, Lanes::finite>(settings.to);
    }
}

Kernel choose_real(const RealMatrix& settings) {
    switch (settings.shape) {
    case Shape::one_to_one: return real_from<Shape::one_to_one>(settings);
    case Shape::three_to_one: return real_from<Shape::three_to_one>(settings);
    case Shape::three_to_two: return real_from<Shape::three_to_two>(settings);
    case Shape::three_to_three: return real_from<Shape::three_to_three>(settings);
    default: return real_from<Shape::luma_chroma>(settings);
    }
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Kernel find_kernel(const Target& target, const FixedMatrix& settings) {
    return PIXMILL_FOR_TARGET(target, choose_fixed)(settings);
}

Kernel find_kernel(const Target& target, const RealMatrix& settings) {
    return PIXMILL_FOR_TARGET(target, choose_real)(settings);
}

}  // namespace pixmill::cpu
#endif
