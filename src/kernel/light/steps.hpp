// The pixel steps as kernel code.
#pragma once

#include <optional>

#include "kernel/light/tables.hpp"
#include "kernel/lower/thread.hpp"

namespace pixmill::kernel {

// Floats. Alpha is absent where the plan has none.
struct StepPixel {
    std::array<Value, 3> colours;
    Value alpha;
};

class StepWriter {
public:
    explicit StepWriter(Thread& thread) : thread_(thread), tables_(thread.plan.pixel_steps) {}

    // Copies the curves to that offset, where scattered reads cost far less than in the cache. Every thread must come.
    void share_curves(int offset, int warps);

    void run(StepPixel& pixel);

private:
    [[nodiscard]] Value table_place(Value index, int entry_bytes, uint32_t first) const;
    // Of the step's table, whose first entry has the index `first`.
    [[nodiscard]] Place entry(Value index, int entry_bytes, int first) const;
    [[nodiscard]] Value evaluated(const Curve& curve, Value x) const;
    [[nodiscard]] std::pair<Value, Value> located(const LutAxes& axes, int axis, Value value) const;

    void write(const UnpremultiplyStep& step, StepPixel& pixel) const;
    void write(const PremultiplyStep& step, StepPixel& pixel) const;
    void write(const BackgroundStep& step, StepPixel& pixel) const;
    void write(const CurveStep& step, StepPixel& pixel) const;
    void write(const GainStep& step, StepPixel& pixel) const;
    void write(const MixStep& step, StepPixel& pixel) const;
    void write(const Lut1dStep& step, StepPixel& pixel) const;
    void write(const Lut3dStep& step, StepPixel& pixel) const;

    Thread& thread_;
    StepTables tables_;
    std::optional<int> shared_offset_;
    int offset_ = 0;  // Of the table of the step that is being written.
};

}  // namespace pixmill::kernel
