// The boxes of a call, from the address where the Python code has packed them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "frames.hpp"

namespace pixmill::python {

class Boxes {
public:
    // `sizes` are the sources'. There is no `destination_step` where the destinations or their planes lie unevenly.
    Boxes(uintptr_t address, bool on_device, const std::vector<std::array<int, 2>>& sizes,
          std::optional<int64_t> destination_step)
        : first_(pointer_to<const SourceBox>(address)),
          memory_(on_device ? Memory::cuda : Memory::host),
          destination_step_(destination_step) {
        sizes_.reserve(sizes.size());
        for (const auto [width, height] : sizes) sizes_.push_back({width, height});
    }

    // There is one box for each destination. Waits, unless there is a stream.
    void convert(const Converter& converter, const Frames& sources, const Frames& destinations,
                 std::optional<uintptr_t> stream) const {
        const size_t together = destination_step_ ? destinations.all.size() : 1;
        for (size_t index = 0; index < destinations.all.size(); index += together) {
            const BoxBatch batch{.sources = sources.all,
                                 .sizes = sizes_,
                                 .boxes = {first_ + index, together},
                                 .destination = destinations.all[index],
                                 .destination_step = destination_step_.value_or(0),
                                 .box_memory = memory_};
            if (stream) {
                converter.enqueue_boxes(batch, pointer_to<CUstream_st>(*stream));
            } else {
                converter.convert_boxes(batch);
            }
        }
    }

private:
    const SourceBox* first_;
    Memory memory_;
    std::optional<int64_t> destination_step_;
    std::vector<SourceSize> sizes_;
};

}  // namespace pixmill::python
