#include "export/page.hpp"

#include "base/embedded.hpp"
#include "base/language.hpp"
#include "export/markup.hpp"
#include "export/svg.hpp"

namespace locklab {
namespace {

/// The colours of the pictures, for the text around them.
std::string pageColors() {
  using drawing::Hue;
  using drawing::Ink;
  std::string css;
  for (const auto& [name, hue] :
       {std::pair{"text", Hue::text}, std::pair{"faint", Hue::faint}, std::pair{"line", Hue::line},
        std::pair{"bad", Hue::bad}, std::pair{"accent", Hue::accent}}) {
    css += fmt::format(":root {{ --{0}: {1}; --{0}-tint: {2}; }}\n", name, cssColorOf({hue}),
                       cssColorOf(Ink{hue}.tinted(0.11F)));
  }
  for (const WorkerId worker : firstWorkers(drawing::workerColors)) {
    css += fmt::format(".{} {{ --ink: {}; --tint: {}; }}\n", classOf(worker),
                       cssColorOf(Ink::of(worker)), cssColorOf(Ink::of(worker).tinted(0.18F)));
  }
  return css;
}

std::string pageControls(PageKind kind) {
  const auto button = [](std::string_view id, const std::string& text) {
    return fmt::format("<button type=\"button\" id=\"{}\">{}</button>\n", id, escaped(text));
  };
  return element(
      "nav",
      (kind == PageKind::course ? button("to-contents", translated("Contents")) : "") +
          button("show-all", translated("Show all")) +
          button("show-steps", translated("Step through")) +
          fmt::format(R"(<input type="range" id="slider" min="0" value="0" aria-label="{}">)",
                      escaped(translated("The step shown"))) +
          button("back", translated("Back")) + button("next", translated("Next")) +
          (kind == PageKind::course ? button("next-lesson", translated("Next lesson")) : ""),
      "controls");
}

}  // namespace

std::string htmlPage(std::string_view title, std::string_view articles, PageKind kind) {
  const bool steps = kind != PageKind::still;
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"{}\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'{}\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "{}{}{}</head>\n<body>\n{}{}{}</body>\n</html>\n",
      currentLanguage(), steps ? "; script-src 'unsafe-inline'" : "", textIn("title", title),
      element("style", pageColors().append(findEmbedded("assets/handout.css").value_or(""))),
      steps ? element("script", findEmbedded("assets/handout.js").value_or("")) : "", articles,
      textIn("footer",
             translated("Lock Lab {}. Every reply came from a real Redis.", LOCKLAB_VERSION)),
      steps ? pageControls(kind) : "");
}

std::string pageHeader(std::string_view title, std::string_view subtitle) {
  return element("header", textIn("h1", title) + textIn("p", subtitle, "faint"));
}

std::string classOf(WorkerId worker) {
  return worker == WorkerId::nobody ? "nobody"
                                    : fmt::format("w{}", indexOf(worker) % drawing::workerColors);
}

}  // namespace locklab
