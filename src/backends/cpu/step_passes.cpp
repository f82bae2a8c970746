#include "backends/cpu/step_kernels.hpp"

namespace pixmill::cpu {
namespace {

class PassMaker {
public:
    void operator()(const CurveStep& step) { start({LookupKind::colours, &step.curve}); }
    void operator()(const GainStep& step) { start({LookupKind::gain, &step.curve, step.weights, step.clamps}); }

    void operator()(const MixStep& step) {
        if (open_ && open_->mix != nullptr) close();
        open().mix = &step;
    }

    void operator()(const auto& step) {
        close();
        passes_.emplace_back(step);
    }

    std::vector<StepPass> finish() {
        close();
        return std::move(passes_);
    }

private:
    LightPass& open() { return open_ ? *open_ : open_.emplace(); }

    void close() {
        if (open_) passes_.emplace_back(*open_);
        open_.reset();
    }

    void start(const Lookup& lookup) {
        open().started = lookup;
        close();
        open().finished = lookup;
    }

    std::vector<StepPass> passes_;
    std::optional<LightPass> open_;
};

}  // namespace

std::vector<StepPass> make_passes(std::span<const PixelStep> steps) {
    PassMaker maker;
    for (const PixelStep& step : steps) std::visit(maker, step);
    return maker.finish();
}

}  // namespace pixmill::cpu
