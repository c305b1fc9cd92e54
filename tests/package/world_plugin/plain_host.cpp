// Usage: plain_host PLUGIN TEXT. It fails unless the plug-in's report has that text.

#include <dlfcn.h>
#include <iostream>
#include <string>

int main(int count, char** arguments) {
    void* plugin = count == 3 ? dlopen(arguments[1], RTLD_NOW) : nullptr;
    if (!plugin) return 2;
    const std::string report = reinterpret_cast<const char* (*)()>(dlsym(plugin, "play"))();
    std::cout << report << '\n';
    return report.find(arguments[2]) == std::string::npos ? 1 : 0;
}
