#include "common/stay_loaded.hpp"

#ifdef _WIN32
#include <windows.h>
#endif

namespace pixmill {

void stay_loaded() {
#ifdef _WIN32
    static const wchar_t kInThisModule = 0;
    HMODULE self = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &kInThisModule, &self);
#endif
}

}  // namespace pixmill
