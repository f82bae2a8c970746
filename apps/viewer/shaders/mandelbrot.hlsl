// The Mandelbrot set. mandelbrot.ptx takes the same steps, each rounded by itself, so that both draw one picture.
struct Settings {
    float left;
    float top;
    float step;
    uint width;
    uint height;
    uint iterations;
};

[[vk::push_constant]] ConstantBuffer<Settings> settings;
[[vk::binding(0)]] RWStructuredBuffer<uint> pixels;

static const float kEscape = 256.0;

// A smoothed triangle wave from 0 to 255, with a period of 512.
uint wave(uint phase) {
    uint height = abs(int(phase & 511) - 256);
    return min((height * height * (768 - 2 * height)) >> 16, 255);
}

[numthreads(16, 8, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    if (thread.x >= settings.width || thread.y >= settings.height) return;

    precise float real = settings.left + float(thread.x) * settings.step;
    precise float imaginary = settings.top - float(thread.y) * settings.step;
    precise float x = 0.0;
    precise float y = 0.0;
    precise float xx = 0.0;
    precise float yy = 0.0;
    precise float size = 0.0;
    uint count = 0;
    do {
        y = (x + x) * y + imaginary;
        x = (xx - yy) + real;
        xx = x * x;
        yy = y * y;
        size = xx + yy;
        ++count;
    } while (size <= kEscape && count < settings.iterations);

    uint colour = 0;
    if (size > kEscape) {
        // A float's bits stand in for its logarithm, which smooths the bands in integers alone.
        uint phase = count * 8 - ((asuint(size) - asuint(kEscape)) >> 23);
        colour = wave(phase + 208) | wave(phase + 240) << 8 | wave(phase + 292) << 16;
    }
    pixels[thread.y * settings.width + thread.x] = colour | 0xFF000000;
}
