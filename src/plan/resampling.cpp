#include "plan/resampling.hpp"

#include <algorithm>

namespace pixmill {

std::pair<int, int> AxisTable::reach(int first_entry, int end_entry) const {
    // Each field has one of the first two entries and one of the last two.
    const auto [lowest, highest] = std::minmax({firsts[first_entry], firsts[std::min(first_entry + 1, end_entry - 1)],
                                                firsts[std::max(end_entry - 2, first_entry)], firsts[end_entry - 1]});
    return {lowest, std::min(highest + (taps - 1) * pitch, last) + 1};
}

Region Resampling::entries(const ResampledPlane& plane, Region samples) const {
    if (transposes) samples = {samples.top, samples.left, samples.bottom, samples.right};
    const AxisTable& across = table(plane, kAcross);
    const AxisTable& down = table(plane, kDown);
    return intersection({samples.left - across.start, samples.top - down.start, samples.right - across.start,
                         samples.bottom - down.start},
                        {0, 0, across.size(), down.size()});
}

Region Resampling::samples(const ResampledPlane& plane, Region entries) const {
    const int left = table(plane, kAcross).start;
    const int top = table(plane, kDown).start;
    const Region made{left + entries.left, top + entries.top, left + entries.right, top + entries.bottom};
    return transposes ? Region{made.top, made.left, made.bottom, made.right} : made;
}

Regions Resampling::source_regions(Region pixels) const {
    Regions needed{};
    for (const ResampledPlane& plane : planes) {
        const Region wanted = entries(plane, samples_of(pixels, plane.step_x, plane.step_y));
        if (wanted.empty()) continue;
        const auto [left, right] = table(plane, kAcross).reach(wanted.left, wanted.right);
        const auto [top, bottom] = table(plane, kDown).reach(wanted.top, wanted.bottom);
        needed[plane.component] = joined(needed[plane.component], {left, top, right, bottom});
        if (!plane.weighted) continue;
        const Region& alpha = existing[kAlpha];
        const auto [first_column, end_column] =
            plane.alpha_filters[kAcross].reach(left, right, alpha.left, alpha.right);
        const auto [first_row, end_row] = plane.alpha_filters[kDown].reach(top, bottom, alpha.top, alpha.bottom);
        needed[kAlpha] = joined(needed[kAlpha], {first_column, first_row, end_column, end_row});
    }
    return needed;
}

}  // namespace pixmill
