#include "cpu/builder.hpp"

#include <algorithm>
#include <stdexcept>

namespace pixmill::cpu {
namespace {

template <class Row>
int find_or_add(std::vector<Row>& rows, int plane, int row, int limit) {
    const auto same = [&](const Row& other) { return other.plane == plane && other.row == row; };
    const auto index = static_cast<int>(std::find_if(rows.begin(), rows.end(), same) - rows.begin());
    if (index >= limit) throw std::logic_error("a tile has too many rows");
    if (index == static_cast<int>(rows.size())) rows.emplace_back();
    rows[index].plane = plane;
    rows[index].row = row;
    return index;
}

}  // namespace

int Builder::source_place(int plane, int row) {
    return kFirstSourcePlace + find_or_add(program_.sources, plane, row, kMaxSourceRows);
}

int Builder::destination_place(int plane, int row) {
    return kFirstDestinationPlace + find_or_add(program_.destinations, plane, row, kMaxDestinationRows);
}

Step Builder::start_gather(const char* name, const GatherRequest& request, const std::vector<Operand>& streams) {
    auto found =
        std::find_if(gathers_.begin(), gathers_.end(), [&](const auto& known) { return known.first == request; });
    if (found == gathers_.end()) {
        found = gathers_.emplace(found, request, std::make_shared<const Gather>(make_gather(request, target_)));
    }
    std::vector<Operand> inputs = found->second->streams;
    for (size_t index = 0; index < inputs.size(); ++index) {
        inputs[index].place = streams[index].place;
        inputs[index].offset = streams[index].offset;
    }
    return start_step(name, found->second, std::move(inputs));
}

Value Builder::add(Step step, Value kind, int samples, int count) {
    step.turn_pixels = samples * kind.sample_pixels;
    step.margin_pixels = (kind.margin.left + kind.margin.right) * kind.sample_pixels;
    kind.offset = kind.margin.left * lane_bytes(kind.lanes);
    for (const Step& other : program_.steps) {
        if (other.settings == step.settings && other.inputs == step.inputs && other.turn_pixels == step.turn_pixels &&
            other.margin_pixels == step.margin_pixels && other.outputs[0].place >= kScratchPlace) {
            kind.place = other.outputs[0].place;
            return kind;
        }
    }
    for (int index = 0; index < count; ++index) {
        kind.place = next_place_++;
        step.outputs.push_back(kind.read(-kind.margin.left, samples));
    }
    kind.place = step.outputs[0].place;
    program_.steps.push_back(std::move(step));
    return kind;
}

Value Builder::unpack(const GatherRequest& request, int place, const Value& kind) {
    Step step = start_gather("unpack", request, {{.place = place}});
    const int samples = step.as<Gather>().blocks * request.block_bytes / lane_bytes(kind.lanes);
    return add(std::move(step), kind, samples, 1);
}

void Builder::pack(const GatherRequest& request, const std::vector<Operand>& streams, int place, int block_pixels) {
    const auto computed = [](const Operand& stream) { return stream.place >= kScratchPlace; };
    const bool repacks = std::none_of(streams.begin(), streams.end(), computed);
    Step step = start_gather(streams.empty() ? "fill" : repacks ? "repack" : "pack", request, streams);
    const int blocks = step.as<Gather>().blocks;
    step.turn_pixels = blocks * block_pixels;
    step.outputs = {{place, 0, blocks * request.block_bytes, 0, blocks * request.block_bytes}};
    program_.steps.push_back(std::move(step));
}

bool Builder::redirect(const Value& value, int place) {
    const auto taken = [&](const auto& redirection) { return redirection.first == value.place; };
    if (value.place < kScratchPlace || value.offset != 0) return false;
    if (std::any_of(redirections_.begin(), redirections_.end(), taken)) return false;
    redirections_.emplace_back(value.place, place);
    return true;
}

Program Builder::finish() {
    for (const auto& [from, to] : redirections_) {
        for (Step& step : program_.steps) {
            for (auto* operands : {&step.inputs, &step.outputs}) {
                for (Operand& operand : *operands) {
                    if (operand.place == from) operand.place = to;
                }
            }
        }
    }
    return std::move(program_);
}

}  // namespace pixmill::cpu
