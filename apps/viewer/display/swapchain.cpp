#include "display/swapchain.hpp"

#include <algorithm>

#include "messages/errors.hpp"

namespace pixmill::view {
namespace {

// A copy moves bytes as they are, so the sRGB formats serve as well as the others.
VkSurfaceFormatKHR choose_format(const Gpu& gpu) {
    const auto offered = listed<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, gpu.physical, gpu.surface());
    for (const VkFormat wanted :
         {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_SRGB}) {
        for (const VkSurfaceFormatKHR& format : offered) {
            if (format.format == wanted && format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
        }
    }
    throw apps::Failure("the display offers no format with 8 bits for each colour");
}

VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR& surface, Size wanted) {
    if (surface.currentExtent.width != UINT32_MAX) return surface.currentExtent;
    return {std::clamp<uint32_t>(wanted.width, surface.minImageExtent.width, surface.maxImageExtent.width),
            std::clamp<uint32_t>(wanted.height, surface.minImageExtent.height, surface.maxImageExtent.height)};
}

void change_layout(const CommandBuffer& commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkAccessFlags write = VK_ACCESS_TRANSFER_WRITE_BIT;
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = from == VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL ? write : 0,
                                      .dstAccessMask = to == VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL ? write : 0,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands.handle(), VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &change);
}

}  // namespace

Swapchain::Swapchain(const Gpu& gpu, Size wanted) : gpu_(gpu) {
    constexpr std::string_view kDoing = "making the window's images";
    VkSurfaceCapabilitiesKHR surface;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu.physical, gpu.surface(), &surface), kDoing);
    if ((surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0) {
        throw apps::Failure(gpu.name() + " cannot copy pixels to this display");
    }
    const VkExtent2D extent = choose_extent(surface, wanted);
    if (extent.width == 0 || extent.height == 0) return;
    size_ = {static_cast<int>(extent.width), static_cast<int>(extent.height)};

    const VkSurfaceFormatKHR format = choose_format(gpu);
    blue_first_ = format.format == VK_FORMAT_B8G8R8A8_UNORM || format.format == VK_FORMAT_B8G8R8A8_SRGB;
    const VkFlags first_alpha_mode = surface.supportedCompositeAlpha & -surface.supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = gpu.surface(),
                                        .minImageCount = surface.minImageCount,
                                        .imageFormat = format.format,
                                        .imageColorSpace = format.colorSpace,
                                        .imageExtent = extent,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                        .preTransform = surface.currentTransform,
                                        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(first_alpha_mode),
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE};
    swapchain_ = vulkan::make(gpu.handle, vkCreateSwapchainKHR, vkDestroySwapchainKHR, info, kDoing);
    images_ = listed<VkImage>(vkGetSwapchainImagesKHR, gpu.handle, swapchain_.get());

    const VkSemaphoreCreateInfo binary{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    acquired_ = vulkan::make(gpu.handle, vkCreateSemaphore, vkDestroySemaphore, binary, kDoing);
    drawn_.resize(images_.size());
    for (Owned<VkSemaphore>& drawn : drawn_)
        drawn = vulkan::make(gpu.handle, vkCreateSemaphore, vkDestroySemaphore, binary, kDoing);
}

bool Swapchain::show(CommandBuffer& commands, const Buffer& pixels) {
    VkSwapchainKHR swapchain = swapchain_.get();
    uint32_t index = 0;
    VkResult result =
        vkAcquireNextImageKHR(gpu_.handle, swapchain, UINT64_MAX, acquired_.get(), VK_NULL_HANDLE, &index);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        commands.submit();
        commands.wait();
        return false;
    }
    check(result, "taking the window's next image");

    const VkBufferImageCopy whole{
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {static_cast<uint32_t>(size_.width), static_cast<uint32_t>(size_.height), 1}};
    change_layout(commands, images_[index], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands.handle(), pixels.handle(), images_[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                           &whole);
    change_layout(commands, images_[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    commands.wait_for(acquired_.get());
    VkSemaphore drawn = drawn_[index].get();
    commands.signal(drawn);
    commands.submit();

    const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &drawn,
                                   .swapchainCount = 1,
                                   .pSwapchains = &swapchain,
                                   .pImageIndices = &index};
    result = vkQueuePresentKHR(gpu_.queue, &present);
    commands.wait();
    if (result == VK_ERROR_OUT_OF_DATE_KHR) return false;
    check(result, "showing a picture");
    return true;
}

}  // namespace pixmill::view
