// What is alike on every system.
#include "system/files.hpp"

namespace pixmill::apps::system {

size_t name_start(std::string_view path) {
#ifdef _WIN32
    return path.find_last_of("/\\:") + 1;
#else
    return path.rfind('/') + 1;
#endif
}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(name_, other.name_);
    std::swap(kind_, other.kind_);
    return *this;
}

}  // namespace pixmill::apps::system
