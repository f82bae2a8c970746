#include "backends/cuda/converter.hpp"

#include "backends/cuda/ownership.hpp"
#include "backends/cuda/trip.hpp"
#include "common/stopwatch.hpp"

namespace pixmill::cuda {

void Converter::run(const Job& job, const stream::Call& call) const {
    const bool from_device = job.source_memory == Memory::cuda;
    const bool to_device = job.destination_memory == Memory::cuda;
    const Context context = from_device || to_device ? context_for(job, nullptr) : primary_context(call.device);
    const ContextScope scope(context);
    if (from_device && to_device) return run_on_device(job, call);

    Needs needs = host_needs(pinning(job));
    if (from_device) needs.source = Transport::none;
    if (to_device) needs.destination = Transport::none;
    const Lanes::Lease lease(lanes_, needs, call.warm_only);
    if (call.times != nullptr) call.times->waiting += lease.waited_ms();
    run_trip({plan_, launcher_, context, lease.lane(), needs, lease.crowded(), threads_}, job, call);
}

void Converter::run_on_device(const Job& job, const stream::Call& call) const {
    const Stopwatch watch;
    launcher_.launch(job, nullptr);
    if (call.progress != nullptr) call.progress->handed_over();
    check(driver().stream_synchronize(nullptr), "converting a frame");
    if (call.times != nullptr) call.times->convert += watch.ms();
}

Needs Converter::host_needs(stream::Pinning pinning) const {
    const auto transport = [](bool pinned) { return pinned ? Transport::copied : Transport::staged; };
    return {plan_.is_fill() ? Transport::none : transport(pinning.source), transport(pinning.destination)};
}

stream::Pinning Converter::pinning(const Job& job) const {
    if (!driver_is_running()) return {.source = plan_.is_fill()};
    return {is_pinned(plan_.source, job.source), is_pinned(plan_.destination, job.destination)};
}

bool Converter::is_started(int device) const {
    int handle = 0;
    unsigned flags = 0;
    int active = 0;
    return driver_is_running() && driver().device_get(&handle, device) == kSuccess &&
           driver().primary_context_state(handle, &flags, &active) == kSuccess && active != 0;
}

void Converter::warm_up(int device, stream::Pinning pinning) const {
    const ContextScope scope(primary_context(device));
    // Two, so that one frame's upload can overlap another's download.
    const Lanes::Lease first(lanes_, host_needs(pinning), false);
    const Lanes::Lease second(lanes_, host_needs(pinning), false);
}

std::shared_ptr<std::byte> Converter::allocate_pinned(int device, size_t bytes) const {
    const ContextScope scope(primary_context(device));
    return cuda::allocate_pinned(bytes);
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
