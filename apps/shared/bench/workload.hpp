#pragma once

#include "bench/batch_layout.hpp"
#include "bench/cases.hpp"
#include "bench/rotating_buffer.hpp"

namespace pixmill::bench {

Converter make_converter(const Case& job);

// The larger of the pieces that the case's sources and its destinations need.
size_t largest_piece(const Case& job);

// Read and written by one call. Of a source of boxes, the boxes' bytes count.
size_t bytes_moved(const Case& job);

// The length of a copy that reads and writes as much as the case.
size_t copy_bytes(const Case& job);

// A case, ready to be timed and checked.
class Workload {
public:
    Workload(Platform& platform, const Case& job, RotatingBuffer& sources, RotatingBuffer& destinations);

    [[nodiscard]] const Case& job() const { return job_; }
    [[nodiscard]] const Converter& converter() const { return converter_; }
    [[nodiscard]] double create_ms() const { return create_ms_; }
    [[nodiscard]] size_t bytes_moved() const { return bench::bytes_moved(job_); }

    // The two steps to time, each on the buffers' next pieces.
    void convert_next();
    void copy_next();

    // Leaves the buffers' positions alone, so that several workloads can do this at once.
    void convert_at_start();

    // Converts once more, and compares bands of rows with the reference's. Describes the first difference, if any.
    std::string find_mismatch();

private:
    void convert(const std::byte* from, const std::byte* to);
    std::string find_mismatch(const Converter& reference, size_t frame, int first_row, int end_row);

    Platform& platform_;
    Case job_;
    RotatingBuffer& sources_;
    RotatingBuffer& destinations_;
    BatchLayout source_;
    BatchLayout destination_;
    size_t copy_bytes_;
    std::vector<SourceBox> boxes_;
    std::vector<Frame> source_frames_;
    std::vector<Frame> destination_frames_;
    double create_ms_ = 0;
    Converter converter_;
};

}  // namespace pixmill::bench
