// The pixmill program.
#include "commands/commands.hpp"
#include "flags/run.hpp"
#include "system/files.hpp"

namespace pixmill::apps {
namespace {

Commands all_commands() {
    return {convert_command(),
            generate_command(),
            compare_command(),
            probe_command(),
            formats_command(),
            devices_command(),
            explain_command(),
            check_command(),
            bench_command(),
            manual_command(all_commands),
            completion_command(all_commands)};
}

}  // namespace
}  // namespace pixmill::apps

int main(int argc, char** argv) {
    return pixmill::apps::run_program(pixmill::apps::all_commands, pixmill::apps::system::arguments(argc, argv));
}
