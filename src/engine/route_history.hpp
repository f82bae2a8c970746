// The times that auto has measured for one kind of host frame, and the route that follows from them. It reads no clock
// and takes no lock.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>

namespace pixmill::engine {

enum class Route { cpu, gpu };

class RouteHistory {
public:
    // What it costs to start a GPU, and to compile and allocate on one that has started.
    static constexpr double kStartMs = 400;
    static constexpr double kPrepareMs = 20;

    // Fewer could all have paid for page faults and cold caches.
    static constexpr int kFewestFrames = 8;

    // No GPU could take less than `floor_ms` for a frame.
    explicit RouteHistory(double floor_ms) : floor_ms_(floor_ms) {}

    // For the next frame: the quicker route, except for a probe of the other now and then, if that is close.
    Route choose();

    void record(Route route, double ms);

    [[nodiscard]] Route quicker() const { return quicker_; }
    [[nodiscard]] bool gpu_is_ready() const { return gpu_is_ready_; }

    // The most that a GPU could have saved on the frames so far.
    [[nodiscard]] double possible_saving_ms() const;

    // Whether it is time to calibrate a GPU in the background. After each attempt, the next waits twice as long.
    [[nodiscard]] bool wants_calibration() const;
    void postpone_calibration() { next_calibration_ = 2 * cpu_.count(); }

    void raise_floor(double ms);

    // The GPU's time on a test frame. It gets live frames from here on, unless it is far behind.
    void record_calibration(double ms);

    [[nodiscard]] std::string describe() const;

private:
    class Times {
    public:
        static constexpr int kKept = 7;

        void add(double ms);
        [[nodiscard]] int64_t count() const { return count_; }
        [[nodiscard]] double median() const { return median_; }  // Of those kept.
        [[nodiscard]] double best() const { return best_; }

    private:
        std::array<double, kKept> kept_{};
        int64_t count_ = 0;
        double median_ = 0;
        double best_ = std::numeric_limits<double>::infinity();
    };

    Times& times(Route route) { return route == Route::cpu ? cpu_ : gpu_; }
    void update_quicker();

    Times cpu_;
    Times gpu_;
    double floor_ms_;
    int64_t next_calibration_ = kFewestFrames;  // In frames.
    bool gpu_is_ready_ = false;
    Route quicker_ = Route::cpu;
    int frames_since_probe_ = 0;
    int probe_interval_ = 0;  // In frames.
    Route latest_route_ = Route::cpu;
    double latest_ms_ = 0;
    bool warming_up_ = false;
};

}  // namespace pixmill::engine
