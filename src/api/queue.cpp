// The calls of pixmill/stream.h for queues.
#include "engine/queue.hpp"

#include "api/converter.hpp"
#include "api/guard.hpp"
#include "api/views.hpp"

using namespace pixmill;
using namespace pixmill::api;

struct pixmill_queue : engine::Queue {
    using Queue::Queue;
};

namespace {

constexpr int kUsualDepth = 3;
constexpr int kMostDepth = 1024;

std::vector<int> checked_devices(const pixmill_queue_options& given, const engine::Engine& engine) {
    if (given.device_count == 0) return {engine.options().device};
    if (given.device_count < 0) refuse("the queue's device count ", given.device_count, " is negative");
    const int32_t* first = &required(given.devices, "list of the queue's devices");
    const backends::Provider& named = engine.first().provider();
    if (named.gpu() == nullptr) {
        refuse("a queue can spread frames over devices only if its converter names a GPU back end, not ",
               engine.options().backend);
    }
    std::vector<int> devices(first, first + given.device_count);
    for (const int device : devices) named.device(device);
    return devices;
}

template <class Queue>
Queue& usable(Queue* queue) {
    if (required(queue, "queue").is_inherited()) {
        fail(Status::unavailable,
             "the queue was made before this process was forked, and has no threads here; make a new one");
    }
    return *queue;
}

}  // namespace

pixmill_status pixmill_queue_create(const pixmill_converter* converter, const pixmill_queue_options* options,
                                    pixmill_queue** queue) {
    return guarded([&] {
        required(queue, "place for the queue") = nullptr;
        const auto& engine = required(converter, "converter").engine();
        const auto given = options == nullptr ? pixmill_queue_options{} : read_struct(options, "queue options struct");
        if (given.depth < 0 || given.depth > kMostDepth) {
            refuse("the queue's depth is ", given.depth, ", but must be from 1 to ", kMostDepth,
                   ", or 0 for the default");
        }
        std::vector<int> devices = checked_devices(given, *engine);
        const auto usual = static_cast<int>(std::min<size_t>(kUsualDepth * devices.size(), kMostDepth));
        *queue = new pixmill_queue(engine, given.depth == 0 ? usual : given.depth, std::move(devices));
    });
}

void pixmill_queue_destroy(pixmill_queue* queue) {
    if (queue != nullptr && queue->is_inherited()) return abandon(queue);
    delete queue;
}

pixmill_status pixmill_queue_submit(pixmill_queue* queue, const pixmill_frame* source, const pixmill_frame* destination,
                                    pixmill_job* job) {
    return guarded([&] {
        if (job != nullptr) *job = 0;
        const Job checked = make_job(usable(queue).plan(), source, destination);
        const pixmill_job number = queue->submit(checked);
        if (job != nullptr) *job = number;
    });
}

pixmill_status pixmill_queue_wait_source_released(pixmill_queue* queue, pixmill_job job) {
    return guarded([&] { usable(queue).wait_source_released(job); });
}

pixmill_status pixmill_queue_wait(pixmill_queue* queue, pixmill_job job) {
    return guarded([&] { usable(queue).wait(job); });
}

pixmill_status pixmill_queue_describe(const pixmill_queue* queue, pixmill_queue_info* info) {
    return guarded([&] { write_struct(info, usable(queue).info(), "queue info"); });
}
