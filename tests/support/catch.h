#pragma once

// The parts of Catch2 that the tests use, under the same names in versions 2 and 3.
#if CATCH_MAJOR >= 3
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
#else
#include <catch2/catch.hpp>
// NOLINTNEXTLINE(readability-identifier-naming): the name in version 3.
inline auto ContainsSubstring(const std::string& text) { return Catch::Contains(text); }
#endif
