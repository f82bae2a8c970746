#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <optional>
#include <system_error>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "system/files.hpp"

namespace pixmill::apps::system {
namespace {

std::atomic<bool> reads_cancelled;

std::atomic<int> deferrals;
std::atomic<int> deferred_signal;

// `name` may be a path as it was given.
[[noreturn]] void fail(std::string_view action, const std::string& name, int error = errno) {
    const std::error_code code(error, std::generic_category());
    throw Failure(text("cannot {} {}: {}", action, escaped(name), code.message()), code);
}

void die_of(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
}

// One request often arrives twice, from the terminal and from a parent, so a second one is deferred like the first.
void on_interrupt(int number) {
    if (deferrals == 0 && deferred_signal == 0) return die_of(number);
    deferred_signal = number;
}

size_t bytes_waiting(int descriptor) {
    int count = 0;
    return ioctl(descriptor, FIONREAD, &count) == 0 ? count : 0;
}

FileStatus describe(const struct stat& found) {
    const Kind kind = S_ISREG(found.st_mode)    ? Kind::regular
                      : S_ISDIR(found.st_mode)  ? Kind::directory
                      : S_ISFIFO(found.st_mode) ? Kind::pipe
                      : S_ISBLK(found.st_mode)  ? Kind::disk
                                                : Kind::other;
    return {kind, {static_cast<uint64_t>(found.st_dev), found.st_ino}, found.st_size};
}

std::optional<int> output_descriptor(std::string_view path) {
    if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
    for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
        const auto number = path.starts_with(folder) ? read_digits(path.substr(folder.size())) : std::nullopt;
        if (number && *number <= INT_MAX) return static_cast<int>(*number);
    }
    return std::nullopt;
}

// With its last slash, or empty.
std::string folder_of(const std::string& path) { return path.substr(0, name_start(path)); }

bool becomes_ready(int descriptor, short event) {
    constexpr int kTimeoutMs = 50;
    pollfd watched{descriptor, event, 0};
    return poll(&watched, 1, kTimeoutMs) > 0;
}

// The usual 64 KiB would wake both ends hundreds of times a frame. A refusal only costs speed.
void enlarge_pipe([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
    constexpr int kPipeBytes = 1 << 20;
    if (fcntl(descriptor, F_GETPIPE_SZ) < kPipeBytes) fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
#endif
}

// Whether a write that just failed should be tried again. Waits first if the pipe is full.
bool may_retry_write(int descriptor) {
    if (errno == EPIPE) throw ClosedPipe();
    if (errno != EAGAIN) return errno == EINTR;
    becomes_ready(descriptor, POLLOUT);
    return true;
}

int create_new(const std::string& path) {
    constexpr mode_t kEveryoneMayWrite = 0666;
    return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kEveryoneMayWrite);
}

int rename_unless_taken(const char* from, const char* to) {
#ifdef RENAME_NOREPLACE
    const int result = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
    if (result == 0 || errno == EEXIST) return result;
#endif
    // Not every file system can look and rename in one step.
    struct stat found {};
    if (lstat(to, &found) != 0) return std::rename(from, to);
    errno = EEXIST;
    return -1;
}

}  // namespace

std::vector<std::string> arguments(int count, char** values) { return {values + 1, values + count}; }

void prepare_process() {
    // If a standard stream is closed, the next file to be opened gets its number, and messages would be written into
    // it.
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2}) {
        if (std::signal(number, on_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);  // As under nohup.
    }
}

DeferredInterrupts::DeferredInterrupts() { ++deferrals; }
DeferredInterrupts::~DeferredInterrupts() { --deferrals; }

bool interrupted() { return deferred_signal != 0; }

void end_if_interrupted() {
    if (interrupted()) die_of(deferred_signal);
}

void flush_standard_output() {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
    pollfd watched{STDOUT_FILENO, POLLOUT, 0};
    const bool reader_left = poll(&watched, 1, 0) > 0 && (watched.revents & (POLLERR | POLLHUP)) != 0;
    if (!reader_left) fail("write", "standard output");
}

int terminal_columns() {
    constexpr int kUsualColumns = 80;
    if (isatty(STDERR_FILENO) == 0) return 0;
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

void cancel_reads() { reads_cancelled = true; }

FileStatus status_of(const std::string& path) {
    struct stat found {};
    const auto descriptor = output_descriptor(path);
    const int result = descriptor ? fstat(*descriptor, &found) : stat(path.c_str(), &found);
    return result == 0 ? describe(found) : FileStatus{};
}

bool names_open_file(const std::string& path) { return output_descriptor(path).has_value(); }

std::vector<std::string> list_folder(const std::string& folder) {
    const auto close_folder = [](DIR* opened) { closedir(opened); };
    const std::unique_ptr<DIR, decltype(close_folder)> listing(opendir(folder.empty() ? "." : folder.c_str()));
    std::vector<std::string> all;
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) all.emplace_back(entry->d_name);
    return all;
}

