// The calls of pixmill/vulkan.h.
#include "pixmill/vulkan.h"

#include <memory>

#include "api/boxes.hpp"
#include "api/converter.hpp"
#include "api/guard.hpp"
#include "api/views.hpp"
#include "backends/vulkan/recorder.hpp"

using namespace pixmill;
using namespace pixmill::api;

struct pixmill_vulkan_recorder {
    pixmill_vulkan_recorder(Plan conversion, const vulkan::Calls& calls, const pixmill_vulkan_device& device,
                            vulkan::Abilities abilities)
        : plan(std::move(conversion)),
          recorder(plan, calls, device.physical_device, device.device, std::move(abilities)) {}

    ProcessMark process;
    Plan plan;
    vulkan::Recorder recorder;
};

namespace {

void check_recording(const pixmill_vulkan_recorder& owner, VkCommandBuffer commands) {
    if (owner.process.is_inherited()) {
        fail(Status::unavailable,
             "the recorder was made before this process was forked, and its device cannot be used here");
    }
    if (commands == VK_NULL_HANDLE) refuse("the command buffer is null");
}

void record(const pixmill_vulkan_recorder& owner, VkCommandBuffer commands, const pixmill_frame* source,
            const pixmill_frame* destination, int first_row, int rows) {
    check_recording(owner, commands);
    Job job = make_job(owner.plan, source, destination, true);
    job.rows = checked_rows(owner.plan, first_row, rows);
    owner.recorder.record(commands, job);
}

}  // namespace

pixmill_status pixmill_vulkan_recorder_create(const pixmill_converter* converter, const pixmill_vulkan_device* device,
                                              pixmill_vulkan_recorder** recorder) {
    return guarded([&] {
        required(recorder, "place for the recorder") = nullptr;
        const Plan& plan = required(converter, "converter").plan();
        const pixmill_vulkan_device given = read_struct(device, "Vulkan device");
        if (given.instance == VK_NULL_HANDLE || given.physical_device == VK_NULL_HANDLE ||
            given.device == VK_NULL_HANDLE) {
            refuse("the Vulkan instance, physical device and device must all be given");
        }
        const VkDeviceCreateInfo& made_by = required(given.create_info, "Vulkan device's create_info");
        const vulkan::Calls calls(
            given.get_instance_proc_addr != nullptr ? given.get_instance_proc_addr : vulkan::system_loader(),
            given.instance);
        const vulkan::Features enabled = vulkan::read_features(made_by.pNext, made_by.pEnabledFeatures);
        auto made = std::make_unique<pixmill_vulkan_recorder>(
            plan, calls, given, vulkan::ask_abilities(calls, given.physical_device, enabled));
        made->recorder.prepare();
        *recorder = made.release();
    });
}

void pixmill_vulkan_recorder_destroy(pixmill_vulkan_recorder* recorder) {
    if (recorder != nullptr && recorder->process.is_inherited()) return abandon(recorder);
    delete recorder;
}

pixmill_status pixmill_vulkan_record(const pixmill_vulkan_recorder* recorder, VkCommandBuffer commands,
                                     const pixmill_frame* source, const pixmill_frame* destination) {
    return guarded([&] {
        const pixmill_vulkan_recorder& owner = required(recorder, "recorder");
        record(owner, commands, source, destination, 0, owner.plan.whole_destination.height);
    });
}

pixmill_status pixmill_vulkan_record_rows(const pixmill_vulkan_recorder* recorder, VkCommandBuffer commands,
                                          const pixmill_frame* source, const pixmill_frame* destination,
                                          int32_t first_row, int32_t rows) {
    return guarded([&] { record(required(recorder, "recorder"), commands, source, destination, first_row, rows); });
}

pixmill_status pixmill_vulkan_record_boxes(const pixmill_vulkan_recorder* recorder, VkCommandBuffer commands,
                                           const pixmill_box_batch* batch) {
    return guarded([&] {
        const pixmill_vulkan_recorder& owner = required(recorder, "recorder");
        check_recording(owner, commands);
        owner.recorder.record(commands, BoxBatchJob(owner.plan, batch, true));
    });
}
