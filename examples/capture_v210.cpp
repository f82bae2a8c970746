// A capture loop: v210 frames arrive in a fixed ring of buffers, as from an SDI card, and leave as P010 for an encoder.
// Standard input stands for the card, and standard output for the encoder.
//
//     example_capture WIDTH HEIGHT < in.v210 > out.p010
#include <cstdio>
#include <deque>
#include <pixmill/pixmill.hpp>

namespace {

constexpr int kDepth = 3;
constexpr float kFrameMs = 20;  // At 50 frames a second.

struct InFlight {
    pixmill::PooledFrame captured;
    pixmill::PooledFrame converted;
    pixmill::QueuedJob job;
};

void warn(void* /*context*/, const char* message) { std::fprintf(stderr, "warning: %s\n", message); }

bool capture(const pixmill::Frame& frame, size_t bytes) {
    const size_t got = std::fread(frame.planes[0], 1, bytes, stdin);
    if (got != 0 && got != bytes) throw std::runtime_error("the input ends inside a frame");
    return got != 0;
}

void deliver(const InFlight& frame, size_t bytes) {
    frame.job.wait();
    if (std::fwrite(frame.converted.planes[0], 1, bytes, stdout) != bytes) throw std::runtime_error("writing failed");
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 3) throw std::runtime_error("usage: example_capture WIDTH HEIGHT < in.v210 > out.p010");
    const pixmill::Converter convert({"v210", std::stoi(arguments[1]), std::stoi(arguments[2])}, {"p010le"},
                                     {.timings = true, .budget_ms = kFrameMs, .log = warn});
    const size_t in_bytes = pixmill::frame_bytes(convert.source());
    const size_t out_bytes = pixmill::frame_bytes(convert.destination());

    // With a GPU, ask for Storage::pinned here, or pin the card's own buffers once with Buffer::registered.
    const pixmill::FramePool card(convert.source(), {.frames = kDepth});
    const pixmill::FramePool encoder(convert.destination(), {.frames = kDepth});
    std::deque<InFlight> in_flight;
    pixmill::Queue queue(convert, {.depth = kDepth});

    while (true) {
        InFlight& next = in_flight.emplace_back(InFlight{card.acquire(), encoder.acquire(), {}});
        if (!capture(next.captured, in_bytes)) break;
        next.job = queue.submit(next.captured, next.converted);
        for (; !in_flight.empty() && (in_flight.size() == kDepth || in_flight.front().job.finished());
             in_flight.pop_front()) {
            deliver(in_flight.front(), out_bytes);
        }
    }
    in_flight.pop_back();
    for (const InFlight& frame : in_flight) deliver(frame, out_bytes);

    const pixmill::Stats stats = convert.stats();
    std::fprintf(stderr, "%lld frames, the slowest in %.3f ms; %s\n", static_cast<long long>(stats.frames),
                 stats.slowest_ms, stats.reason);
    return std::fflush(stdout) == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
