#include "clips/tiff_handle.hpp"

#ifdef PIXMILL_TIFF_SONAME
#include <dlfcn.h>
#endif

#include <cstdio>
#include <cstring>

#include "clips/clip_info.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps::tiff {

#ifdef PIXMILL_TIFF_SONAME
void* symbol(const char* name) {
    const auto loaded = [](void* address) {
        if (address == nullptr)
            throw Failure(text("TIFF needs libtiff, which cannot be loaded: {}", escaped(dlerror())));
        return address;
    };
    static void* const library = loaded(dlopen(PIXMILL_TIFF_SONAME, RTLD_NOW | RTLD_LOCAL));
    return loaded(dlsym(library, name));
}
#endif

Handle::Handle(ByteReader& input)
    : input_(&input),
      input_bytes_(input.remaining().value_or(ByteReader::kMostBytesAhead)),
      context_(text("{} is a damaged TIFF", input.name())) {
    open("rm");
}

Handle::Handle(std::string& output, const std::string& name)
    : output_(&output), context_(text("cannot write {}", name)) {
    open("w");
}

Handle::~Handle() { LIBTIFF(TIFFClose)(tiff_); }

void Handle::open(const char* mode) {
    TIFFOpenOptions* options = LIBTIFF(TIFFOpenOptionsAlloc)();
    if (options == nullptr) throw std::bad_alloc();
    const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    LIBTIFF(TIFFOpenOptionsSetErrorHandlerExtR)(options, on_error, this);
    LIBTIFF(TIFFOpenOptionsSetWarningHandlerExtR)(options, ignore, nullptr);
    LIBTIFF(TIFFOpenOptionsSetMaxSingleMemAlloc)(options, ByteReader::kMostBytesAhead);
    const auto on_close = [](thandle_t) { return 0; };
    const auto on_size = [](thandle_t self) { return static_cast<Handle*>(self)->size(); };
    tiff_ = LIBTIFF(TIFFClientOpenExt)("TIFF", mode, this, on_read, on_write, on_seek, on_close, on_size, nullptr,
                                       nullptr, options);
    LIBTIFF(TIFFOpenOptionsFree)(options);
    check(tiff_ != nullptr);
    error_ = {};  // libtiff has got over these.
    ran_out_ = false;
}

void Handle::check(bool succeeded) const {
    if (succeeded) return;
    if (failure_) std::rethrow_exception(failure_);
    const std::string cause = error_[0] == '\0' ? "libtiff gives no cause" : escaped(error_.data());
    throw Failure(text("{}: {}", context_, ran_out_ ? text("it ends too soon ({})", cause) : cause));
}

toff_t Handle::size() const { return output_ != nullptr ? output_->size() : input_bytes_; }

tmsize_t Handle::on_read(thandle_t self, void* data, tmsize_t count) {
    Handle& handle = *static_cast<Handle*>(self);
    if (handle.input_ == nullptr || handle.position_ > INT64_MAX / 2) return 0;
    try {
        const auto offset = static_cast<int64_t>(handle.position_);
        const auto done = static_cast<int64_t>(
            handle.input_->peek_at(offset, {static_cast<std::byte*>(data), static_cast<size_t>(count)}));
        handle.position_ += done;
        handle.ran_out_ |= done < count;
        if (done > 0) handle.extent_ = std::max(handle.extent_, offset + done);
        return done;
    } catch (...) {
        handle.failure_ = std::current_exception();
        return 0;
    }
}

tmsize_t Handle::on_write(thandle_t self, void* data, tmsize_t count) {
    Handle& handle = *static_cast<Handle*>(self);
    if (handle.output_ == nullptr) return 0;
    try {
        std::string& output = *handle.output_;
        if (output.size() < handle.position_) output.resize(handle.position_);
        output.replace(handle.position_, count, static_cast<const char*>(data), count);
        handle.position_ += count;
        return count;
    } catch (...) {
        handle.failure_ = std::current_exception();
        return 0;
    }
}

toff_t Handle::on_seek(thandle_t self, toff_t offset, int origin) {
    Handle& handle = *static_cast<Handle*>(self);
    return handle.position_ = offset + (origin == SEEK_SET ? 0 : origin == SEEK_CUR ? handle.position_ : handle.size());
}

int Handle::on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* pattern, va_list arguments) {
    auto& error = static_cast<Handle*>(self)->error_;
    if (error[0] == '\0') std::vsnprintf(error.data(), error.size(), pattern, arguments);
    return 1;
}

}  // namespace pixmill::apps::tiff
