// Collects the steps of a program. A step that is asked for twice is made once.
#pragma once

#include <tuple>
#include <utility>

#include "cpu/gather_table.hpp"

namespace pixmill::cpu {

// Samples that are made beyond the ends of a tile, for a filter across.
struct Margin {
    int left = 0;
    int right = 0;
};

// One row of samples, side by side.
struct Value {
    int place = 0;
    int offset = 0;  // Of the sample at the tile's left edge.
    Lanes lanes = Lanes::codes;
    int sample_pixels = 1;
    Margin margin{};

    // For a kernel that starts at sample `first` and takes `samples` in each turn.
    [[nodiscard]] Operand read(int first, int samples) const {
        const int bytes = lane_bytes(lanes);
        return {place, offset + first * bytes, samples * bytes, 0, samples * bytes};
    }
};

class Builder {
public:
    Builder(const Plan& plan, const Target& target) : target_(target) { program_.plan = &plan; }

    [[nodiscard]] Program& program() { return program_; }
    [[nodiscard]] const Target& target() const { return target_; }
    [[nodiscard]] int lanes_of(Lanes lanes) const { return target_.vector_bytes / lane_bytes(lanes); }

    int source_place(int plane, int row);
    int destination_place(int plane, int row);

    // Adds a step that makes `count` values like `kind`, `samples` of each per turn, and returns the first. The others
    // are in the places that follow.
    template <class Settings>
    Value compute(const char* name, const Settings& settings, std::vector<Operand> inputs, const Value& kind,
                  int samples, int count = 1) {
        auto& known = std::get<Known<Settings>>(settings_);
        auto found = std::find_if(known.begin(), known.end(), [&](const auto& other) { return *other == settings; });
        if (found == known.end()) found = known.insert(found, std::make_shared<const Settings>(settings));
        return add(start_step(name, *found, std::move(inputs)), kind, samples, count);
    }

    Value unpack(const GatherRequest& request, int place, const Value& kind);
    void pack(const GatherRequest& request, const std::vector<Operand>& streams, int place, int block_pixels);

    // Has the step that makes the value write it straight to a destination row. False if that cannot be.
    bool redirect(const Value& value, int place);

    // The program, with its tile not yet laid out.
    Program finish();

private:
    template <class Settings>
    using Known = std::vector<std::shared_ptr<const Settings>>;

    template <class Settings>
    Step start_step(const char* name, const std::shared_ptr<const Settings>& settings, std::vector<Operand> inputs) {
        return {name, find_kernel(target_, *settings), settings, std::move(inputs), {}};
    }

    Step start_gather(const char* name, const GatherRequest& request, const std::vector<Operand>& streams);
    Value add(Step step, Value kind, int samples, int count);

    const Target& target_;
    Program program_;
    int next_place_ = kScratchPlace;
    std::tuple<Known<Widen>, Known<Sum>, Known<Stretch>, Known<FixedMatrix>, Known<RealMatrix>> settings_;
    std::vector<std::pair<GatherRequest, std::shared_ptr<const Gather>>> gathers_;
    std::vector<std::pair<int, int>> redirections_;
};

}  // namespace pixmill::cpu
