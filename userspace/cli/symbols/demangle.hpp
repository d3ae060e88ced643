// SPDX-License-Identifier: MIT
#pragma once

#include "code_place.hpp"

namespace chainpmu::cli::symbols {

// Of a symbol of any language. The copies that a compiler makes of a function get its name.
function_name name_of_symbol(std::string_view symbol);

// Of C++ or Rust: without template arguments, the parameters of enclosing functions, and tags.
std::string shortened(std::string_view name);

} // namespace chainpmu::cli::symbols
