#include "gpu/cuda/converter.hpp"

#include <cstdlib>
#include <memory>

#include "gpu/cuda/ownership.hpp"

namespace pixmill::cuda {
namespace {

// A host frame's stand-in on the device. Its rows run the same way, since the driver copies with positive strides.
class DeviceCopy {
public:
    DeviceCopy(const Side& side, const FrameView& host) : side_(side), host_(host) {
        for (int index = 0; index < side.format->plane_count; ++index) {
            const Plane& plane = side.format->planes[index];
            const int64_t stride = round_up(plane.row_bytes(side.width), 256);
            const int rows = plane.rows(side.height);
            DevicePointer memory = 0;
            check(driver().allocate(&memory, stride * rows), "allocating a frame");
            memory_[index].reset(address_of(memory));
            view_[index] = {address_of(memory), stride};
            if (host[index].stride < 0) view_[index] = {view_[index].row(rows - 1), -stride};
        }
    }

    [[nodiscard]] const FrameView& view() const { return view_; }

    void copy(int plane, RowRange rows, bool upload) const {
        const int64_t stride = std::abs(host_[plane].stride);
        const int at_once = stride > INT32_MAX ? 1 : rows.end - rows.first;
        for (int first = rows.first; first < rows.end; first += at_once) {
            const int lowest = host_[plane].stride < 0 ? first + at_once - 1 : first;
            const size_t row_bytes = side_.format->planes[plane].row_bytes(side_.width);
            const Copy2D::End host{.memory = MemoryType::host,
                                   .host = host_[plane].row(lowest),
                                   .pitch = at_once == 1 ? row_bytes : static_cast<size_t>(stride)};
            const Copy2D::End device{.memory = MemoryType::device,
                                     .device = device_pointer(view_[plane].row(lowest)),
                                     .pitch = static_cast<size_t>(std::abs(view_[plane].stride))};
            const Copy2D request{upload ? host : device, upload ? device : host, row_bytes,
                                 static_cast<size_t>(at_once)};
            check(driver().copy_2d_async(&request, nullptr), "copying a frame");
        }
    }

private:
    struct Free {
        void operator()(std::byte* memory) const { driver().free(device_pointer(memory)); }
    };

    const Side& side_;
    FrameView host_;
    FrameView view_{};
    std::array<std::unique_ptr<std::byte, Free>, kMaxPlanes> memory_;
};

}  // namespace

void Converter::run(const Job& job) const {
    const bool on_host = job.source_memory == Memory::host && job.destination_memory == Memory::host;
    const ContextScope scope(on_host ? primary_context(device_) : context_for(job, nullptr));
    Job on_device = job;
    std::optional<DeviceCopy> source;
    std::optional<DeviceCopy> destination;
    if (job.source_memory == Memory::host && !plan_.is_fill()) {
        on_device.source = source.emplace(plan_.source, job.source).view();
        for (int plane = 0; plane < plan_.source.format->plane_count; ++plane) {
            source->copy(plane, source_rows(plan_, plane, job.rows), true);
        }
    }
    if (job.destination_memory == Memory::host)
        on_device.destination = destination.emplace(plan_.destination, job.destination).view();
    launcher_.launch(on_device, nullptr);
    for (int plane = 0; destination && plane < plan_.destination.format->plane_count; ++plane) {
        destination->copy(plane, plane_rows(plan_.destination.format->planes[plane], job.rows), false);
    }
    check(driver().stream_synchronize(nullptr), "converting a frame");
}

void Converter::enqueue(const Job& job, Stream stream) const {
    const ContextScope scope(context_for(job, stream));
    launcher_.launch(job, stream);
}

void Converter::enqueue(const JobList& jobs, Stream stream) const {
    if (jobs.size() == 0) return;
    const Job first = jobs.at(0);
    if (jobs.size() == 1) return enqueue(first, stream);
    const ContextScope scope(context_for(first, stream));
    launcher_.launch(jobs, stream);
}

void Converter::prepare(Context context) const {
    if (context == nullptr) check(driver().context_current(&context), "asking for the current context");
    const ContextScope scope(context != nullptr ? context : primary_context(device_));
    launcher_.prepare();
}

}  // namespace pixmill::cuda
