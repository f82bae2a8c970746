// Usage: random_life SEED BACKEND...
// Creates, runs, queues, forks, destroys and exits in a seeded order, and holds each step to what the headers promise.
// A child goes on in the same way with all that it inherited. A hang ends in SIGALRM.
#include <sys/wait.h>

#include <atomic>
#include <cstdlib>
#include <deque>
#include <functional>
#include <list>
#include <random>
#include <set>
#include <thread>

#include "frames.hpp"

using namespace pixmill;
using namespace pixmill::test;

namespace {

// The sanitizers' own allocators do not survive a fork while other threads run.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr int kMostGenerations = 0;
#else
constexpr int kMostGenerations = 2;
#endif

constexpr unsigned kLongestLifeSeconds = 60;
constexpr int kPoolFrames = 2;

struct KeptConverter {
    Backend backend;
    Converter converter;
};

struct KeptQueue {
    KeptConverter source;
    int generation;
    std::deque<Frames> frames{};
    Queue queue{source.converter};
};

struct KeptJob {
    QueuedJob job;
    int generation;
};

// Uses a converter and a pool without pause, so that forks and exits find their locks held.
struct BusyThread {
    BusyThread(const Converter& converter, const FramePool& pool)
        : thread([=](const std::stop_token& stop) {
              try {
                  while (!stop.stop_requested()) {
                      const PooledFrame held = pool.acquire();
                      Frames frames(converter, 0x0A0B0C0D);
                      converter(frames.source(), frames.destination());
                      require(frames.is_converted() && converter.stats().frames > 0, "a busy thread's frame is wrong");
                  }
              } catch (const Error& error) {
                  require(std::string(error.what()).starts_with("the process is exiting"), error.what());
              }
          }) {}

    std::jthread thread;
};

class Life {
public:
    Life(unsigned seed, std::vector<Backend> backends) : random_(seed), backends_(std::move(backends)) {}

    [[noreturn]] void live() {
        alarm(kLongestLifeSeconds);
        for (int steps = generation_ == 0 ? 20 + below(40) : 5 + below(15); steps > 0; --steps) step();
        if (below(3) == 0) destroy_all();
        if (inherited_.contains(Backend::vulkan)) _exit(0);  // The driver's exit handlers would join its lost threads.
        if (below(2) == 0) {
            std::thread([] {
                { const Queue queue(byte_reverser(2, 2, {})); }
                std::exit(0);
            }).join();
        }
        std::exit(0);
    }

private:
    void step() {
        switch (converters_.empty() ? 0 : below(16)) {
        case 0:
        case 1: return create_converter();
        case 2:
        case 3: return convert(*any(converters_));
        case 4: return create_queue();
        case 5:
        case 6: return queues_.empty() ? create_queue() : submit(*any(queues_));
        case 7: return queues_.empty() ? create_queue() : finish(*any(queues_));
        case 8: return destroy_one();
        case 9: return start_busy_thread();
        case 10: return use_memory();
        case 11: return set_thread_limit(below(4));
        case 12: return take_or_return_frame();
        case 13: return wait_for_a_job();
        default: return fork_and_wait();
        }
    }

    int below(size_t end) { return static_cast<int>(random_() % end); }

    template <class Item>
    typename std::list<Item>::iterator any(std::list<Item>& all) {
        return std::next(all.begin(), below(all.size()));
    }

    // The action must fail, for the right reason, if and only if it uses something that a child cannot.
    static bool attempt(bool is_inherited, const std::function<void()>& action) {
        try {
            action();
        } catch (const Error& error) {
            const bool blames_fork = std::string(error.what()).find("forked") != std::string::npos;
            require(is_inherited && error.status() == Status::unavailable && blames_fork, error.what());
            return false;
        }
        require(!is_inherited, "something inherited was used");
        return true;
    }

    bool attempt_on(Backend backend, const std::function<void()>& action) {
        if (backend == Backend::cuda || backend == Backend::vulkan) started_.insert(backend);
        return attempt(inherited_.contains(backend), action);
    }

    void create_converter() {
        const Backend backend = backends_[below(backends_.size())];
        // The CPU's are large enough for threads, and auto's for being timed.
        const int height = backend == Backend::cpu ? 2048 : backend == Backend::automatic ? 32 : 2;
        attempt_on(backend, [&] {
            converters_.push_back(
                {backend, byte_reverser(256, height, {.backend = backend, .threads = 3, .timings = true})});
        });
    }

