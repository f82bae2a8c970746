// The library's warnings on their way to Python's logging. They wait in a list, since the library may warn from a
// thread of its own or while it holds a lock, and taking the GIL there could deadlock.
#pragma once

namespace pixmill::python {

// For pixmill_options.log. Needs no GIL.
void queue_warning(void* context, const char* message);

// Passes the waiting ones to the logger "pixmill". Needs the GIL.
void log_warnings();

}  // namespace pixmill::python
