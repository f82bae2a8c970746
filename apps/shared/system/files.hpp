// Files, pipes and the terminal. With memory.hpp, this is all that the program asks of the operating system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pixmill::apps::system {

// What follows the program's name, given main's parameters. On Windows it is turned into UTF-8.
std::vector<std::string> arguments(int count, char** values);

// Makes a closed pipe and a file size limit into errors, and lets DeferredInterrupts work.
void prepare_process();

// While one exists, Ctrl-C and other requests to stop do not end the process. They make interrupted() true and, once
// the bytes that a pipe already holds have been read, end any wait for input with a Failure.
class DeferredInterrupts {
public:
    DeferredInterrupts();
    DeferredInterrupts(const DeferredInterrupts&) = delete;
    DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
    ~DeferredInterrupts();
};

bool interrupted();

// Ends the process as a deferred interrupt would have, so that a shell's loop stops too.
void end_if_interrupted();

// Throws if text for standard output was lost, unless its reader has gone.
void flush_standard_output();

// The width of the terminal on standard error, or 0 if there is none.
int terminal_columns();

// Ends any wait for input, now and later, with a Failure.
void cancel_reads();

enum class Kind { missing, regular, directory, pipe, disk, terminal, other };

struct FileId {
    uint64_t device = 0;
    uint64_t number = 0;
    bool operator==(const FileId&) const = default;
};

struct FileStatus {
    Kind kind = Kind::missing;
    FileId id;
    int64_t size = 0;
};

// Where the last part of a path begins.
size_t name_start(std::string_view path);

// Follows links.
FileStatus status_of(const std::string& path);

// Whether the path means a file that is open already: "-", /dev/stdout, /dev/fd/3.
bool names_open_file(const std::string& path);

// The names in a folder; none if it cannot be read.
std::vector<std::string> list_folder(const std::string& folder);

// Every failure names the file and the cause.
class File {
public:
    // "-" is standard input or output. Neither call creates or empties a file.
    static File open_to_read(const std::string& path);
    static File open_to_write(const std::string& path);

    // Fails if the name is taken.
    static File create(const std::string& path);

    File() = default;
    File(File&& other) noexcept { *this = std::move(other); }
    File& operator=(File&& other) noexcept;
    ~File();

    [[nodiscard]] const std::string& name() const { return name_; }  // For messages.
    [[nodiscard]] FileStatus status() const;

    // For regular files only.
    [[nodiscard]] int64_t position() const;
    void seek(int64_t position);
    void resize(int64_t size);
    void sync();

    // Waits for at least one byte; 0 is the end.
    size_t read_some(std::span<std::byte> bytes);

    void write(std::span<const std::byte> bytes);

    // Lets a pipe refer to the memory in place of copying it. Its reader may pass the references on, so nothing tells
    // when they are dropped: the memory must never be written again, only replaced by Pages::renew.
    void splice(std::span<const std::byte> bytes);

    // Some file systems report a failed write only now.
    void close();

private:
    friend class Mapping;
    friend class TemporaryFile;
    File(int descriptor, const std::string& name);

    int descriptor_ = -1;
    std::string name_;
    Kind kind_ = Kind::missing;
    std::optional<size_t> left_at_interrupt_;
};

// A hidden file beside `path`, which is removed unless it is published or kept.
class TemporaryFile {
public:
    explicit TemporaryFile(const std::string& path);
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    File& file() { return file_; }

    // Closes the file, then as rename_file.
    bool publish(const std::string& path, bool replace);

    // Leaves the file under its hidden name, which is returned.
    std::string keep() { return std::exchange(temporary_path_, {}); }

private:
    static std::string creating_beside(const std::string& path);  // For the message if that fails.

    std::string temporary_path_;
    File file_;
};

// In one step. False if the name `to` is taken and may not be replaced.
bool rename_file(const std::string& from, const std::string& to, bool replace);

// Where a chain of symbolic links ends, whether or not a file is there.
std::string link_target(std::string path);

}  // namespace pixmill::apps::system
