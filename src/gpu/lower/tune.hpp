#pragma once
#include <cstdlib>
#include <map>
#include <string>
namespace pixmill::gpu {
inline thread_local std::map<std::string, int> tuning;
inline int tune(const char* name, int otherwise) {
    const auto found = tuning.find(name);
    return found == tuning.end() ? otherwise : found->second;
}
}  // namespace pixmill::gpu
