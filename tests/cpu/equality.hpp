// Holds every target to the reference, by every way of storing the bytes and on any number of threads.
#pragma once

#include <gtest/gtest.h>

#include <atomic>

#include "api/views.hpp"
#include "backends/cpu/converter.hpp"
#include "common/thread_pool.hpp"
#include "plan/planner.hpp"
#include "support/cases.hpp"
#include "support/chains.hpp"

namespace pixmill::test {

constexpr int64_t kNever = int64_t{1} << 60;  // A converter may double it.

struct Way {
    const char* name;
    int threads;
    cpu::Thresholds thresholds;
};

constexpr auto kWays = std::to_array<Way>({
    {"through the cache", 1, {kNever, kNever, kNever}},
    {"through the cache in bands", 1, {kNever, kNever, kNever, 400}},
    {"streamed", 1, {0, kNever, kNever}},
    {"streamed on 3 threads", 3, {0, 0, 1}},
    {"through the cache on 8 threads", 8, {kNever, 0, 1}},
});

inline Plan plan_of(const Case& c) {
    if (!c.between.empty()) return make_chain_plan(c);
    return c.fill ? make_fill_plan(c.destination, *c.fill, c.options) : make_plan(c.source, c.destination, c.options);
}

inline testing::AssertionResult equals_reference(const Case& c) {
    const CaseFrames expected = run(c, {.backend = Backend::reference});
    const Plan plan = plan_of(c);
    for (const Device& target : cpu::targets()) {
        for (const Way& way : kWays) {
            const cpu::Converter converter(plan, way.threads, target.name, way.thresholds);
            const CaseFrames frames(c);
            const Frame source = frames.input().frame();
            const Frame destination = frames.destination.frame();
            const Job job = api::make_job(plan, &source, &destination);
            converter.run(job.source, job.destination, api::checked_rows(plan, c.first_row, c.rows));
            const std::string difference = frames.destination.difference_from(expected.destination);
            if (difference.empty()) continue;
            return testing::AssertionFailure() << describe(c) << "\n"
                                               << converter.describe() << ", " << way.name << "\n"
                                               << difference;
        }
    }
    return testing::AssertionSuccess();
}

// On all cores, up to the first failure.
template <class MakeCase>
void check_cases(int count, MakeCase make) {
    std::atomic<bool> failed{false};
    parallel_for(count, available_cores(), [&](int index) {
        if (failed) return;
        const auto result = equals_reference(make(index));
        EXPECT_TRUE(result);
        if (!result) failed = true;
    });
}

inline Case beside_guards(Case c, Guard guard) {
    c.source_placement = c.destination_placement = {.guard = guard};
    return c;
}

}  // namespace pixmill::test
