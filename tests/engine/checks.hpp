// What is checked both through the stand-in driver and on a real GPU. Each check describes its first finding, if any.
#pragma once

#include <functional>

#include "support/box_cases.hpp"

namespace pixmill::test {

constexpr std::array kStorages{Storage::pageable, Storage::pinned, Storage::cuda};

// A test frame itself or a copy of it, padding included, in another storage.
class StoredFrame {
public:
    StoredFrame(const TestFrame& original, Storage storage);

    [[nodiscard]] Frame frame() const;

    // Back into the test frame, which is returned.
    [[nodiscard]] const TestFrame& fetch() const;

private:
    void copy(bool out) const;

    const TestFrame& original_;
    Storage storage_;
    std::vector<Buffer> planes_;
};

// A case's frames in two storages, and the bytes that they should end with.
class StoredCase {
public:
    StoredCase(const Case& c, Storage from, Storage to);

    [[nodiscard]] Frame source() const { return (frames_.in_place ? destination_ : source_).frame(); }
    [[nodiscard]] Frame destination() const { return destination_.frame(); }
    [[nodiscard]] std::string difference() const { return destination_.fetch().difference_from(expected_.destination); }

private:
    CaseFrames expected_;
    CaseFrames frames_;
    StoredFrame source_;
    StoredFrame destination_;
};

// Makes even small frames go in many slices and on several threads, for its lifetime.
class FineSlices {
public:
    FineSlices();
    ~FineSlices();
    FineSlices(const FineSlices&) = delete;
    FineSlices& operator=(const FineSlices&) = delete;

private:
    int64_t usual_;
};

// Just large enough for auto to consider a GPU.
inline Case large_case() { return plain_case({"rgba", 256, 32}, {"argb", 256, 32}); }

constexpr double kVerySlowMs = 1e6;

// Tells auto how long the CPU takes for frames in a storage, so that no test depends on a clock.
void report_cpu_time(const Converter& converter, double ms, Storage storage = Storage::pageable);

// Between the two actions, which begin and end the capture of a graph, pixmill does all that it can do on CUDA without
// being given a stream. `end` says whether the capture is intact.
std::string check_during_capture(const std::function<void()>& begin, const std::function<bool()>& end);

// Frames that no kernel could follow are refused wherever they stand in a batch, and nothing is written.
std::string check_bad_device_frames();

// Converts a case through CUDA between one of the nine pairs of storages.
std::string check_mix(const Case& c, int mix);

// Converts boxes between CUDA frames in one of three ways: waiting, or enqueued with the boxes in either memory.
std::string check_boxes(const BoxCase& c, int way);

// Through CUDA, to and from host rows that lie more than 2 GiB apart.
std::string check_long_strides(bool pinned);

struct NumberedRun {
    int threads;
    int frames;  // For each thread.
    bool share_queue;
    Storage storage = Storage::pageable;
    std::function<int64_t()> usage;  // Must be the same after the first tenth of the frames as at the end.
};

// Passes numbered frames through queues, overwriting each source as soon as it is released.
std::string check_numbered_frames(Backend backend, const NumberedRun& run);

}  // namespace pixmill::test
