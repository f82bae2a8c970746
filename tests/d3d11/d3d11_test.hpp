// What tests on Direct3D 11 need, written as a caller of pixmill would write it.
#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "gpu/gpu_cases.hpp"
#include "gpu/small_kernels.hpp"
#include "pixmill/d3d11.hpp"
#include "support/long_mode.hpp"
#include "support/texture_jobs.hpp"

// Last, since windows.h has macros for words that those use.
#include "backends/d3d11/texture_formats.hpp"
#include "drivers/d3d11/adapters.hpp"
#include "drivers/d3d11/shader.hpp"

namespace pixmill::test {

using d3d11::ComPtr;

constexpr UINT kReadAndWritten = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;

inline D3D11_TEXTURE2D_DESC texture_desc(DXGI_FORMAT format, UINT width, UINT height,
                                         UINT bind_flags = kReadAndWritten) {
    return {width, height, 1, 1, format, {1, 0}, D3D11_USAGE_DEFAULT, bind_flags, 0, 0};
}

// Every Windows has a device, if only in software, so these never skip.
class D3D11Test : public testing::Test {
protected:
    static const d3d11::Device& device() {
        static const auto* const shared = new d3d11::Device(d3d11::make_device(0).Get());
        return *shared;
    }
    static ID3D11DeviceContext* context() { return device().context(); }

    static ComPtr<ID3D11Texture2D> make_texture(const D3D11_TEXTURE2D_DESC& described) {
        ComPtr<ID3D11Texture2D> texture;
        device().check(device().get()->CreateTexture2D(&described, nullptr, texture.GetAddressOf()),
                       "making a texture");
        return texture;
    }

    static ComPtr<ID3D11Buffer> make_buffer(UINT bytes, UINT bind_flags = kReadAndWritten,
                                            UINT misc_flags = D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS) {
        const D3D11_BUFFER_DESC described{bytes, D3D11_USAGE_DEFAULT, bind_flags, 0, misc_flags, 0};
        ComPtr<ID3D11Buffer> buffer;
        device().check(device().get()->CreateBuffer(&described, nullptr, buffer.GetAddressOf()), "making a buffer");
        return buffer;
    }

    static ComPtr<ID3D11Buffer> upload(std::span<const std::byte> bytes) {
        std::vector padded(bytes.begin(), bytes.end());
        padded.resize(round_up<size_t>(bytes.size(), 16));
        return device().make_buffer(std::ssize(padded), d3d11::Use::raw, padded.data());
    }

    static void download(ID3D11Buffer* buffer, std::span<std::byte> bytes) {
        const auto staging = device().make_buffer(std::ssize(bytes), d3d11::Use::download);
        context()->CopyResource(staging.Get(), buffer);
        device().map(staging.Get(), D3D11_MAP_READ,
                     [&](const std::byte* data, int64_t /*pitch*/) { std::memcpy(bytes.data(), data, bytes.size()); });
    }

    template <class Call>
    static testing::AssertionResult fails(Status status, std::string_view part, Call call) {
        try {
            call();
            return testing::AssertionFailure() << "nothing failed";
        } catch (const Error& error) {
            const bool is_expected =
                error.status() == status && std::string_view(error.what()).find(part) != std::string_view::npos;
            return testing::AssertionResult(is_expected)
                   << "status " << static_cast<int>(error.status()) << ": " << error.what();
        }
    }
};

// Replaces a method of every object of one class for its lifetime, to play what Wine never does by itself.
template <class Interface, class Result, class... Arguments>
class Replaced {
public:
    using Function = Result(Interface*, Arguments...);

    Replaced(std::type_identity_t<Interface>* object, Result (Interface::*method)(Arguments...),
             std::function<Function> replacement) {
        // In the Itanium ABI, a virtual method's pointer starts with one more than its offset in the table.
        uintptr_t offset = 0;
        std::memcpy(&offset, &method, sizeof(offset));
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the offset counts bytes.
        entry_ = *reinterpret_cast<Function***>(object) + offset / sizeof(void*);
        DWORD before = 0;
        VirtualProtect(entry_, sizeof(void*), PAGE_EXECUTE_READWRITE, &before);
        current = std::move(replacement);
        original =
            std::exchange(*entry_, [](Interface* self, Arguments... arguments) { return current(self, arguments...); });
    }
    ~Replaced() { *entry_ = original; }
    Replaced(const Replaced&) = delete;
    Replaced& operator=(const Replaced&) = delete;

    Function* original = nullptr;

private:
    static inline std::function<Function> current;
    Function** entry_;
};

}  // namespace pixmill::test
