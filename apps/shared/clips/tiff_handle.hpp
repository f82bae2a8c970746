// libtiff's handle for a picture in our own input, or in memory.
#pragma once

#include <tiffio.h>

#include <exception>

#include "clips/byte_reader.hpp"

// libtiff brings seven more libraries, which would slow every start of the program. So where its soname is known, it
// is loaded on first use.
#ifdef PIXMILL_TIFF_SONAME
#define LIBTIFF(function) reinterpret_cast<decltype(&(function))>(pixmill::apps::tiff::symbol(#function))
#else
#define LIBTIFF(function) function
#endif

namespace pixmill::apps::tiff {

// Throws Failure if libtiff cannot be loaded.
void* symbol(const char* name);

class Handle {
public:
    // Reads the picture that starts at the input's position, and consumes nothing.
    explicit Handle(ByteReader& input);

    // Writes to `output`. The name is for messages.
    Handle(std::string& output, const std::string& name);

    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    [[nodiscard]] TIFF* get() const { return tiff_; }

    // Unless `succeeded`, throws with the first cause that libtiff gave.
    void check(bool succeeded) const;

    // The end of the furthest bytes that were read.
    [[nodiscard]] int64_t extent() const { return extent_; }

    // False if the file lacks the tag.
    template <class... Values>
    bool find(uint32_t tag, Values&... values) const {
        return LIBTIFF(TIFFGetField)(tiff_, tag, &values...) == 1;
    }

    template <class Value>
    [[nodiscard]] Value value_or(uint32_t tag, Value value) const {
        find(tag, value);
        return value;
    }

    template <class... Values>
    void set(uint32_t tag, Values... values) const {
        check(LIBTIFF(TIFFSetField)(tiff_, tag, values...) == 1);
    }

private:
    void open(const char* mode);
    [[nodiscard]] toff_t size() const;
    static tmsize_t on_read(thandle_t self, void* data, tmsize_t count);
    static tmsize_t on_write(thandle_t self, void* data, tmsize_t count);
    static toff_t on_seek(thandle_t self, toff_t offset, int origin);
    static int on_error(TIFF* tiff, void* self, const char* module, const char* pattern, va_list arguments);

    ByteReader* input_ = nullptr;
    std::string* output_ = nullptr;
    toff_t input_bytes_ = 0;  // For a pipe, the most that it may hold.
    std::string context_;
    toff_t position_ = 0;
    int64_t extent_ = 0;
    std::array<char, 256> error_{};
    bool ran_out_ = false;
    std::exception_ptr failure_;  // Exceptions may not cross libtiff's frames.
    TIFF* tiff_ = nullptr;
};

}  // namespace pixmill::apps::tiff
