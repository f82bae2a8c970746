// A plan and the back ends that may run it, shared by a converter and its queues. Safe from many threads at once.
#pragma once

#include <list>
#include <optional>

#include "engine/monitor.hpp"
#include "engine/router.hpp"

namespace pixmill::engine {

class Engine {
    struct Key {};  // Keeps the constructor to `make`.

public:
    static std::shared_ptr<Engine> make(Plan plan, Options options);
    Engine(Key key, Plan plan, Options options);

    // Refuses a job that no back end of the engine's can take now.
    void check(const Job& job) const;

    // Runs a job on the back end that fits its memory, and waits. `waited_ms` is what it has spent in a queue.
    void run(const Job& job, int device, backends::Progress* progress = nullptr, double waited_ms = 0);

    // Boxes are converted where their frames live.
    void run(const BoxJob& job);

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] const Monitor& monitor() const { return monitor_; }

    // The back end that the caller named or, under auto, the CPU.
    [[nodiscard]] const transfer::Executor& first() const { return executors_.front(); }

    // Refused if the caller named a back end that cannot reach the memory.
    [[nodiscard]] const transfer::Executor& executor_for(Memory memory) const;

    [[nodiscard]] bool may_use_gpu() const { return executors_.back().provider().gpu() != nullptr; }

    // Null where the caller named a back end.
    [[nodiscard]] Router* router() { return router_ ? &*router_ : nullptr; }

    // Where host frames go now.
    [[nodiscard]] BackendChoice choice() const;

private:
    const backends::Provider& dispatch(const Job& job, const transfer::Call& call);

    Plan plan_;
    Options options_;
    Monitor monitor_;
    std::list<transfer::Executor> executors_;  // Under auto, every GPU back end follows the first.
    std::optional<Router> router_;
};

}  // namespace pixmill::engine
