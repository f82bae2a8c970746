// Hands a kernel's code to an assembler or a validator.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <span>
#include <string>

#include "common/text.hpp"

namespace pixmill::test {

// Runs `tool options FILE` in a temporary folder, which also takes what the tool writes.
inline bool tool_accepts(std::string_view tool, std::string_view options, std::span<const std::byte> code) {
    namespace fs = std::filesystem;
    const fs::path folder = fs::temp_directory_path() / concat("pixmill-kernel-", std::random_device()());
    fs::create_directory(folder);
    std::ofstream(folder / "kernel", std::ios::binary)
        .write(reinterpret_cast<const char*>(code.data()), std::ssize(code));
    const std::string command = concat("cd \"", folder.string(), "\" && \"", tool, "\" ", options, " kernel");
    const int status = std::system(command.c_str());  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
    fs::remove_all(folder);
    return status == 0;
}

}  // namespace pixmill::test
