// Faults that the stand-in driver injects. The fixture checks that none leaks or leaves work running.
#include <deque>

#include "engine/stand_in_test.hpp"

namespace pixmill::test {
namespace {

using Faults = StandInTest;

TEST_F(Faults, EachFailedCallIsReportedAndTheNextFrameIsRight) {
    const Case c = plain_case({"rgba", 8, 8}, {"bgra", 8, 8});
    for (const int mix : {0, 4, 2, 6}) {
        for (int skipped = 0;; ++skipped) {
            const StoredCase stored(c, kStorages.at(mix / 3), kStorages.at(mix % 3));
            const Converter convert = converter_for(c, {.backend = Backend::cuda, .threads = 2, .timings = mix == 4});
            const int faults = stand_in::counts().faults;
            stand_in::fail_call(skipped, stand_in::kUnknownError);
            const Error error = failure_of([&] { convert(stored.source(), stored.destination()); });
            ASSERT_EQ(stand_in::counts().pending, 0);
            ASSERT_EQ(stand_in::counts().misuse, "");
            stand_in::reset_faults();
            if (stand_in::counts().faults == faults) break;
            ASSERT_EQ(error.status(), Status::device) << "call " << skipped << " of mix " << mix;
            convert(stored.source(), stored.destination());
            ASSERT_EQ(stored.difference(), "");
        }
    }
}

TEST_F(Faults, OutOfMemoryHasItsOwnStatus) {
    const StoredCase stored(usual_case(), Storage::pageable, Storage::pageable);
    const Converter convert = converter_for(usual_case(), {.backend = Backend::cuda});
    const auto run_once = [&] { convert(stored.source(), stored.destination()); };
    stand_in::fail_call(1, cuda::kOutOfMemory, "cuMemAlloc_v2");
    EXPECT_TRUE(fails(Status::out_of_memory, "bytes on the device", run_once));
    stand_in::fail_call(1, cuda::kOutOfMemory, "cuMemHostAlloc");
    EXPECT_TRUE(fails(Status::out_of_memory, "bytes of pinned memory", run_once));
    stand_in::fail_call(2, cuda::kOutOfMemory);
    EXPECT_TRUE(fails(Status::out_of_memory, "CUDA_ERROR_OUT_OF_MEMORY", [] {
        return FramePool({"gray", 8, 8}, {.storage = Storage::pinned});
    }));
    EXPECT_EQ(stand_in::counts().live, 0);
}

TEST_F(Faults, AFailedLaunchEndsAQueueAndEveryJobSaysWhatBecameOfIt) {
    const Case c = plain_case({"rgba", 4, 4}, {"bgra", 4, 4});  // One launch each.
    std::deque<StoredCase> stored_cases;
    std::vector<QueuedJob> jobs;
    Warnings warnings;
    Queue queue(converter_for(c, warnings.in({.backend = Backend::cuda})), {.depth = 5});
    stand_in::hold(Work::kernel);
    stand_in::fail_call(3, stand_in::kLaunchOutOfResources, "cuLaunchKernelEx");
    while (jobs.size() < 5) {
        const StoredCase& stored = stored_cases.emplace_back(c, Storage::pageable, Storage::pageable);
        jobs.push_back(queue.submit(stored.source(), stored.destination()));
    }
    stand_in::resume(Work::kernel);
    for (int index = 0; index < 3; ++index) {
        jobs[index].wait();
        EXPECT_EQ(stored_cases[index].difference(), "");
    }
    EXPECT_TRUE(fails(Status::device, "job 4 failed: the CUDA driver failed while launching", [&] { jobs[3].wait(); }));
    EXPECT_TRUE(fails(Status::device, "the queue stopped when job 4 failed", [&] { jobs[4].wait(); }));
    EXPECT_TRUE(fails(Status::device, "job 4", [&] { jobs[4].wait_source_released(); }));
    EXPECT_TRUE(
        fails(Status::device, "job 4", [&] { queue.submit(stored_cases[0].source(), stored_cases[0].destination()); }));
    EXPECT_TRUE(fails(Status::device, "job 4", [&] { queue.finish(); }));
    EXPECT_EQ(warnings.lines.size(), 1U);
}

TEST_F(Faults, ALostDeviceFailsItsJobsAndHangsNone) {
    for (const Storage storage : {Storage::pageable, Storage::pinned}) {
        std::deque<StoredCase> stored_cases;
        while (stored_cases.size() < 6) stored_cases.emplace_back(usual_case(), storage, storage);
        Queue queue(converter_for(usual_case(), {.backend = Backend::cuda}), {.depth = 6});
        queue.submit(stored_cases[0].source(), stored_cases[0].destination()).wait();
        stand_in::hold(Work::kernel);
        stand_in::lose_device(5);
        std::vector<QueuedJob> jobs;
        jobs.reserve(stored_cases.size());
        for (const StoredCase& stored : stored_cases)
            jobs.push_back(queue.submit(stored.source(), stored.destination()));
        stand_in::resume(Work::kernel);
        for (size_t index = 0; index < jobs.size(); ++index) {
            const Status status = failure_of([&] { jobs[index].wait(); }).status();
            EXPECT_TRUE(status == Status::device || (status == Status::ok && stored_cases[index].difference().empty()));
        }
        EXPECT_TRUE(fails(Status::device, "CUDA_ERROR_LAUNCH_FAILED", [&] { queue.finish(); }));
        EXPECT_EQ(stand_in::counts().misuse, "");
        if (storage == Storage::pageable) stand_in::reset_faults();
    }
}

TEST_F(Faults, ADriverThatIsTooOldIsNamed) {
    in_fresh_process([] {
        stand_in::set_version(11040);
        EXPECT_TRUE(fails(Status::unavailable, "too old: it has CUDA 11.4",
                          [] { converter_for(usual_case(), {.backend = Backend::cuda}); }));
        EXPECT_TRUE(fails(Status::unavailable, "too old", [] { return Buffer(1, Storage::pinned); }));
    });
}

}  // namespace
}  // namespace pixmill::test
