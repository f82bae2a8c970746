#include "kernel/resample/second_pass.hpp"

#include <utility>

#include "kernel/lower/numbers.hpp"
#include "kernel/resample/first_pass.hpp"

namespace pixmill::kernel {

ResultMaker::ResultMaker(Thread& thread, const BlockShape& shape, const PlaneGroup& group, BlockAxis& axis, Value item)
    : thread_(thread), resampling_(*thread.plan.resampling), shape_(shape), group_(group), axis_(axis) {
    if (items(group) % shape.threads() != 0) {
        has_work_ = less(item, items(group));
        item = min(item, items(group) - 1);
    }
    part_ = quotient(item, group.entries);
    index_ = item - part_ * group.entries;
    entry_ = axis.entry(index_);
    if (resampling_.method != Method::fixed) return;
    for (const int index : group.planes) {
        const ResampledPlane& plane = resampling_.planes[index];
        const int shift = resampling_.shift(plane, 1);
        const uint32_t bias = line_bias(resampling_, plane) << resampling_.table(plane, kAcross).bits;
        roundings_.push_back({thread.variable((1U << shift) / 2 - bias), thread.variable(shift)});
    }
}

Place ResultMaker::column_at(Value column) const {
    return {Space::shared, multiply_add(part_, words() * group_.columns * kWordBytes, column << 2), group_.offset};
}

// Method::fixed has two sums for each word: of the whole word, and of its upper half. The lower half's follows.
Values ResultMaker::empty_sums() const {
    if (resampling_.method != Method::fixed) return Values(size_t{1} * group_.sums() * words(), 0);
    Values sums;
    for (const Rounding& rounding : roundings_) {
        for (int word = 0; word < words(); ++word) sums.insert(sums.end(), {rounding.start * 0x10001, rounding.start});
    }
    return sums;
}

Values ResultMaker::add_tap(Values sums, const Place& column, Value weight) const {
    for (int at = 0; at < group_.sums() * words(); ++at) {
        const int line = at / words() * (group_.lines / shape_.lines_per_word) + at % words();
        const Value word = thread_.code.load(column.plus(line * group_.columns * kWordBytes), kWordBytes)[0];
        switch (resampling_.method) {
        case Method::move: sums[at] = word; break;
        case Method::real: sums[at] = add_product(sums[at], word, weight); break;
        case Method::fixed:
            sums[size_t{2} * at] = multiply_add(word, weight, sums[size_t{2} * at]);
            sums[size_t{2} * at + 1] = multiply_add(word >> 16, weight, sums[size_t{2} * at + 1]);
        }
    }
    return sums;
}

Values ResultMaker::from_whole_lines(Value start) {
    const bool moves = resampling_.method == Method::move;
    const Values weights = moves ? Values(1) : axis_.weights(entry_, 0, axis_.unrolled_taps);
    const auto results = [&](Value /*round*/, const Values& /*carried*/) {
        Values sums = empty_sums();
        if (resampling_.method == Method::real) sums.assign(sums.size(), {});
        for (int tap = 0; tap < axis_.unrolled_taps; ++tap)
            sums = add_tap(sums, column_at(entry_.first - start).plus(tap * kWordBytes), weights[tap]);
        return finish(sums);
    };
    if (!has_work_.present()) return results({}, {});
    const size_t count = group_.planes.size() * group_.lines_per_thread / shape_.results_per_word;
    return thread_.code.loop(select(has_work_, 1, 0), Values(count, 0), results);
}

Values ResultMaker::add_chunk(const Values& sums, Value start) {
    const auto taps_before = [&](Value sample) {
        return min(max(sample - entry_.first + (axis_.pitch - 1), 0) >> (axis_.pitch - 1), entry_.count);
    };
    const Value first = taps_before(start);
    const Value count = select(has_work_, taps_before(start + group_.columns) - first, 0);
    const auto add_taps = [&](const Values& before, Value from, Value rounds, int per_round) {
        return thread_.code.loop(rounds, before, [&](Value round, Values now) {
            const Value tap = multiply_add(round, per_round, from);
            const Values weights =
                resampling_.method == Method::move ? Values(1) : axis_.weights(entry_, tap, per_round);
            const Place column = column_at(multiply_add(tap, axis_.pitch, entry_.first - start));
            for (int at = 0; at < per_round; ++at)
                now = add_tap(now, column.plus(at * axis_.pitch * kWordBytes), weights[at]);
            return now;
        });
    };
    // A box's taps are usually few, and each weight takes many instructions anyway.
    if (axis_.unrolled_taps != 0 || thread_.plan.boxes) return add_taps(sums, first, count, 1);
    const Value rounds = quotient(count, axis_.taps_per_round);
    const Value done = rounds * axis_.taps_per_round;
    return add_taps(add_taps(sums, first, rounds, axis_.taps_per_round), first + done, count - done, 1);
}

Values ResultMaker::finish_fixed(const Values& sums) const {
    Values results;
    Bits word;
    for (size_t at = 0; at < sums.size(); ++at) {
        const size_t plane = at / group_.lines_per_thread;
        const int depth = resampling_.format->components[resampling_.planes[group_.planes[plane]].component].depth;
        const Value sum = at % 2 == 0 ? multiply_add(sums[at + 1], -0x10000, sums[at]) : sums[at];
        const Value code = shift_signed(sum, roundings_[plane].shift) + (1 << (depth - 1));
        const Bits bits = bits_of(max(min(code, (1 << depth) - 1), 0).narrowed(depth), 0, depth);
        word.insert(word.end(), bits.begin(), bits.end());
        word.resize(round_up(word.size(), size_t{32} / shape_.results_per_word));
        if (word.size() == 32) results.push_back(gather(std::exchange(word, {})));
    }
    return results;
}

Values ResultMaker::finish(const Values& sums) const {
    if (resampling_.method == Method::fixed) return finish_fixed(sums);
    Values results(sums.begin(), sums.begin() + std::ssize(group_.planes) * words());
    for (size_t at = 0; group_.weighted && at < results.size(); ++at) {
        if (!resampling_.planes[group_.planes[at / words()]].weighted) continue;
        const Value divisor = sums[results.size() + at % words()];
        const Value is_tiny = apply(Op::magnitude_below, {divisor, kLeastDivisor});
        results[at] = float_multiply(results[at], reciprocal(select(is_tiny, kLeastDivisor, divisor)));
    }
    return results;
}

void ResultMaker::store(const Values& results) {
    const int count = group_.lines_per_thread / shape_.results_per_word;
    for (size_t plane = 0; plane < group_.planes.size(); ++plane) {
        const ResultRows& rows = shape_.results[group_.planes[plane]];
        const std::span own = std::span(results).subspan(plane * count, count);
        if (!shape_.lines_are_rows) {
            const Value address = multiply_add(index_, rows.pitch, part_ * (count * kWordBytes));
            thread_.code.store_all({Space::shared, address, rows.offset}, own, has_work_);
            continue;
        }
        const Place first{Space::shared, multiply_add(part_, count * rows.pitch, index_ << 2), rows.offset};
        for (int word = 0; word < count; ++word)
            thread_.code.store(first.plus(word * rows.pitch), kWordBytes, own.subspan(word), has_work_);
    }
}

}  // namespace pixmill::kernel
