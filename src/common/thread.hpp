// Starting pixmill's own threads.
#pragma once

#include <functional>
#include <thread>

namespace pixmill {

// The thread takes none of the application's signals. Throws Status::out_of_memory if the system refuses it.
std::thread start_thread(std::function<void()> body);

// Whether start_thread started the calling thread.
bool is_own_thread();

}  // namespace pixmill
