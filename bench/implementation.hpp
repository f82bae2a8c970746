// One library's way of doing a case, and what the benchmark asks of each library.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/cases.hpp"

namespace pixmill::bench {

class CudaPlatform;

// Some libraries read or write a vector past a frame's end, so every frame is followed by so many spare bytes.
constexpr size_t kOverrunBytes = 4096;

// Throws if the library reports a failure.
using Convert = std::function<void(const Frame& source, const Frame& destination)>;

struct Implementation {
    std::string program;
    std::string version;
    std::string settings;
    Case job;  // What it really does: the case itself, or the nearest job that the library has.
    Convert convert;
    bool same_filter = false;  // It resamples chroma as `job` says, so it is also checked on noise.
    double tolerance = 0.02;   // How far a sample may be off, as a share of the range, beyond one code.
};

using Implementations = std::vector<Implementation>;

// The widest instructions that a library may use.
enum class InstructionSet { portable, sse4, avx2, all };

struct Library {
    std::string name;
    // Limits the library to the instruction set, and returns its implementations of a case, if it has any. May be null.
    Implementations (*implementations)(const Case& job, InstructionSet limit) = nullptr;
    // The pairs that it has a function for, with the tags and the chroma filter of that function. May be null.
    std::vector<Case> (*pairs)() = nullptr;
    // The same as `implementations` for a case that resizes or turns, with the same filter. May be null.
    Implementations (*resizers)(const Case& job, InstructionSet limit) = nullptr;
    // The same for a case that converts light or has a LUT. May be null.
    Implementations (*light_converters)(const Case& job, InstructionSet limit) = nullptr;
};

Library libyuv_library();
Library opencv_library();
Library swscale_library();
Library zimg_library();
Library libavcodec_library();
Library libavfilter_library();
Library opencolorio_library();
Implementations npp_implementations(const Case& job, const CudaPlatform& platform);

// A frame's plane and stride as C libraries take them.
template <class Sample = uint8_t>
Sample* plane(const Frame& frame, int index) {
    return static_cast<Sample*>(frame.planes[index]);
}

inline int stride(const Frame& frame, int index) { return static_cast<int>(frame.strides[index]); }

}  // namespace pixmill::bench
