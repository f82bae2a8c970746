// The pixel steps as kernel code. Tables are read through the cache: on an H100, each block's copy of the curves to
// shared memory cost more than it saved.
#pragma once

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

    void run(StepPixel& pixel);

private:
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
    int offset_ = 0;  // Of the table of the step that is being written.
};

}  // namespace pixmill::kernel