    void convert(const KeptConverter& kept) {
        Frames frames(kept.converter, random_());
        if (!attempt_on(kept.backend, [&] { kept.converter(frames.source(), frames.destination()); })) return;
        require(frames.is_converted() && kept.converter.stats().frames > 0, "a frame is wrong");
    }

    void create_queue() {
        const KeptConverter& kept = *any(converters_);
        if (!inherited_.contains(kept.backend))
            queues_.push_back(std::make_unique<KeptQueue>(KeptQueue{kept, generation_}));
    }

    void submit(const std::unique_ptr<KeptQueue>& kept) {
        for (int count = 1 + below(4); count > 0; --count) {
            Frames& frames = kept->frames.emplace_back(kept->source.converter, random_());
            attempt(kept->generation != generation_, [&] {
                jobs_.push_back({kept->queue.submit(frames.source(), frames.destination()), generation_});
            });
        }
    }

    // Its queue may be gone.
    void wait_for_a_job() {
        if (jobs_.empty()) return;
        const auto kept = any(jobs_);
        if (attempt(kept->generation != generation_, [&] { kept->job.wait(); })) {
            require(kept->job.finished() && kept->job.source_released(), "a job is not finished after its wait");
        }
        jobs_.erase(kept);
    }

    // The count also holds in a child, for frames that were taken at the fork.
    void take_or_return_frame() {
        if (!taken_.empty() && below(3) == 0) taken_.erase(any(taken_));
        std::optional<PooledFrame> frame = counted_pool_.try_acquire();
        require(frame.has_value() == (taken_.size() < kPoolFrames), "a pool has miscounted its frames");
        if (frame) taken_.push_back(std::move(*frame));
    }

    void finish(const std::unique_ptr<KeptQueue>& kept) const {
        if (!attempt(kept->generation != generation_, [&] { kept->queue.finish(); })) return;
        for (const Frames& frames : kept->frames) require(frames.is_converted(), "a queue's frame is wrong");
        kept->frames.clear();
    }

    void start_busy_thread() {
        const KeptConverter& kept = *any(converters_);
        if (busy_->size() < 3 && !inherited_.contains(kept.backend)) busy_->emplace_back(kept.converter, pools_.back());
    }

    void use_memory() {
        for (const FramePool& pool : pools_) static_cast<void>(pool.try_acquire());
        buffers_.emplace_back(64);
        if (std::ranges::count(backends_, Backend::cuda) == 0) return;
        attempt_on(Backend::cuda, [&] { buffers_.emplace_back(64, below(2) == 0 ? Storage::pinned : Storage::cuda); });
    }

    void destroy_one() {
        const auto destroy_in = [&](auto& all) {
            if (!all.empty()) all.erase(any(all));
        };
        switch (below(4)) {
        case 0: return destroy_in(converters_);
        case 1: return destroy_in(queues_);
        case 2: return destroy_in(buffers_);
        default: return destroy_in(*busy_);
        }
    }

    void destroy_all() {
        busy_->clear();
        converters_.clear();
        queues_.clear();
        jobs_.clear();
        buffers_.clear();
        taken_.clear();
        pools_.clear();
    }

    void fork_and_wait() {
        if (generation_ == kMostGenerations) return;
        const unsigned seed = random_();
        const pid_t child = fork();
        if (child == 0) {
            ++generation_;
            random_.seed(seed);
            inherited_ = started_;
            busy_ = new std::list<BusyThread>;  // The parent's threads cannot be joined here,
            pools_.push_back(make_pool());      // and will never give their frames back.
            live();
        }
        int status = -1;
        waitpid(child, &status, 0);
        require(status == 0, "a child ended with status " + std::to_string(status));
    }

    static FramePool make_pool() { return FramePool({"gray", 2, 2}, {.frames = kPoolFrames}); }

    std::mt19937 random_;
    std::vector<Backend> backends_;
    int generation_ = 0;
    std::set<Backend> started_;
    std::set<Backend> inherited_;
    std::list<KeptConverter> converters_;
    std::list<std::unique_ptr<KeptQueue>> queues_;
    std::list<KeptJob> jobs_;
    std::list<Buffer> buffers_;
    FramePool counted_pool_ = make_pool();
    std::list<PooledFrame> taken_;
    std::list<FramePool> pools_{make_pool()};
    std::list<BusyThread>* busy_ = new std::list<BusyThread>;
};

}  // namespace

int main(int count, char** arguments) {
    require(count > 2, "a seed and some back ends are needed");
    std::vector<Backend> backends;
    for (int index = 2; index < count; ++index) backends.push_back(backend_named(arguments[index]));
    Life(std::stoul(arguments[1]), backends).live();
}
