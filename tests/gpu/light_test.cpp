// The kernels of plans that convert light or alpha, run by the interpreter, against the reference.
#include <gtest/gtest.h>

#include "gpu/gpu_cases.hpp"
#include "gpu/interpreted.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

TEST(LightKernels, SeededCasesEqualTheReference) {
    for (int index = 0; index < quick_or_long(120, 10000) && !HasFailure(); ++index)
        expect_reference_bytes(make_gpu_light_case(index), index % 3 == 2 ? Passes::all : Passes::none);
}

TEST(LightKernels, MainJobsEqualTheReference) {
    for (const Case& c : light_job_cases(272, 24)) expect_reference_bytes(c);
}

TEST(LightKernels, EachFrameOfABatchGetsItsOwnBytes) {
    for (int index = 0; index < quick_or_long(6, 200); ++index) {
        Case c = make_light_case(index);
        c.in_place = false;
        expect_reference_bytes_in_batch(c);
    }
}

TEST(LightKernels, OneKernelServesNearbyPeaks) {
    const auto ptx_for = [](float peak) {
        const Image source{.format = "p010le", .width = 64, .height = 64, .transfer = TransferCurve::pq, .peak = peak};
        return Converter(source, {.format = "nv12", .transfer = TransferCurve::bt709}).ptx();
    };
    EXPECT_EQ(ptx_for(1000), ptx_for(1100));
}

}  // namespace
}  // namespace pixmill::test
