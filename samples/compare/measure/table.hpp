#pragma once

#include <iosfwd>

namespace compare {

/// Measures a crowd of battles in each of the three styles, and prints the figures as Markdown.
void print_table(std::ostream& out);

} // namespace compare
