// The current context's legacy default stream. Any use of it while the application captures a graph on a blocking
// stream would spoil that capture.
#pragma once

#include "drivers/cuda/driver.hpp"

namespace pixmill::cuda {

// The legacy default stream or, during such a capture, a new blocking stream, whose work follows that stream's too.
class DefaultStream {
public:
    DefaultStream();
    ~DefaultStream();
    DefaultStream(const DefaultStream&) = delete;
    DefaultStream& operator=(const DefaultStream&) = delete;

    [[nodiscard]] Stream get() const { return stream_; }

private:
    Stream stream_ = nullptr;
};

// Refuses the legacy default stream during such a capture. For a stream that the caller chose.
void refuse_if_capture_forbids(Stream stream);

}  // namespace pixmill::cuda
