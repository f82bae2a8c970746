#include "engine/background.hpp"

#include <memory>

#include "common/exit.hpp"
#include "common/thread.hpp"
#include "common/waitable.hpp"

namespace pixmill::engine::background {
namespace {

enum class State {
    idle,
    busy,
    disabled,  // In a child that was forked during a task, which may have been loading a driver.
};

Waitable<State> state{State::idle};

[[maybe_unused]] const bool kResetInChild = on_fork([] {
    if (state == State::busy) state = State::disabled;
});

void become_idle() {
    state = State::idle;
    state.notify_all();
}

}  // namespace

bool try_start(std::function<void()> task) {
    if (State expected = State::idle; !state.compare_exchange_strong(expected, State::busy)) return false;
    try {
        const auto pending = std::make_shared<const PendingWork>();
        if (!is_exiting()) {
            start_thread([work = std::move(task), pending]() mutable {
                work();
                work = nullptr;  // It may be the last owner of a converter, which frees GPU memory.
                become_idle();
            }).detach();
            return true;
        }
    } catch (const std::exception&) {
        // Without a thread, frames simply stay where they are.
    }
    become_idle();
    return false;
}

bool is_busy() { return state == State::busy; }

void wait() { state.wait(State::busy); }

}  // namespace pixmill::engine::background
