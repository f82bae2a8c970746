#pragma once

#include "bench/platform.hpp"

namespace pixmill::bench {

// Frames in ordinary memory, the wall clock, and memcpy on the given number of threads.
class HostPlatform : public Platform {
public:
    explicit HostPlatform(int threads);
    ~HostPlatform() override;

    [[nodiscard]] Memory memory() const override { return Memory::host; }
    [[nodiscard]] size_t cache_bytes() const override;
    [[nodiscard]] std::string card() const override { return {}; }
    [[nodiscard]] std::string method() const override;

    Buffer allocate(size_t bytes) override;
    void set(std::byte* to, std::byte value, size_t bytes) override;
    void transfer(std::byte* to, const std::byte* from, size_t bytes) override;

    void copy(std::byte* to, const std::byte* from, size_t bytes) override;
    void convert(const Converter& converter, std::span<const Frame> sources,
                 std::span<const Frame> destinations) override;
    void wait() override {}

    double time(const Step& step, int repeats) override;

private:
    class Copiers;
    int threads_;
    std::unique_ptr<Copiers> copiers_;
};

}  // namespace pixmill::bench
