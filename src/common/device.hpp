// What a back end can run on.
#pragma once

#include <string>

namespace pixmill {

struct Device {
    std::string name;
    std::string detail;
    bool emulated = false;
};

}  // namespace pixmill
