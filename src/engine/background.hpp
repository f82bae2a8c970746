// The process's one thread for slow preparations that no frame may wait for.
#pragma once

#include <functional>

namespace pixmill::engine::background {

// Does nothing and gives false while another task runs, or once the process is exiting. The task must not throw. Exit
// waits for it, so it should look at is_exiting() between its steps.
bool try_start(std::function<void()> task);

bool is_busy();

void wait();

}  // namespace pixmill::engine::background
