#include "probe/reading.hpp"

#include <algorithm>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "probe/packing.hpp"

namespace pixmill::probe {

Hints hints_from(const Image& image, const apps::Padding& padding, std::optional<int64_t> offset) {
    if (padding.rows.size() > 1) throw apps::UsageError("probing takes the stored rows of the first plane alone");
    if (std::ranges::any_of(padding.strides, [](int64_t stride) { return stride > apps::kMostFrameBytes; })) {
        throw apps::UsageError(apps::text("a stride cannot be past {} GiB", apps::kMostFrameBytes >> 30));
    }
    return {image.format, image.width, image.height, padding.strides, padding.rows.empty() ? 0 : padding.rows[0],
            offset};
}

std::optional<std::string> with_colours_swapped(const Reading& reading) {
    const auto colours = [](const std::string& format) { return signature(*learn_packing(format), {.alpha = true}); };
    for (const std::string& other : reading.alike) {
        if (colours(other) != colours(reading.image.format)) return other;
    }
    return std::nullopt;
}

std::string convert_flags(const Image& image, const apps::Padding& padding, int64_t offset) {
    std::string flags = apps::text("--from {} --size {}x{}", apps::shell_word(image.format), image.width, image.height);
    if (!padding.strides.empty()) flags += " --in-stride " + apps::numbers(padding.strides, ",");
    if (!padding.rows.empty()) flags += " --in-rows " + apps::numbers(padding.rows, ",");
    if (offset != 0) flags += apps::text(" --offset {}", offset);
    return flags;
}

}  // namespace pixmill::probe
