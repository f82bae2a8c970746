// Usage: plug_in_host_test LIBRARY PLUG_IN...
// Loads them all with their symbols visible to each other, as many applications do, and runs each plug-in.
#include <dlfcn.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

void* load(const char* path) {
    void* module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (module == nullptr) throw std::runtime_error(dlerror());
    return module;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        load(argv[1]);
        for (int index = 2; index < argc; ++index) {
            const int line = reinterpret_cast<int (*)()>(dlsym(load(argv[index]), "failed_line"))();
            if (line != 0)
                throw std::runtime_error(std::string(argv[index]) + " failed at line " + std::to_string(line));
        }
        return 0;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
