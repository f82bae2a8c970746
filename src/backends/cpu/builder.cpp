#include "backends/cpu/builder.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace pixmill::cpu {
namespace {

template <class Row>
int find_or_add_row(std::vector<Row>& rows, int plane, int row, int limit) {
    const auto same = [&](const Row& other) { return other.plane == plane && other.row == row; };
    const auto index = static_cast<int>(std::find_if(rows.begin(), rows.end(), same) - rows.begin());
    if (index >= limit) throw std::logic_error("a tile has too many rows");
    if (index == static_cast<int>(rows.size())) rows.emplace_back();
    rows[index].plane = plane;
    rows[index].row = row;
    return index;
}

}  // namespace

Samples samples_in(const Value& value, int lane, const Format& format, int channel) {
    const auto starts_words = [](const Component& component) {
        return std::all_of(component.bit_offsets.begin(), component.bit_offsets.end(),
                           [](int bit) { return bit % 16 == 0; });
    };
    // Clamped codes have no higher bits, so where each has a word to itself they need no mask.
    int bits = format.components[channel].depth;
    if (bits > 8 && std::all_of(format.components.begin(), format.components.end(), starts_words))
        bits = round_up(bits, 16);
    return {{.place = value.place, .offset = value.offset}, value.layout(lane), bits};
}

int Builder::source_place(int plane, int row) {
    return kFirstSourcePlace + find_or_add_row(program_.sources, plane, row, kMaxSourceRows);
}

int Builder::destination_place(int plane, int row) {
    return kFirstDestinationPlace + find_or_add_row(program_.destinations, plane, row, kMaxDestinationRows);
}

Step Builder::start(const char* name, const GatherRequest& request, const std::vector<Operand>& streams) {
    auto found =
        std::find_if(gathers_.begin(), gathers_.end(), [&](const auto& known) { return known.first == request; });
    if (found == gathers_.end()) {
        found = gathers_.emplace(found, request, std::make_shared<const Gather>(make_gather(request, shuffles())));
    }
    std::vector<Operand> inputs = found->second->streams;
    for (size_t index = 0; index < inputs.size(); ++index) {
        inputs[index].place = streams[index].place;
        inputs[index].offset = streams[index].offset;
    }
    return {name, find_kernel(target_, *found->second), found->second, std::move(inputs), {}};
}

int Builder::add(Step step) {
    if (step.outputs[0].place < kFirstDestinationPlace) {
        for (const Step& other : program_.steps) {
            if (other.settings == step.settings && other.inputs == step.inputs &&
                other.iteration_pixels == step.iteration_pixels && other.margin_pixels == step.margin_pixels &&
                other.outputs[0].place >= kScratchPlace) {
                return other.outputs[0].place;
            }
        }
        for (Operand& output : step.outputs) output.place = next_place_++;
    }
    return program_.steps.emplace_back(std::move(step)).outputs[0].place;
}

Value Builder::add(Step step, Value kind, int lanes, int count) {
    const int common = std::gcd(lanes, kind.width);
    step.iteration_pixels = lanes / common * kind.sample_pixels;
    step.pixel_iterations = kind.width / common;
    step.margin_pixels = (kind.margin.left + kind.margin.right) * kind.sample_pixels;
    kind.place = 0;
    kind.offset = kind.margin.left * kind.width * lane_bytes(kind.lanes);
    step.outputs.assign(count, kind.read_all(lanes));
    kind.place = add(std::move(step));
    return kind;
}

bool Builder::redirect(const Operand& buffer, int place) {
    const auto taken = [&](const auto& redirection) { return redirection.first == buffer.place; };
    if (buffer.place < kScratchPlace || buffer.offset != 0) return false;
    if (std::any_of(redirections_.begin(), redirections_.end(), taken)) return false;
    redirections_.emplace_back(buffer.place, place);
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
