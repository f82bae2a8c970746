#include "backends/cpu/resizing/tables.hpp"

#include <algorithm>

namespace pixmill::cpu {

PairedTable pair_up(const AxisTable& table, int lanes, const Target& target) {
    const auto [left, right] = table.reach(0, table.size());
    PairedTable paired{.first_column = -(table.firsts[table.size() / 2] & 1),
                       .has_both = table.taps % 2 == 0 && right - left < table.size()};
    paired.vector_stride = (paired.has_both ? 4 : 2) * target.vector_bytes;
    paired.pair_stride = paired.vector_stride * (lanes == 3 ? 4 : lanes);
    // A run has the weights between zeros, and then perhaps again with each pair swapped.
    const int swapped = table.taps + 3;
    const int run = swapped + (paired.has_both ? table.taps : 0);
    const auto phases = static_cast<int>(table.fixed.size() / table.taps);
    paired.weights.resize(static_cast<size_t>(phases) * run);
    for (ptrdiff_t phase = 0; phase < phases; ++phase) {
        std::copy_n(&table.fixed[phase * table.taps], table.taps, &paired.weights[phase * run + 1]);
        for (int tap = 0; paired.has_both && tap < table.taps; ++tap)
            paired.weights[phase * run + swapped + tap] = table.fixed[phase * table.taps + (tap ^ 1)];
    }
    paired.entries.resize(table.size() + 1);
    paired.padded_before.resize(table.size() + 1);
    for (int entry = 0; entry < table.size(); ++entry) {
        const int column = table.firsts[entry] - paired.first_column;
        const int padding = paired.has_both ? 0 : column % 2;
        const int blended = column % 2 - padding;
        paired.entries[entry] = {(column / 2 + blended) * paired.pair_stride + blended * 2 * target.vector_bytes,
                                 table.phases[entry] * run + (blended != 0 ? swapped : 1 - padding)};
        paired.padded_before[entry + 1] = paired.padded_before[entry] + padding;
    }
    paired.entries.back() = paired.entries[table.size() - 1];
    return paired;
}

std::optional<Picks> make_picks(const AxisTable& table, int pixel_bytes, int row_bytes, int most_windows) {
    constexpr int kBlock = sizeof(BlockTable);
    Picks picks{.bytes = table.size() * table.taps * pixel_bytes};
    std::vector<int> sources;
    sources.reserve(picks.bytes);
    for (const int first : table.firsts) {
        for (int byte = 0; byte < table.taps * pixel_bytes; ++byte) sources.push_back(first * pixel_bytes + byte);
    }
    const int blocks = picks.bytes < kBlock ? 0 : divide_up(picks.bytes, kBlock);
    const auto sources_of = [&](int block) {
        return std::span(sources).subspan(std::min(block * kBlock, picks.bytes - kBlock), kBlock);
    };
    for (int block = 0; block < blocks; ++block) {
        const auto [lowest, highest] = std::ranges::minmax(sources_of(block));
        picks.windows = std::max(picks.windows, (highest - lowest) / kBlock + 1);
        picks.starts.push_back(lowest);
    }
    if (blocks == 0 || picks.windows > most_windows || picks.windows * kBlock > row_bytes) return std::nullopt;
    BlockTable none{};
    none.fill(kNoByte);
    picks.tables.assign(static_cast<size_t>(blocks) * picks.windows, none);
    for (int block = 0; block < blocks; ++block) {
        const int start = picks.starts[block] = std::min(picks.starts[block], row_bytes - picks.windows * kBlock);
        for (int at = 0; at < kBlock; ++at) {
            const int place = sources_of(block)[at] - start;
            picks.tables[block * picks.windows + place / kBlock][at] = static_cast<uint8_t>(place % kBlock);
        }
    }
    return picks;
}

AxisTable table_of_picks(AxisTable table) {
    for (int entry = 0; entry < table.size(); ++entry) table.firsts[entry] = entry * table.taps;
    table.last = table.size() * table.taps - 1;
    return table;
}

}  // namespace pixmill::cpu
