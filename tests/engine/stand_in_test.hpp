// The fixture of the tests whose CUDA driver is the stand-in.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <mutex>
#include <thread>

#include "common/exit.hpp"
#include "drivers/cuda/driver.hpp"
#include "engine/background.hpp"
#include "engine/checks.hpp"
#include "engine/stand_in/control.hpp"

namespace pixmill::test {

using stand_in::Work;

// Every test must leave nothing allocated, nothing running and nothing misused.
class StandInTest : public testing::Test {
protected:
    StandInTest() {
        setenv("PIXMILL_CUDA_DRIVER", PIXMILL_STAND_IN, 1);
        testing::FLAGS_gtest_death_test_style = "threadsafe";  // A child is then a fresh process.
    }

    void TearDown() override {
        engine::background::wait();
        const stand_in::Counts counts = stand_in::counts();
        EXPECT_EQ(counts.misuse, "");
        EXPECT_EQ(counts.live, 0);
        EXPECT_EQ(counts.pending, 0);
        stand_in::reset_faults();
    }

private:
    FineSlices fine_slices_;
};

// Runs the checks in a process in which no driver has been started. It then ends as a program does.
inline void in_fresh_process(void (*checks)()) {
    EXPECT_EXIT(
        {
            checks();
            const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
            for (int part = 0; part < result.total_part_count(); ++part) std::cerr << result.GetTestPartResult(part);
            std::exit(result.Failed() ? 1 : 0);
        },
        testing::ExitedWithCode(0), "");
}

inline void spin_until(const std::function<bool()>& condition) {
    while (!condition()) std::this_thread::sleep_for(std::chrono::microseconds(200));
}

// What the action throws, or an error whose status is ok.
inline Error failure_of(const std::function<void()>& action) {
    try {
        action();
        return {Status::ok, "no failure"};
    } catch (const Error& error) {
        return error;
    }
}

inline testing::AssertionResult says(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos ? testing::AssertionSuccess() : testing::AssertionFailure() << text;
}

inline testing::AssertionResult fails(Status status, std::string_view part, const std::function<void()>& action) {
    const Error error = failure_of(action);
    if (error.status() == status) return says(error.what(), part);
    return testing::AssertionFailure() << "status " << static_cast<int>(error.status()) << ": " << error.what();
}

// Collects a converter's warnings. Read them only while nothing runs.
struct Warnings {
    Options in(Options options) {
        options.log_context = this;
        options.log = [](void* context, const char* message) {
            auto& self = *static_cast<Warnings*>(context);
            const std::lock_guard lock(self.mutex);
            self.lines.emplace_back(message);
        };
        return options;
    }

    std::mutex mutex;
    std::vector<std::string> lines;
};

// Chroma is filtered down the rows, so each slice needs rows of its neighbours.
inline Case usual_case(const Options& options = {}) { return plain_case({"nv12", 32, 16}, {"bgra", 32, 16}, options); }

inline Converter converter_for(const Case& c, const Options& options) { return {c.source, c.destination, options}; }

}  // namespace pixmill::test
