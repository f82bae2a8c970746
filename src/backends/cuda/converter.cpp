#include "backends/cuda/converter.hpp"

#include "backends/cuda/default_stream.hpp"
#include "backends/cuda/lane.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/ownership.hpp"
#include "backends/cuda/provider.hpp"
#include "common/text.hpp"

namespace pixmill::cuda {

using backends::Access;

std::string Converter::describe(int device) const { return provider().device(device).name; }

backends::Accesses Converter::accesses(const Job& job) const {
    const auto access = [](const Side& side, const FrameView& view, Memory memory, std::string_view what) {
        if (side.format == nullptr || memory == Memory::cuda) return Access::direct;
        return driver_is_running() && is_pinned(side, view, what) ? Access::pinned : Access::staged;
    };
    return {access(plan_.source, job.source, job.source_memory, "source"),
            access(plan_.destination, job.destination, job.destination_memory, "destination")};
}

backends::Placement Converter::place(const Job& job, int device) const {
    Ownership ownership(plan_);
    ownership.add(job);
    const Context context = ownership.is_empty() ? primary_context(device) : ownership.context_for(nullptr);
    ContextId id = 0;
    check(driver().context_id(context, &id), "asking for a context's id");
    return {accesses(job), context, id};
}

void Converter::run(const Job& job, const backends::Placement& placement, backends::Progress* progress) const {
    const ContextScope scope(static_cast<Context>(placement.context));
    const DefaultStream stream;
    launcher_.launch(job, stream.get());
    if (progress != nullptr) progress->handed_over();
    check(driver().stream_synchronize(stream.get()), "converting a frame");
}

void Converter::run_boxes(const BoxJob& job) const {
    if (job.frame_memory != Memory::cuda) return backends::Converter::run_boxes(job);
    Ownership ownership(plan_);
    ownership.add(job);
    const ContextScope scope(ownership.context_for(nullptr));
    const DefaultStream stream;
    launcher_.launch(job, stream.get());
    check(driver().stream_synchronize(stream.get()), "converting boxes");
}

std::unique_ptr<backends::Lane> Converter::make_lane(const backends::Placement& placement) const {
    return cuda::make_lane(plan_, launcher_, static_cast<Context>(placement.context), placement.accesses);
}

void Converter::enqueue(const Job& job, Stream stream) const {
    Ownership ownership(plan_);
    ownership.add(job);
    const ContextScope scope(ownership.context_for(stream));
    refuse_if_capture_forbids(stream);
    launcher_.launch(job, stream);
}

void Converter::enqueue(const JobList& jobs, Stream stream) const {
    if (jobs.size() == 0) return;
    if (jobs.size() == 1) return enqueue(jobs.at(0), stream);
    Ownership ownership(plan_);
    for (size_t index = 0; index < jobs.size(); ++index) {
        const Job job = jobs.at(index);
        try {
            ownership.add(job);
        } catch (const Error& error) {
            fail(error.status(), "frame ", index, " of the batch: ", error.what());
        }
    }
    const ContextScope scope(ownership.context_for(stream));
    refuse_if_capture_forbids(stream);
    launcher_.launch(jobs, stream);
}

void Converter::enqueue(const BoxJob& job, Stream stream) const {
    Ownership ownership(plan_);
    ownership.add(job);
    const ContextScope scope(ownership.context_for(stream));
    refuse_if_capture_forbids(stream);
    launcher_.launch(job, stream);
}

void Converter::prepare(Context context) const {
    if (context == nullptr) check(driver().context_current(&context), "asking for the current context");
    const ContextScope scope(context != nullptr ? context : primary_context(device_));
    launcher_.prepare();
}

}  // namespace pixmill::cuda
