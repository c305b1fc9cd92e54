#include <coframe/coframe.hpp>
#include <coframe/trace.hpp>

#include <iostream>
#include <sstream>

int main() {
    std::ostringstream json;
    {
        coframe::scheduler scripts;
        coframe::trace_writer trace{scripts, json};
        scripts.spawn("night watch", coframe::frames(1));
        scripts.tick();
    }

    std::cout << "The trace has " << json.str().size() << " bytes\n";
    return json.str().find("night watch") != std::string::npos ? 0 : 1;
}
