// expect: name the guard, or it runs at once
#include <coframe/finally.hpp>

void show(bool& visible) {
    coframe::finally{[&] { visible = false; }};
}
