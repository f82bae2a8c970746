// An exporter: the host application pushes bottom-up float frames that live only until its callback returns, and
// libx265 encodes each while the next ones are converted.
//
//     example_export OUT.hevc [FRAMES]
#include <x265.h>

#include <deque>
#include <fstream>
#include <iostream>
#include <pixmill/pixmill.hpp>

namespace {

constexpr int kWidth = 640;
constexpr int kHeight = 360;
constexpr int kDepth = 3;

class Encoder {
public:
    explicit Encoder(const char* path) : api_(x265_api_get(10)) {
        if (api_ == nullptr) throw std::runtime_error("this libx265 has no 10-bit encoder");
        settings_ = {api_->param_alloc(), api_->param_free};
        api_->param_default_preset(settings_.get(), "ultrafast", nullptr);
        settings_->sourceWidth = kWidth;
        settings_->sourceHeight = kHeight;
        settings_->bRepeatHeaders = 1;
        for (const auto& [key, value] : {std::pair{"fps", "25"}, {"colormatrix", "bt709"}, {"log-level", "error"}}) {
            api_->param_parse(settings_.get(), key, value);
        }
        encoder_ = {api_->encoder_open(settings_.get()), api_->encoder_close};
        if (!encoder_) throw std::runtime_error("libx265 refused the settings");
        file_.open(path, std::ios::binary);
    }

    // libx265 copies the picture before it returns.
    void encode(const pixmill::Frame& frame) {
        x265_picture picture;
        api_->picture_init(settings_.get(), &picture);
        for (int plane = 0; plane < 3; ++plane) {
            picture.planes[plane] = frame.planes[plane];
            picture.stride[plane] = static_cast<int>(frame.strides[plane]);
        }
        picture.pts = frames_++;
        write(&picture);
    }

    void finish() {
        while (write(nullptr)) continue;
        if (!file_.flush()) throw std::runtime_error("the output could not be written");
    }

private:
    bool write(x265_picture* picture) {
        x265_nal* units = nullptr;
        uint32_t count = 0;
        const int pictures = api_->encoder_encode(encoder_.get(), &units, &count, picture, nullptr);
        if (pictures < 0) throw std::runtime_error("libx265 failed");
        for (const x265_nal& unit : std::span(units, count)) {
            file_.write(reinterpret_cast<const char*>(unit.payload), unit.sizeBytes);
        }
        return pictures > 0;
    }

    const x265_api* api_;
    std::shared_ptr<x265_param> settings_;
    std::shared_ptr<x265_encoder> encoder_;
    std::ofstream file_;
    int64_t frames_ = 0;
};

class Exporter {
public:
    explicit Exporter(const char* path) : encoder_(path) {}

    // The host's callback. The format's name says that the rows run upwards, so no flip is asked for.
    void push_frame(const float* pixels, int64_t row_bytes) {
        pixmill::PooledFrame picture = pool_.acquire();
        const pixmill::QueuedJob job = queue_.submit(pixmill::Frame({pixels}, {row_bytes}), picture);
        waiting_.push_back({std::move(picture), job});
        try {
            if (waiting_.size() == kDepth) encode_oldest();
        } catch (...) {
            job.wait_source_released();
            throw;
        }
        job.wait_source_released();
    }

    void finish() {
        while (!waiting_.empty()) encode_oldest();
        encoder_.finish();
    }

private:
    struct Waiting {
        pixmill::PooledFrame picture;
        pixmill::QueuedJob job;
    };

    void encode_oldest() {
        waiting_.front().job.wait();
        encoder_.encode(waiting_.front().picture);
        waiting_.pop_front();
    }

    Encoder encoder_;
    pixmill::Converter convert_{{"vuya_4444_32f_709", kWidth, kHeight}, {"yuv420p10le"}};
    pixmill::FramePool pool_{convert_.destination(), {.frames = kDepth}};
    std::deque<Waiting> waiting_;
    pixmill::Queue queue_{convert_, {.depth = kDepth}};  // Last, so that it finishes before the frames are freed.
};

// Stands for the host application: a ramp from black at the bottom to white at the top, which fades out.
void render(std::vector<float>& pixels, float brightness) {
    for (size_t pixel = 0; pixel < pixels.size() / 4; ++pixel) {
        const size_t row = pixel / kWidth;
        pixels[4 * pixel + 2] = brightness * static_cast<float>(row) / (kHeight - 1);
    }
}

}  // namespace

int main(int count, char** arguments) try {
    if (count < 2) throw std::runtime_error("usage: example_export OUT.hevc [FRAMES]");
    const int frames = count > 2 ? std::stoi(arguments[2]) : 50;
    std::vector<float> pixels(size_t{4} * kWidth * kHeight);
    Exporter exporter(arguments[1]);
    for (int frame = 0; frame < frames; ++frame) {
        render(pixels, 1 - static_cast<float>(frame) / static_cast<float>(frames));
        exporter.push_frame(pixels.data(), kWidth * 4 * sizeof(float));
    }
    exporter.finish();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
