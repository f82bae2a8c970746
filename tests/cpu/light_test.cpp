// Every target writes the reference's bytes where light or alpha is converted.
#include "cpu/equality.hpp"
#include "support/light_cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

TEST(CpuLight, SmallFrames) {
    check_cases(quick_or_long(kCoveringCases, 30000), [](int index) { return make_light_case(index, {70, 20, 71}); });
}

TEST(CpuLight, FramesOfSeveralStrips) {
    check_cases(quick_or_long(24, 2000), [](int index) { return make_light_case(index, {400, 120, 72}); });
    const std::vector jobs = light_job_cases(600, 72);
    check_cases(static_cast<int>(jobs.size()), [&](int index) { return jobs[index]; });
}

TEST(CpuLight, RowsBesideGuardPages) {
    check_cases(quick_or_long(60, 3000), [](int index) {
        return beside_guards(make_light_case(index, {200, 5, 73}), index % 3 == 0 ? Guard::row_start : Guard::row_end);
    });
}

TEST(CpuLight, Boxes) {
    for (int index = 0; index < quick_or_long(60, 6000); ++index) {
        const BoxCase c = with_light(make_box_case(index));
        const auto expected = run(c, {Backend::reference});
        for (const Device& target : cpu::targets()) {
            ASSERT_EQ(run(c, {Backend::cpu, target.name}).difference_from(expected), "")
                << describe(c) << " on " << target.name;
        }
    }
}

}  // namespace
}  // namespace pixmill::test
