// For threads of our own that may outlive a call.
#pragma once

namespace pixmill {

// A DLL's destructors run under a lock that a thread needs in order to end, so they cannot wait for one. This keeps the
// DLL that holds pixmill loaded until the process ends. Other systems need nothing.
void stay_loaded();

}  // namespace pixmill
