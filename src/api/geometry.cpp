// The calls of pixmill/geometry.h that use a converter.
#include "pixmill/geometry.h"

#include <algorithm>
#include <span>

#include "api/boxes.hpp"
#include "api/converter.hpp"
#include "api/guard.hpp"

using namespace pixmill;
using namespace pixmill::api;

namespace {

// Gives the numbers, mapped.
std::span<float> map_pairs(const pixmill_placement* placement, pixmill_direction direction, float* numbers,
                           size_t pairs) {
    const pixmill_placement given = read_struct(placement, "placement");
    if (direction != PIXMILL_TO_DESTINATION && direction != PIXMILL_TO_SOURCE)
        refuse(direction, " is not a value of pixmill_direction");
    if (pairs == 0) return {};
    const std::span all(&required(numbers, "list to map"), 2 * pairs);
    const std::span<const double, 6> map = direction == PIXMILL_TO_SOURCE ? given.to_source : given.to_destination;
    // A factor of 0 must not bring in the other coordinate, which may be infinite.
    const auto times = [](double factor, double value) { return factor == 0 ? 0 : factor * value; };
    for (size_t at = 0; at < all.size(); at += 2) {
        const double x = all[at];
        const double y = all[at + 1];
        all[at] = static_cast<float>(times(map[0], x) + times(map[1], y) + map[2]);
        all[at + 1] = static_cast<float>(times(map[3], x) + times(map[4], y) + map[5]);
    }
    return all;
}

}  // namespace

pixmill_status pixmill_convert_boxes(const pixmill_converter* converter, const pixmill_box_batch* batch) {
    return guarded([&] {
        const BoxBatchJob job(required(converter, "converter").plan(), batch);
        converter->engine()->run(job);
    });
}

pixmill_status pixmill_converter_placement(const pixmill_converter* converter, const pixmill_box* box,
                                           pixmill_placement* placement) {
    return guarded([&] {
        const Plan& plan = required(converter, "converter").plan();
        if (plan.is_fill()) refuse("a fill places no picture");
        if (!plan.boxes && box != nullptr) refuse("the converter was not made for boxes, so the box must be null");
        const auto geometry =
            plan.boxes ? geometry_of(required(box, "box"), *plan.boxes, plan.geometry) : plan.geometry;
        if (!geometry) refuse("the box is empty, reversed or out of range, so it has no picture");
        write_struct(placement, placement_of(*geometry, plan.whole_destination), "placement");
    });
}

pixmill_status pixmill_map_points(const pixmill_placement* placement, pixmill_direction direction, float* points,
                                  size_t count) {
    return guarded([&] { map_pairs(placement, direction, points, count); });
}

pixmill_status pixmill_map_boxes(const pixmill_placement* placement, pixmill_direction direction, float* boxes,
                                 size_t count) {
    return guarded([&] {
        const std::span all = map_pairs(placement, direction, boxes, 2 * count);
        for (size_t at = 0; at < all.size(); at += 4) {
            if (all[at] > all[at + 2]) std::swap(all[at], all[at + 2]);
            if (all[at + 1] > all[at + 3]) std::swap(all[at + 1], all[at + 3]);
        }
    });
}
