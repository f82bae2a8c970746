#include "backends/cuda/default_stream.hpp"

#include "common/text.hpp"

namespace pixmill::cuda {
namespace {

// Asking leaves the capture intact.
bool capture_forbids_legacy_stream() {
    int status = 0;
    return driver().stream_is_capturing(nullptr, &status) == kCaptureImplicit;
}

}  // namespace

DefaultStream::DefaultStream() {
    if (capture_forbids_legacy_stream()) check(driver().stream_create(&stream_, kStreamBlocking), "creating a stream");
}

DefaultStream::~DefaultStream() {
    if (stream_ != nullptr) driver().stream_destroy(stream_);
}

void refuse_if_capture_forbids(Stream stream) {
    if (reinterpret_cast<uintptr_t>(stream) > kLegacyStream || !capture_forbids_legacy_stream()) return;
    refuse(
        "the default stream cannot be used while a CUDA graph is being captured on another stream; pass that stream");
}

}  // namespace pixmill::cuda
