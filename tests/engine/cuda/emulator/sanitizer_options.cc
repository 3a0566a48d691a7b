// By default AddressSanitizer keeps 256 MB of freed memory from being used again, and the faults on fresh
// pages then take an eighth of the tests' time.
extern "C" const char* __asan_default_options() { return "quarantine_size_mb=16:malloc_context_size=4"; }
