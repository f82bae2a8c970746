#include "engine/stand_in/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <utility>

#include "common/stopwatch.hpp"

namespace pixmill::stand_in {
namespace {

template <class Change>
void control(const Change& change) {
    Machine& machine = Machine::get();
    const Machine::Lock lock(machine.mutex);
    change(machine);
    machine.changed.notify_all();
}

}  // namespace

const Allocation* find(const Allocations& all, uint64_t address, size_t bytes) {
    auto after = all.upper_bound(address);
    if (after == all.begin()) return nullptr;
    const auto& [start, allocation] = *--after;
    return address + bytes <= start + allocation.bytes ? &allocation : nullptr;
}

void misuse(const std::string& what) {
    std::string& first = Machine::get().counts.misuse;
    if (first.empty()) first = what;
    throw Refusal{cuda::kInvalidValue};
}

Machine& Machine::get() {
    static auto* const machine = new Machine;
    return *machine;
}

void Machine::start(Lock& lock) {
    if (!counts.starting) {
        // A real driver shuts down in an exit handler, and does not survive being at work then.
        static const pid_t kOwner = getpid();
        std::atexit([] {
            if (getpid() != kOwner) return;
            const Lock ending(get().mutex);
            if (!get().started || get().counts.pending > 0) std::abort();
        });
        std::thread([this] { run_streams(); }).detach();
    }
    counts.starting = true;
    changed.wait(lock, [&] { return !held.contains(Work::start); });
    started = true;
}

void Machine::enqueue(CUstream_st& stream, Step step) {
    step.number = ++last_number;
    stream.steps.push_back(std::move(step));
    busy_.insert(&stream);
    ++counts.pending;
    changed.notify_all();
}

void Machine::wait_until_idle(Lock& lock, const CUctx_st& context) {
    changed.wait(lock, [&] {
        return std::none_of(busy_.begin(), busy_.end(), [&](auto* stream) { return stream->context == &context; });
    });
}

// The latest work that may run goes first, so that a missing dependency shows.
CUstream_st* Machine::next_stream() const {
    CUstream_st* latest = nullptr;
    for (CUstream_st* stream : busy_) {
        const Step& step = stream->steps.front();
        if (held.contains(step.work) || (step.awaits && !step.awaits->reached)) continue;
        if (latest == nullptr || step.number > latest->steps.front().number) latest = stream;
    }
    return latest;
}

void Machine::run_streams() {
    const Stopwatch clock;
    Lock lock(mutex);
    while (true) {
        CUstream_st* stream = nullptr;
        changed.wait(lock, [&] { return (stream = next_stream()) != nullptr; });
        const Step& step = stream->steps.front();
        if (step.action && !stream->context->lost) {
            lock.unlock();
            step.action();
            lock.lock();
        }
        if (step.sets) *step.sets = {true, clock.ms()};
        stream->steps.pop_front();
        if (stream->steps.empty()) busy_.erase(stream);
        --counts.pending;
        changed.notify_all();
    }
}

Counts counts() {
    Machine& machine = Machine::get();
    const Machine::Lock lock(machine.mutex);
    Counts result = machine.counts;
    for (const auto& [start, allocation] : machine.allocations)
        ++(allocation.holds_tables ? result.tables : result.live);
    for (const CUctx_st& context : machine.contexts) result.live += context.destroyed ? 0 : context.handles;
    return result;
}

void hold(Work work) {
    control([&](Machine& machine) { machine.held.insert(work); });
}

void resume(Work work) {
    control([&](Machine& machine) { machine.held.erase(work); });
}

void set_version(int version) {
    control([&](Machine& machine) { machine.version = version; });
}

void fail_call(int skipped, int result, const std::string& symbol) {
    control([&](Machine& machine) {
        machine.calls_before_fault = skipped;
        machine.fault = result;
        machine.faulty_symbol = symbol;
    });
}

void lose_device(int skipped) {
    control([&](Machine& machine) { machine.kernels_before_loss = skipped; });
}

void miscompute() {
    control([](Machine& machine) { machine.miscomputes = true; });
}

void begin_capture(bool on_blocking_stream) {
    control([&](Machine& machine) { machine.capture = Capture{on_blocking_stream}; });
}

bool end_capture() {
    bool spoiled = false;
    control([&](Machine& machine) { spoiled = std::exchange(machine.capture, std::nullopt)->spoiled; });
    return !spoiled;
}

void reset_faults() {
    control([](Machine& machine) {
        machine.held.clear();
        machine.miscomputes = false;
        machine.calls_before_fault = machine.kernels_before_loss = -1;
        machine.counts.misuse.clear();
        for (CUctx_st& context : machine.contexts) context.lost = false;
    });
}

}  // namespace pixmill::stand_in
