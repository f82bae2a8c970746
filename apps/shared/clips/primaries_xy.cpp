#include "clips/primaries_xy.hpp"

#include <algorithm>
#include <cmath>

#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

// Indexed by ColourPrimaries.
constexpr auto kPrimariesXy = std::to_array<PrimariesXy>({
    {},
    {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F},
    {0.63F, 0.34F, 0.31F, 0.595F, 0.155F, 0.07F, 0.3127F, 0.329F},
    {0.64F, 0.33F, 0.29F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F},
    {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F},
    {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F},
    {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.314F, 0.351F},
    {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F},
    {0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F},
    {1, 0, 0, 1, 0, 0, 1.0F / 3, 1.0F / 3},
});
static_assert(kPrimariesXy.size() == names(ColourPrimaries{}).size());

}  // namespace

PrimariesXy xy_of(ColourPrimaries primaries) { return kPrimariesXy[static_cast<size_t>(primaries)]; }

ColourPrimaries primaries_at(const PrimariesXy& xy) {
    const auto is_close = [](float a, float b) { return std::abs(a - b) < 0.002F; };  // Writers round differently.
    for (size_t index = 1; index < kPrimariesXy.size(); ++index) {
        if (std::ranges::equal(xy, kPrimariesXy[index], is_close)) return static_cast<ColourPrimaries>(index);
    }
    return ColourPrimaries::unspecified;
}

Notice unknown_primaries(const std::string& name) {
    return {Notice::warning,
            text("{} has primaries that pixmill lacks, and counts as having none; {} names the nearest", name,
                 setting("in-primaries"))};
}

}  // namespace pixmill::apps
