// An application that captures a CUDA graph while pixmill works, on the stand-in driver.
#include "engine/stand_in_test.hpp"

namespace pixmill::test {
namespace {

using Captures = StandInTest;

TEST_F(Captures, NoThreadOrCallOfPixmillsDisturbsOne) {
    for (const bool blocking : {false, true}) {
        EXPECT_EQ(check_during_capture([&] { stand_in::begin_capture(blocking); }, stand_in::end_capture), "");
    }
}

TEST_F(Captures, TheThreadsOwnCaptureModeIsLeftAsFound) {
    EXPECT_EQ(check_mix(usual_case(), 0), "");
    auto mode = cuda::CaptureMode::global;
    cuda::driver().exchange_capture_mode(&mode);
    EXPECT_EQ(mode, cuda::CaptureMode::global);
}

TEST_F(Captures, EnqueueingOnTheDefaultStreamIsRefusedWhereItWouldSpoilOne) {
    const StoredCase stored(usual_case(), Storage::cuda, Storage::cuda);
    const Converter converter = converter_for(usual_case(), {});
    const auto enqueue = [&] { converter.enqueue(stored.source(), stored.destination(), nullptr); };
    stand_in::begin_capture(true);
    EXPECT_TRUE(fails(Status::invalid_argument, "being captured", enqueue));
    EXPECT_TRUE(stand_in::end_capture());
    stand_in::begin_capture(false);
    enqueue();
    EXPECT_TRUE(stand_in::end_capture());
    EXPECT_EQ(stored.difference(), "");
}

}  // namespace
}  // namespace pixmill::test
