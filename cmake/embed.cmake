# Writes OUTPUT, a C++ file that holds each of PATHS under the matching one of NAMES.
set(entries "")
foreach(name path IN ZIP_LISTS NAMES PATHS)
  file(READ "${path}" hex HEX)
  file(SIZE "${path}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.hpp\"
std::span<const locklab::EmbeddedFile> locklab::embeddedFiles() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
")
