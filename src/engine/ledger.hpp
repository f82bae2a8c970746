// What auto has measured for one kind of host frame, and what follows from it. It reads no clock and takes no lock.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>

namespace pixmill::stream {

enum class Route { cpu, gpu };

class Ledger {
public:
    // Of the GPU's start, and of compiling and allocating once it has started.
    static constexpr double kStartMs = 400;
    static constexpr double kWarmUpMs = 20;

    // Fewer could all have paid for page faults and cold caches.
    static constexpr int kFewestFrames = 8;

    // No GPU could take less than `floor_ms` for a frame.
    explicit Ledger(double floor_ms) : floor_ms_(floor_ms) {}

    // For the next frame: the leader, except for a few frames now and then that keep a close rival's time fresh.
    Route choose();

    void note(Route route, double ms);

    [[nodiscard]] Route leader() const { return leader_; }
    [[nodiscard]] bool gpu_is_ready() const { return gpu_is_ready_; }

    // The most that a GPU could have saved on the frames so far.
    [[nodiscard]] double forgone_ms() const;

    // Whether it is time to look at the GPU in the background. After each look, the next waits twice as long.
    [[nodiscard]] bool wants_survey() const;
    void note_survey() { next_survey_ = 2 * cpu_.count(); }

    void raise_floor(double ms);

    // A time taken on frames of our own. The GPU is ready from here on, unless it is far behind.
    void note_trial(double ms);

    [[nodiscard]] std::string describe() const;

private:
    class Times {
    public:
        static constexpr int kKept = 7;

        void add(double ms);
        [[nodiscard]] int64_t count() const { return count_; }
        [[nodiscard]] double usual() const { return usual_; }  // The median of the latest.
        [[nodiscard]] double best() const { return best_; }

    private:
        std::array<double, kKept> latest_{};
        int64_t count_ = 0;
        double usual_ = 0;
        double best_ = std::numeric_limits<double>::infinity();
    };

    Times& times(Route route) { return route == Route::cpu ? cpu_ : gpu_; }
    void elect();

    Times cpu_;
    Times gpu_;
    double floor_ms_;
    int64_t next_survey_ = kFewestFrames;  // In frames.
    bool gpu_is_ready_ = false;
    Route leader_ = Route::cpu;
    int turn_ = 0;  // Frames since the rival's last.
    int rest_ = 0;  // Frames before its next.
};

}  // namespace pixmill::stream
