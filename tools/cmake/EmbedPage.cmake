# Joins the files in PAGE into one HTML document, and writes that to OUTPUT as C++.
# The SCRIPTS become one module, so their top-level names must all differ.
set(script "")
foreach(name IN LISTS SCRIPTS)
  file(READ ${PAGE}/${name} module)
  string(REGEX REPLACE "\nimport [^;]*;" "" module "\n${module}")
  string(REPLACE "\nexport " "\n" module "${module}")
  string(APPEND script "${module}")
endforeach()

file(READ ${PAGE}/style.css style)
file(READ ${PAGE}/index.html page)
string(REPLACE [[<link rel="stylesheet" href="style.css" />]] "<style>\n${style}</style>" page "${page}")
string(REPLACE [[<script type="module" src="main.js">]] "<script type=\"module\">${script}" page "${page}")

# As numbers, since compilers limit the length of a string literal.
string(HEX "${page}" digits)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "#include <string_view>

namespace tock::view {
std::string_view page_template() noexcept {
  static constexpr unsigned char bytes[] = {${bytes}};
  return {reinterpret_cast<const char*>(bytes), sizeof bytes};
}
}
")
