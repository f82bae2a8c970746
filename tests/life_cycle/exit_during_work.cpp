// Usage: exit_during_work BACKEND WHO MICROSECONDS
// Calls exit so long after starting a queue's first jobs, and checks in an exit handler that they were finished.
// WHO calls it: the `main` thread, the `submitter` of the jobs, a `stranger` that never called pixmill, or the `log`
// callback, for which nothing can be finished but exit must not hang.
#include <cstdlib>
#include <deque>
#include <thread>

#include "frames.hpp"

using namespace pixmill;
using namespace pixmill::test;

namespace {

// Never destroyed, as in a program that exits from deep within.
std::deque<Frames>* frames = nullptr;
Queue* queue = nullptr;

void check_frames() {
    for (const Frames& each : *frames) require(each.is_converted(), "exit did not wait for a job");
}

void submit(const Options& options) {
    try {
        const Converter converter = byte_reverser(256, options.backend == Backend::cuda ? 8 : 2048, options);
        while (frames->size() < 3) frames->emplace_back(converter, 0x01020304 + frames->size());
        queue = new Queue(converter);
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        _exit(error.status() == Status::unavailable ? kSkipped : 1);
    }
    for (Frames& each : *frames) queue->submit(each.source(), each.destination());
}

}  // namespace

int main(int count, char** arguments) {
    require(count == 4, "three arguments are needed");
    Options options{.backend = backend_named(arguments[1])};
    const std::string who = arguments[2];
    const auto exit_soon = [&] {
        std::this_thread::sleep_for(std::chrono::microseconds(std::stoi(arguments[3])));
        std::exit(0);
    };
    frames = new std::deque<Frames>;
    if (who == "log") {
        options.backend = Backend::cpu;
        options.budget_ms = 1e-9F;
        options.log = [](void*, const char*) { std::exit(0); };
        submit(options);
        pause();
    }
    std::atexit(check_frames);
    std::thread([&] {
        submit(options);
        if (who == "submitter") exit_soon();
    }).join();
    if (who == "stranger") std::thread(exit_soon).join();
    exit_soon();
}
