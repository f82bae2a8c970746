// The process's one thread for slow preparations that no frame may wait for.
#pragma once

#include <functional>

namespace pixmill::stream::background {

// Does nothing and gives false while another task runs, or once the process is ending. The task must not throw.
bool try_start(std::function<void()> task);

bool is_busy();

// The end of the process waits for the task, which should therefore look at this between its steps.
bool is_ending();

void wait();

}  // namespace pixmill::stream::background
