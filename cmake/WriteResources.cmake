# Script: writes FILES (relative to ROOT) as a C++ table to OUTPUT.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ ${ROOT}/${file} hex HEX)
  file(SIZE ${ROOT}/${file} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "      {\"${file}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/support/resources.h\"

std::span<const rotorlab::Resource> rotorlab::allResources() {
  static constexpr Resource table[] = {
${entries}  };
  return table;
}
")
