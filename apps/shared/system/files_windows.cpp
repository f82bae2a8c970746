// Paths are UTF-8 here as everywhere else. Frames bypass the C library, whose text mode would change their bytes.
#include <io.h>
#include <windows.h>

#include <shellapi.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "system/files.hpp"

namespace pixmill::apps::system {
namespace {

constexpr size_t kLargestTransfer = size_t{16} << 20;  // Network drives refuse much more.

std::atomic<bool> reads_cancelled;
std::atomic<HANDLE> being_read;

std::atomic<int> deferrals;
std::atomic<bool> interrupt_deferred;

std::wstring widen(std::string_view bytes) {
    std::wstring wide(bytes.size(), L'\0');
    const int size = static_cast<int>(bytes.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, bytes.data(), size, wide.data(), size));
    return wide;
}

std::string narrow(std::wstring_view wide) {
    std::string bytes(3 * wide.size(), '\0');
    const int size = static_cast<int>(wide.size());
    bytes.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, bytes.data(), 3 * size, nullptr, nullptr));
    return bytes;
}

[[noreturn]] void fail(std::string_view action, const std::string& name, DWORD error = GetLastError()) {
    std::wstring cause(512, L'\0');
    cause.resize(FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                                cause.data(), static_cast<DWORD>(cause.size()), nullptr));
    cause.erase(cause.find_last_not_of(L". \r\n") + 1);
    throw Failure(
        text("cannot {} {}: {}", action, escaped(name), cause.empty() ? text("error {}", error) : narrow(cause)),
        std::error_code(static_cast<int>(error), std::system_category()));
}

bool other_end_left(DWORD error) {
    return error == ERROR_BROKEN_PIPE || error == ERROR_NO_DATA || error == ERROR_PIPE_NOT_CONNECTED;
}

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

// Others may read, write and delete the file meanwhile, as on other systems. The last flag lets folders be opened.
HANDLE open_path(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING) {
    return CreateFileW(widen(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       creation, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

HANDLE open_standard(DWORD which) {
    HANDLE copy = nullptr;
    const HANDLE self = GetCurrentProcess();
    const bool copied = DuplicateHandle(self, GetStdHandle(which), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) != 0;
    return copied ? copy : INVALID_HANDLE_VALUE;
}

int descriptor_of(HANDLE handle, std::string_view action, const std::string& name) {
    if (handle == INVALID_HANDLE_VALUE) fail(action, name);
    const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(handle), 0);
    if (descriptor >= 0) return descriptor;
    CloseHandle(handle);
    fail(action, name, ERROR_TOO_MANY_OPEN_FILES);
}

// Pipes have no numbers, so each look at one gets a new one.
FileStatus pipe_status() {
    static std::atomic<uint64_t> looks;
    return {Kind::pipe, {~uint64_t{0}, ++looks}};
}

FileStatus describe(HANDLE handle) {
    const DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_PIPE) return pipe_status();
    DWORD mode = 0;
    BY_HANDLE_FILE_INFORMATION found{};
    if (type != FILE_TYPE_DISK || GetFileInformationByHandle(handle, &found) == 0) {
        return {GetConsoleMode(handle, &mode) != 0 ? Kind::terminal : Kind::other, {}};
    }
    return {(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? Kind::directory : Kind::regular,
            {found.dwVolumeSerialNumber, uint64_t{found.nFileIndexHigh} << 32 | found.nFileIndexLow},
            int64_t{found.nFileSizeHigh} << 32 | found.nFileSizeLow};
}

bool names_pipe(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return lower_case(path).starts_with("//./pipe/");
}

UINT earlier_code_page = 0;
void restore_code_page() { SetConsoleOutputCP(earlier_code_page); }

// Runs on a thread of its own. When the console closes, Windows ends the process as soon as this returns, so it waits
// for end_if_interrupted instead.
BOOL WINAPI on_interrupt(DWORD /*event*/) {
    if (deferrals > 0 || interrupt_deferred) {
        interrupt_deferred = true;
        cancel_reads();
        Sleep(INFINITE);
    }
    restore_code_page();
    return FALSE;
}

}  // namespace

std::vector<std::string> arguments(int /*count*/, char** /*values*/) {
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> all;
    for (int index = 1; index < count; ++index) all.push_back(narrow(wide[index]));
    LocalFree(wide);
    return all;
}

void prepare_process() {
    earlier_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit(restore_code_page);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

DeferredInterrupts::DeferredInterrupts() { ++deferrals; }
DeferredInterrupts::~DeferredInterrupts() { --deferrals; }

bool interrupted() { return interrupt_deferred; }

void end_if_interrupted() {
    if (!interrupted()) return;
    restore_code_page();
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

void flush_standard_output() {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
    const DWORD error = _doserrno;
    if (GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) != FILE_TYPE_PIPE) fail("write", "standard output", error);
}

int terminal_columns() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) == 0) return 0;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

void cancel_reads() {
    reads_cancelled = true;
    // A read that has passed the check above but not yet begun cannot be cancelled, hence the loop.
    while (const HANDLE handle = being_read) {
        CancelIoEx(handle, nullptr);
        Sleep(1);
    }
}

FileStatus status_of(const std::string& path) {
    if (names_pipe(path)) return pipe_status();  // Opening it would use up the server's connection.
    const HANDLE handle = path == "-" ? open_standard(STD_OUTPUT_HANDLE) : open_path(path, 0);
    if (handle == INVALID_HANDLE_VALUE) return {};
    const FileStatus status = describe(handle);
    CloseHandle(handle);
    return status;
}

bool names_open_file(const std::string& path) { return path == "-"; }

