// A converter's way of doing a case. Each peer's file offers its entries, or none where it has nothing near the case.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/cases.hpp"

namespace pixmill::bench {

class CudaRig;

// Throws if the converter reports a failure.
using Convert = std::function<void(const Frame& source, const Frame& destination)>;

struct Entry {
    std::string program;
    std::string version;
    std::string settings;
    Case job;  // What it really does: the case itself, or the nearest job that the program has.
    Convert convert;
};

using Entries = std::vector<Entry>;

Entries swscale_entries(const Case& job);
Entries zimg_entries(const Case& job);
Entries libyuv_entries(const Case& job);
Entries libavcodec_entries(const Case& job);
Entries npp_entries(const Case& job, const CudaRig& rig);

inline bool is_pair(const Case& job, std::string_view from, std::string_view to) {
    return job.source.format == from && job.destination.format == to;
}

// A frame's plane and stride as C libraries take them.
template <class Sample = uint8_t>
Sample* plane(const Frame& frame, int index) {
    return static_cast<Sample*>(frame.planes[index]);
}

inline int stride(const Frame& frame, int index) { return static_cast<int>(frame.strides[index]); }

}  // namespace pixmill::bench