std::string link_target(std::string path) {
    constexpr int kMostLinks = 40;
    std::array<char, PATH_MAX> target{};
    for (int links = 0; links < kMostLinks; ++links) {
        const ssize_t length = readlink(path.c_str(), target.data(), target.size());
        if (length <= 0) return path;
        path = target[0] == '/' ? "" : folder_of(path);
        path.append(target.data(), length);
    }
    errno = ELOOP;
    fail("write", path);
}

File::File(int descriptor, const std::string& name) : descriptor_(descriptor), name_(escaped(name)) {
    kind_ = isatty(descriptor_) != 0 ? Kind::terminal : status().kind;
    if (kind_ == Kind::pipe) enlarge_pipe(descriptor_);
}

File File::open_to_read(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : path;
    const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) fail("read", name);
    return {descriptor, name};
}

File File::open_to_write(const std::string& path) {
    const std::string name = path == "-" ? "standard output" : path;
    const auto opened = output_descriptor(path);
    const int descriptor = opened ? dup(*opened) : open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) fail("write", name);
    return {descriptor, name};
}

File File::create(const std::string& path) {
    const int descriptor = create_new(path);
    if (descriptor < 0) fail("create", path);
    return {descriptor, path};
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

FileStatus File::status() const {
    struct stat found {};
    if (fstat(descriptor_, &found) != 0) fail("examine", name_);
    FileStatus result = describe(found);
    if (kind_ == Kind::terminal) result.kind = kind_;
    return result;
}

int64_t File::position() const {
    const off_t offset = lseek(descriptor_, 0, SEEK_CUR);
    if (offset < 0) fail("seek in", name_);
    return offset;
}

void File::seek(int64_t position) {
    if (lseek(descriptor_, position, SEEK_SET) < 0) fail("seek in", name_);
}

void File::resize(int64_t size) {
    if (ftruncate(descriptor_, size) != 0) fail("write", name_);
}

void File::sync() {
    if (fsync(descriptor_) != 0) fail("write", name_);
}

size_t File::read_some(std::span<std::byte> bytes) {
    while (!reads_cancelled) {
        if (kind_ != Kind::regular && interrupted()) {
            if (!left_at_interrupt_) left_at_interrupt_ = bytes_waiting(descriptor_);
            if (*left_at_interrupt_ == 0 || bytes_waiting(descriptor_) == 0) break;
        }
        if (kind_ != Kind::regular && !becomes_ready(descriptor_, POLLIN)) continue;
        const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
        if (count > 0 && left_at_interrupt_) *left_at_interrupt_ -= std::min<size_t>(count, *left_at_interrupt_);
        if (count >= 0) return count;
        if (errno != EINTR && errno != EAGAIN) fail("read", name_);
    }
    throw Failure(text("stopped reading {}", name_));
}

void File::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && !may_retry_write(descriptor_)) fail("write", name_);
        if (count > 0) bytes = bytes.subspan(count);
    }
}

void File::splice(std::span<const std::byte> bytes) {
#ifdef __linux__
    while (kind_ == Kind::pipe && !bytes.empty()) {
        const iovec part{const_cast<std::byte*>(bytes.data()), bytes.size()};
        const ssize_t count = vmsplice(descriptor_, &part, 1, 0);
        if (count < 0 && !may_retry_write(descriptor_)) break;  // Some sandboxes forbid the call.
        if (count > 0) bytes = bytes.subspan(count);
    }
#endif
    write(bytes);
}

void File::close() {
    if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail("write", name_);
}

TemporaryFile::TemporaryFile(const std::string& path) {
    constexpr mode_t kPermissions = 0777;
    struct stat earlier {};
    const bool replaces = stat(path.c_str(), &earlier) == 0;
    if (!replaces && errno != ENOENT) fail("write", path);

    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; ++attempt) {
        temporary_path_ = text("{}.pixmill-{}-{}.tmp", folder_of(path), getpid(), attempt);
        descriptor = create_new(temporary_path_);
        if (descriptor >= 0 || errno == EEXIST) continue;
        const int error = errno;
        fail(creating_beside(path), path, error);
    }
    if (replaces) fchmod(descriptor, earlier.st_mode & kPermissions);
    file_ = File(descriptor, path);
}

TemporaryFile::~TemporaryFile() {
    if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

bool rename_file(const std::string& from, const std::string& to, bool replace) {
    if ((replace ? std::rename(from.c_str(), to.c_str()) : rename_unless_taken(from.c_str(), to.c_str())) == 0)
        return true;
    if (!replace && errno == EEXIST) return false;
    fail("write", to);
}

}  // namespace pixmill::apps::system
