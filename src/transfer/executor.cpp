#include "transfer/executor.hpp"

#include "common/cores.hpp"
#include "common/exit.hpp"
#include "common/stopwatch.hpp"
#include "common/thread_limit.hpp"
#include "frame/packing.hpp"
#include "transfer/staging.hpp"

namespace pixmill::transfer {

using backends::Access;

Executor::Executor(const backends::Provider& provider, const Plan& plan, const Options& options)
    : provider_(provider),
      plan_(plan),
      threads_(options.threads > 0 ? options.threads : available_cores()),
      converter_(provider.make_converter(plan, options)),
      lanes_(provider.gpu() == nullptr ? nullptr : std::make_unique<LanePool>(*converter_)) {}

Executor::~Executor() {
    if (!is_inherited()) return;
    abandon(lanes_.release());
    abandon(converter_.release());
}

void Executor::run(const Job& job, const Call& call) const {
    if (provider_.gpu() == nullptr) {
        const ThreadPermit permit;
        return converter_->run(job, {}, call.progress);
    }
    const DriverScope scope;
    const backends::Placement placement = converter_->place(job, call.device);
    if (placement.accesses.need_lane()) return run_in_slices(job, placement, call);
    const Stopwatch watch;
    converter_->run(job, placement, call.progress);
    if (call.times != nullptr) call.times->convert += watch.ms();
}

void Executor::run(const BoxJob& job) const {
    if (provider_.gpu() == nullptr) {
        const ThreadPermit permit;
        return converter_->run_boxes(job);
    }
    const DriverScope scope;
    converter_->run_boxes(job);
}

void Executor::run_in_slices(const Job& job, const backends::Placement& placement, const Call& call) const {
    const LanePool::Lease lease(*lanes_, placement, call.may_add_lanes);
    if (call.times != nullptr) call.times->waiting += lease.waited_ms();
    const backends::Accesses accesses = placement.accesses;
    const Slices slices(
        plan_, job.rows,
        {.upload_bytes = accesses.source == Access::direct ? 0 : Packing(plan_.source).bytes(),
         .download_bytes = accesses.destination == Access::direct ? 0 : Packing(plan_.destination).bytes(),
         .staged = accesses.any_staged(),
         .bus_is_shared = lease.bus_is_shared()});
    const backends::LaneJob work{.job = job,
                                 .accesses = accesses,
                                 .slice_count = slices.count(),
                                 .awaits_source = call.progress != nullptr && accesses.source != Access::staged,
                                 .times = call.times};
    run_through_lane(plan_, work, slices, lease.lane(), threads_, call.progress);
}

void Executor::reserve_lanes(const Job& job, int device) const {
    const backends::Placement placement = converter_->place(job, device);
    // Two, so that one frame's upload can overlap another's download.
    const LanePool::Lease first(*lanes_, placement, true);
    const LanePool::Lease second(*lanes_, placement, true);
}

void Executor::free_idle_lanes() const {
    if (!is_inherited()) lanes_->free_idle();
}

}  // namespace pixmill::transfer