std::vector<std::string> list_folder(const std::string& folder) {
    WIN32_FIND_DATAW entry{};
    const HANDLE listing =
        FindFirstFileW(widen(name_start(folder) == folder.size() ? folder + "*" : folder + "/*").c_str(), &entry);
    if (listing == INVALID_HANDLE_VALUE) return {};
    std::vector<std::string> all{narrow(entry.cFileName)};
    while (FindNextFileW(listing, &entry) != 0) all.push_back(narrow(entry.cFileName));
    FindClose(listing);
    return all;
}

std::string link_target(std::string path) {
    const DWORD attributes = GetFileAttributesW(widen(path).c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) return path;
    const HANDLE handle = open_path(path, 0);
    if (handle == INVALID_HANDLE_VALUE) fail("write", path);
    std::wstring target(UNICODE_STRING_MAX_CHARS + 1, L'\0');
    target.resize(GetFinalPathNameByHandleW(handle, target.data(), static_cast<DWORD>(target.size()), 0));
    CloseHandle(handle);
    return target.empty() ? path : narrow(target);
}

File::File(int descriptor, const std::string& name) : descriptor_(descriptor), name_(escaped(name)) {
    kind_ = status().kind;
}

File File::open_to_read(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : path;
    return {descriptor_of(path == "-" ? open_standard(STD_INPUT_HANDLE) : open_path(path, GENERIC_READ), "read", name),
            name};
}

File File::open_to_write(const std::string& path) {
    const std::string name = path == "-" ? "standard output" : path;
    const HANDLE handle = path == "-" ? open_standard(STD_OUTPUT_HANDLE) : open_path(path, GENERIC_WRITE);
    return {descriptor_of(handle, "write", name), name};
}

File File::create(const std::string& path) {
    return {descriptor_of(open_path(path, GENERIC_WRITE, CREATE_NEW), "create", path), path};
}

File::~File() {
    if (descriptor_ >= 0) _close(descriptor_);
}

FileStatus File::status() const { return describe(handle_of(descriptor_)); }

int64_t File::position() const {
    LARGE_INTEGER offset{};
    if (SetFilePointerEx(handle_of(descriptor_), {}, &offset, FILE_CURRENT) == 0) fail("seek in", name_);
    return offset.QuadPart;
}

void File::seek(int64_t position) {
    LARGE_INTEGER offset{};
    offset.QuadPart = position;
    if (SetFilePointerEx(handle_of(descriptor_), offset, nullptr, FILE_BEGIN) == 0) fail("seek in", name_);
}

void File::resize(int64_t size) {
    seek(size);
    if (SetEndOfFile(handle_of(descriptor_)) == 0) fail("write", name_);
}

void File::sync() {
    if (FlushFileBuffers(handle_of(descriptor_)) == 0) fail("write", name_);
}

size_t File::read_some(std::span<std::byte> bytes) {
    const HANDLE handle = handle_of(descriptor_);
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), kLargestTransfer));
    DWORD count = 0;
    bool read = false;
    being_read = handle;
    // An empty write to a pipe reads like its end, but the pipe is still there afterwards.
    const auto pipe_is_open = [&] { return PeekNamedPipe(handle, nullptr, 0, nullptr, nullptr, nullptr) != 0; };
    do {
        read = !reads_cancelled && ReadFile(handle, bytes.data(), wanted, &count, nullptr) != 0;
    } while (read && count == 0 && wanted > 0 && kind_ == Kind::pipe && pipe_is_open());
    const DWORD error = GetLastError();
    being_read = nullptr;
    if (reads_cancelled) throw Failure(text("stopped reading {}", name_));
    if (!read && !other_end_left(error) && error != ERROR_MORE_DATA && error != ERROR_HANDLE_EOF)
        fail("read", name_, error);
    return count;
}

void File::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const auto wanted = static_cast<DWORD>(std::min(bytes.size(), kLargestTransfer));
        DWORD count = 0;
        if (WriteFile(handle_of(descriptor_), bytes.data(), wanted, &count, nullptr) == 0) {
            if (other_end_left(GetLastError())) throw ClosedPipe();
            fail("write", name_);
        }
        bytes = bytes.subspan(count);
    }
}

void File::splice(std::span<const std::byte> bytes) { write(bytes); }

void File::close() {
    if (descriptor_ >= 0 && _close(std::exchange(descriptor_, -1)) != 0) fail("write", name_, _doserrno);
}

TemporaryFile::TemporaryFile(const std::string& path) {
    HANDLE handle = INVALID_HANDLE_VALUE;
    for (int attempt = 0; handle == INVALID_HANDLE_VALUE; ++attempt) {
        temporary_path_ =
            text("{}.pixmill-{}-{}.tmp", path.substr(0, name_start(path)), GetCurrentProcessId(), attempt);
        handle = open_path(temporary_path_, GENERIC_WRITE, CREATE_NEW);
        const DWORD error = GetLastError();
        if (handle != INVALID_HANDLE_VALUE || error == ERROR_FILE_EXISTS) continue;
        fail(creating_beside(path), path, error);
    }
    file_ = File(descriptor_of(handle, "write", path), path);
}

TemporaryFile::~TemporaryFile() {
    file_ = File();
    if (!temporary_path_.empty()) DeleteFileW(widen(temporary_path_).c_str());
}

bool rename_file(const std::string& from, const std::string& to, bool replace) {
    const std::wstring wide_from = widen(from);
    const std::wstring wide_to = widen(to);
    if (MoveFileExW(wide_from.c_str(), wide_to.c_str(), replace ? MOVEFILE_REPLACE_EXISTING : 0) != 0) return true;
    const DWORD error = GetLastError();
    if (!replace && (error == ERROR_ALREADY_EXISTS || error == ERROR_FILE_EXISTS)) return false;
    fail("write", to, error);
}

}  // namespace pixmill::apps::system
