// A CUDA driver whose kernels do nothing, for pixmill check to catch. Every other call is the stand-in driver's.
extern "C" __attribute__((visibility("default"))) int cuLaunchKernelEx(const void*, void*, void**, void**) { return 0; }
