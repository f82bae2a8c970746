// A conversion written as one line of text, so that the pinned cases do not depend on any generator:
//
//     nv12 rgb24 37x11 seed=5 in-matrix=bt601 flip
//
// A fill has `fill` for its source, and colour=R,G,B,A. A line that ends in box=X0,Y0,X1,Y1 is a batch of that box.
#pragma once

#include <string>

#include "support/cases.hpp"

namespace pixmill::test {

// Throws on a word that it does not know.
Case parse_case(const std::string& line);

// FNV-1a of the destination's rows, as 16 hexadecimal digits.
std::string output_digest(const std::string& line, const Engine& engine);

}  // namespace pixmill::test
