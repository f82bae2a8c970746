// Makes the window's pixels: the picture at its place and zoom, under the overlay. Red is a pixel's lowest byte.
struct Settings {
    float2 origin;  // Of the picture, in the window.
    float2 step;    // Picture pixels per window pixel.
    int2 picture;
    int2 window;
    int overlay_width;
    int overlay_zoom;
    int blue_first;
};

[[vk::push_constant]] ConstantBuffer<Settings> settings;
[[vk::binding(0)]] StructuredBuffer<uint> picture;
[[vk::binding(1)]] StructuredBuffer<uint> overlay;  // A byte for each pixel.
[[vk::binding(2)]] RWStructuredBuffer<uint> window;

static const uint kBackground = 32;
static const uint kPanel = 1;
static const uint kText = 2;
static const int kMostTaps = 8;

// The nearest pixel when zoomed in, so that each can be told apart, and the mean of those covered when zoomed out.
uint3 picture_at(int2 at) {
    float2 corner = (float2(at) - settings.origin) * settings.step;
    float2 centre = corner + 0.5 * settings.step;
    if (any(centre < 0.0) || any(centre >= float2(settings.picture))) return kBackground;

    int2 taps = clamp(int2(ceil(settings.step)), 1, kMostTaps);
    uint3 sum = 0;
    for (int y = 0; y < taps.y; ++y) {
        for (int x = 0; x < taps.x; ++x) {
            float2 place = corner + (float2(x, y) + 0.5) / float2(taps) * settings.step;
            int2 tap = clamp(int2(place), 0, settings.picture - 1);
            uint pixel = picture[tap.y * settings.picture.x + tap.x];
            sum += uint3(pixel, pixel >> 8, pixel >> 16) & 255;
        }
    }
    uint count = taps.x * taps.y;
    return (sum + count / 2) / count;
}

[numthreads(16, 8, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    int2 at = int2(thread.xy);
    if (any(at >= settings.window)) return;

    uint3 colour = picture_at(at);
    int2 cell = at / settings.overlay_zoom;
    int index = cell.y * settings.overlay_width + cell.x;
    uint mark = overlay[index / 4] >> (index % 4 * 8) & 255;
    if (mark == kPanel) colour /= 4;
    if (mark == kText) colour = 255;
    if (settings.blue_first != 0) colour = colour.bgr;
    window[at.y * settings.window.x + at.x] = colour.r | colour.g << 8 | colour.b << 16 | 0xFF000000;
}
