// Loading a driver at run time. A library is never unloaded: its own threads run until the process ends.
#pragma once

#include <string>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace pixmill {

#ifdef _WIN32
// The default search would also take a DLL of that name from the program's folder, the current one or the PATH.
inline void* open_system_library(const char* name) {
    return LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
}
inline void* open_library(const char* path) { return LoadLibraryA(path); }
inline void* open_if_loaded(const char* path) { return GetModuleHandleA(path); }
inline std::string open_error(const char* path) { return path + (": error " + std::to_string(GetLastError())); }
inline void* find_symbol(void* library, const char* symbol) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), symbol));
}
#else
inline void* open_library(const char* path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }
inline void* open_system_library(const char* name) { return open_library(name); }
inline void* open_if_loaded(const char* path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD); }
inline std::string open_error(const char* /*path*/) { return dlerror(); }
inline void* find_symbol(void* library, const char* symbol) { return dlsym(library, symbol); }
#endif

}  // namespace pixmill
