#pragma once

#include <map>
#include <string>

/// Each track's name, and its slices as text: "name@begin(slices inside)@end", in microseconds, with the
/// frame after a tick or turn and the state after a script. Throws unless the text is JSON in which every
/// track is named once, time never goes back and every slice has both ends.
std::map<std::string, std::string> read_trace(const std::string& text);
