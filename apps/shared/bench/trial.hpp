#pragma once

#include "bench/cases.hpp"
#include "bench/ring.hpp"
#include "bench/shape.hpp"

namespace pixmill::bench {

Converter make_converter(const Case& job);

// The most that a trial of the case asks of a ring at once.
size_t largest_piece(const Case& job);

// A case, ready to be timed and checked.
class Trial {
public:
    Trial(Rig& rig, const Case& job, Ring& sources, Ring& destinations);

    [[nodiscard]] const Case& job() const { return job_; }
    [[nodiscard]] const Converter& converter() const { return converter_; }
    [[nodiscard]] double create_ms() const { return create_ms_; }
    [[nodiscard]] size_t bytes_moved() const { return source_.sample_bytes() + destination_.sample_bytes(); }

    // The two steps to time, each on the rings' next pieces. The copy reads and writes as much as the conversion.
    void convert_next();
    void copy_next();

    // Leaves the rings' positions alone, so that several trials can do this at once.
    void convert_at_start();

    // Converts once more, and compares bands of rows with the reference's. Describes the first difference, if any.
    std::string find_mismatch();

private:
    void convert(const std::byte* from, const std::byte* to);
    std::string find_mismatch(const Converter& reference, size_t frame, int first_row, int end_row);

    Rig& rig_;
    Case job_;
    Ring& sources_;
    Ring& destinations_;
    Shape source_;
    Shape destination_;
    std::vector<Frame> source_frames_;
    std::vector<Frame> destination_frames_;
    double create_ms_ = 0;
    Converter converter_;
};

}  // namespace pixmill::bench
