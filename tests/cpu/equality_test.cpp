// Every target writes the reference's bytes, by every way of storing them and on any number of threads.
#include <gtest/gtest.h>

#include <limits>

#include "api/views.hpp"
#include "cpu/converter.hpp"
#include "plan/planner.hpp"
#include "support/cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

struct Way {
    const char* name;
    int threads;
    cpu::Thresholds thresholds;
};

constexpr auto kWays = std::to_array<Way>({
    {"through the cache", 1, {kNever, kNever, kNever}},
    {"streamed", 1, {0, kNever, kNever}},
    {"streamed on 3 threads", 3, {0, 0, 1}},
    {"through the cache on 8 threads", 8, {kNever, 0, 1}},
});

Plan plan_of(const Case& c) {
    return c.fill ? make_fill_plan(c.destination, *c.fill, c.options) : make_plan(c.source, c.destination, c.options);
}

testing::AssertionResult equals_reference(const Case& c) {
    const CaseFrames expected = run(c, {.backend = Backend::reference});
    const Plan plan = plan_of(c);
    for (const Device& target : cpu::targets()) {
        for (const Way& way : kWays) {
            const cpu::Converter converter(plan, way.threads, target.name, way.thresholds);
            const CaseFrames frames(c);
            const Frame source = frames.input().frame();
            const Frame destination = frames.destination.frame();
            const Job job = api::make_job(plan, &source, &destination);
            converter.run(job.source, job.destination, {c.first_row, c.first_row + c.rows});
            const std::string difference = frames.destination.difference_from(expected.destination);
            if (difference.empty()) continue;
            return testing::AssertionFailure() << describe(c) << "\n"
                                               << converter.describe() << ", " << way.name << "\n"
                                               << difference;
        }
    }
    return testing::AssertionSuccess();
}

TEST(CpuEquality, SmallFrames) {
    for (int index = 0; index < quick_or_long(2 * kCoveringCases, 30000); ++index) {
        ASSERT_TRUE(equals_reference(make_case(index, {.seed = 11})));
    }
}

TEST(CpuEquality, FramesOfManyTiles) {
    for (int index = 0; index < quick_or_long(kCoveringCases, 10000); ++index) {
        ASSERT_TRUE(equals_reference(make_case(index, {.max_width = 3000, .max_height = 9, .seed = 12})));
    }
}

TEST(CpuEquality, RowsBesideGuardPages) {
    for (int index = 0; index < quick_or_long(kCoveringCases, 5000); ++index) {
        Case c = make_case(index, {.max_width = index % 4 == 0 ? 1500 : 200, .max_height = 5, .seed = 13});
        c.source_placement = c.destination_placement = {.guard = index % 3 == 0 ? Guard::row_start : Guard::row_end};
        ASSERT_TRUE(equals_reference(c));
    }
}

}  // namespace
}  // namespace pixmill::test
