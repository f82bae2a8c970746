// What is alike on every system.
#include "system/files.hpp"

#include "messages/text.hpp"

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
    std::swap(left_at_interrupt_, other.left_at_interrupt_);
    return *this;
}

std::string TemporaryFile::creating_beside(const std::string& path) {
    const std::string folder = path.substr(0, name_start(path));
    return text("create a file in {} for", folder.empty() ? "the current folder" : "the folder " + escaped(folder));
}

bool TemporaryFile::publish(const std::string& path, bool replace) {
    file_.close();
    if (!rename_file(temporary_path_, path, replace)) return false;
    temporary_path_.clear();
    return true;
}

}  // namespace pixmill::apps::system
