#include "backends/cuda/trip.hpp"

#include <cstdlib>

#include "frame/packing.hpp"
#include "transfer/staging.hpp"

namespace pixmill::cuda {
namespace {

using stream::Band;

// The places that one end of a job passes through. Two are the same where there is nothing to copy.
struct End {
    End(const Side& shape, const FrameView& given, Transport how, const Lane::Buffers& buffers)
        : side(shape), transport(how), pinned(given), device(given) {
        if (transport == Transport::none) return;
        const stream::Packing packing(side);
        bytes = packing.bytes();
        device = packing.view(buffers.device.get(), given);
        if (transport == Transport::staged) pinned = packing.view(buffers.pinned.get(), given);
    }

    [[nodiscard]] const FrameView* staging() const { return transport == Transport::staged ? &pinned : nullptr; }

    const Side& side;
    Transport transport;
    FrameView pinned;
    FrameView device;
    int64_t bytes = 0;  // That a whole frame sends over the bus.
};

void copy_plane(const End& end, int plane, RowRange rows, Phase direction, Stream stream) {
    const PlaneView& host = end.pinned[plane];
    const PlaneView& device = end.device[plane];
    const size_t row_bytes = end.side.format->planes[plane].row_bytes(end.side.width);
    const size_t pitch = std::abs(host.stride);
    // The bytes between rows may travel along only where they are our own.
    const bool in_one_run = end.transport == Transport::staged || (host.stride == device.stride && pitch == row_bytes);
    const int at_once = pitch > INT32_MAX ? 1 : rows.end - rows.first;
    for (int row = rows.first; row < rows.end; row += at_once) {
        const int lowest = host.stride < 0 ? row + at_once - 1 : row;
        Copy2D::End from{.memory = MemoryType::host, .host = host.row(lowest), .pitch = pitch};
        Copy2D::End to{.memory = MemoryType::device,
                       .device = device_pointer(device.row(lowest)),
                       .pitch = static_cast<size_t>(std::abs(device.stride))};
        DevicePointer from_address = device_pointer(from.host);
        DevicePointer to_address = to.device;
        if (direction == kDownload) {
            std::swap(from, to);
            std::swap(from_address, to_address);
        }
        const Copy2D rectangle{from, to, row_bytes, static_cast<size_t>(at_once)};
        check(in_one_run || at_once == 1
                  ? driver().copy_async(to_address, from_address, (at_once - 1) * pitch + row_bytes, stream)
                  : driver().copy_2d_async(&rectangle, stream),
              direction == kUpload ? "uploading a frame" : "downloading a frame");
    }
}

class Conveyor final : public stream::Conveyor {
public:
    Conveyor(const Trip& trip, const Job& job, const stream::Call& call)
        : trip_(trip),
          lane_(trip.lane),
          job_(job),
          call_(call),
          source_(trip.plan.source, job.source, trip.needs.source, lane_.source()),
          destination_(trip.plan.destination, job.destination, trip.needs.destination, lane_.destination()),
          slices_(trip.plan, job.rows,
                  {source_.bytes, destination_.bytes, source_.staging() != nullptr || destination_.staging() != nullptr,
                   trip.crowded}) {}

    void run() {
        if (job_.source_memory == Memory::cuda || job_.destination_memory == Memory::cuda) {
            follow(nullptr, stream(source_.transport == Transport::none ? kConvert : kUpload));
        }
        stream::convey({trip_.plan, job_, slices_, source_.staging(), destination_.staging(), trip_.threads}, *this,
                       call_);
        const Phase last = destination_.transport == Transport::none ? kConvert : kDownload;
        check(driver().stream_synchronize(stream(last)), "converting a frame");
        if (call_.times != nullptr) add_times(*call_.times);
    }

    void send(int index) override {
        const ContextScope scope(trip_.context);
        const stream::Slice& slice = slices_[index];
        const bool uploads = source_.transport != Transport::none;
        if (uploads) {
            timed(kUpload, index, [&] { copy(source_, slice.source, kUpload); });
            follow(stream(kUpload), stream(kConvert));
        }
        timed(kConvert, index, [&] {
            trip_.launcher.launch({source_.device, destination_.device, Memory::cuda, Memory::cuda, slice.rows},
                                  stream(kConvert));
        });
        if (call_.progress != nullptr && index == slices_.count() - 1) {
            record(lane_.source_read(), stream(uploads ? kUpload : kConvert));
        }
        if (destination_.transport == Transport::none) return;
        follow(stream(kConvert), stream(kDownload));
        timed(kDownload, index, [&] { copy(destination_, slice.destination, kDownload); });
        if (destination_.transport == Transport::staged) record(lane_.downloaded(index), stream(kDownload));
    }

    void wait_for_slice(int index) override { wait(lane_.downloaded(index)); }
    void wait_for_source() override { wait(lane_.source_read()); }

private:
    // A lone slice has nothing to overlap with, and is quicker on one stream.
    [[nodiscard]] Stream stream(Phase stage) const { return lane_.stream(slices_.count() == 1 ? kConvert : stage); }

    static void record(Event event, Stream on) { check(driver().event_record(event, on), "recording an event"); }

    void wait(Event event) const {
        const ContextScope scope(trip_.context);
        check(driver().event_synchronize(event), "converting a frame");
    }

    void follow(Stream earlier, Stream later) const {
        if (earlier == later) return;
        record(lane_.link(), earlier);
        check(driver().stream_wait_event(later, lane_.link(), 0), "ordering two streams");
    }

    void copy(const End& end, const Band& band, Phase direction) const {
        for (int plane = 0; plane < end.side.format->plane_count; ++plane) {
            copy_plane(end, plane, band.planes[plane], direction, stream(direction));
        }
    }

    Event clock(Phase stage, int slice, bool at_end) {
        return lane_.clock(2 * (slice * kStages + stage) + (at_end ? 1 : 0));
    }

    template <class Work>
    void timed(Phase stage, int slice, const Work& work) {
        if (call_.times != nullptr) record(clock(stage, slice, false), stream(stage));
        work();
        if (call_.times != nullptr) record(clock(stage, slice, true), stream(stage));
    }

    void add_times(stream::StageTimes& times) {
        const auto add = [&](double& total, Phase stage) {
            for (int slice = 0; slice < slices_.count(); ++slice) {
                float ms = 0;
                check(driver().event_elapsed_ms(&ms, clock(stage, slice, false), clock(stage, slice, true)),
                      "reading a stage's time");
                total += ms;
            }
        };
        if (source_.transport != Transport::none) add(times.upload, kUpload);
        add(times.convert, kConvert);
        if (destination_.transport != Transport::none) add(times.download, kDownload);
    }

    const Trip& trip_;
    Lane& lane_;
    const Job& job_;
    const stream::Call& call_;
    End source_;
    End destination_;
    stream::Slices slices_;
};

}  // namespace

void run_trip(const Trip& trip, const Job& job, const stream::Call& call) {
    try {
        Conveyor(trip, job, call).run();
    } catch (...) {
        for (const Phase stage : {kUpload, kConvert, kDownload}) driver().stream_synchronize(trip.lane.stream(stage));
        throw;
    }
}

}  // namespace pixmill::cuda
