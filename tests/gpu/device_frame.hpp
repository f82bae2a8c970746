// What tests on a GPU need, written as a caller of pixmill would write it.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>

#include "drivers/cuda/driver.hpp"
#include "support/test_frame.hpp"

namespace pixmill::test {

// Skips without a GPU, or fails if PIXMILL_REQUIRE_GPU is set.
class GpuTest : public testing::Test {
protected:
    void SetUp() override {
        try {
            devices(Backend::cuda);
        } catch (const Error& error) {
            if (std::getenv("PIXMILL_REQUIRE_GPU") != nullptr) FAIL() << error.what();
            GTEST_SKIP() << error.what();
        }
    }
};

inline void must(cuda::Result result) { cuda::check(result, "running a test"); }

// A stream of the current context that does not wait for the default one.
class TestStream {
public:
    TestStream() { must(cuda::driver().stream_create(&stream_, cuda::kStreamNonBlocking)); }
    ~TestStream() { cuda::driver().stream_destroy(stream_); }
    TestStream(const TestStream&) = delete;
    TestStream& operator=(const TestStream&) = delete;

    [[nodiscard]] cuda::Stream get() const { return stream_; }
    void wait() const { must(cuda::driver().stream_synchronize(stream_)); }

private:
    cuda::Stream stream_ = nullptr;
};

// A copy of a test frame, padding included, in the current context.
class DeviceFrame {
public:
    explicit DeviceFrame(const TestFrame& host) : host_(host) {
        for (int plane = 0; plane < host.format().plane_count; ++plane) {
            cuda::DevicePointer memory = 0;
            must(cuda::driver().allocate(&memory, host.buffer(plane).size()));
            planes_[plane] = cuda::address_of(memory);
        }
        copy(true);
    }
    ~DeviceFrame() {
        for (void* plane : planes_) {
            if (plane != nullptr) cuda::driver().free(cuda::device_pointer(plane));
        }
    }
    DeviceFrame(const DeviceFrame&) = delete;
    DeviceFrame& operator=(const DeviceFrame&) = delete;

    [[nodiscard]] Frame frame() const { return host_.frame_at(planes_, Memory::cuda); }

    // Back into the test frame, which is returned.
    const TestFrame& download() const {  // NOLINT(modernize-use-nodiscard)
        copy(false);
        return host_;
    }

private:
    void copy(bool upload) const {
        for (int plane = 0; plane < host_.format().plane_count; ++plane) {
            const auto host = cuda::device_pointer(host_.buffer(plane).data());
            const auto device = cuda::device_pointer(planes_[plane]);
            must(cuda::driver().copy_async(upload ? device : host, upload ? host : device, host_.buffer(plane).size(),
                                           nullptr));
        }
        must(cuda::driver().stream_synchronize(nullptr));
    }

    const TestFrame& host_;
    std::array<void*, kMaxPlanes> planes_{};
};

}  // namespace pixmill::test
