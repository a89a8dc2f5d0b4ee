// The pictures of a Markdown file, which go into a folder beside it: key-figures/ for key.md.
#pragma once

#include <string>

#include "render/render.hpp"

namespace gradstep::cli {

/// Empty where the output is no regular file. It may be called from several threads.
decltype(render::Style::save_picture) picture_saver(const std::string& markdown_path);

}  // namespace gradstep::cli
