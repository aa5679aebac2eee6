# Merges and compiles po/LANGUAGE/*.po. Sets catalogue_names and catalogue_paths, for embedding.
find_program(MSGCAT msgcat REQUIRED)
find_program(MSGFMT msgfmt REQUIRED)
file(GLOB languages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/po/*/base.po")
foreach(language IN LISTS languages)
  cmake_path(GET language PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB areas CONFIGURE_DEPENDS "${folder}/*.po")
  add_custom_command(
    OUTPUT ${name}.mo
    COMMAND "${MSGCAT}" --use-first --force-po --output-file=${name}.po ${areas}
    COMMAND "${MSGFMT}" --output-file=${name}.mo ${name}.po
    BYPRODUCTS ${name}.po
    DEPENDS ${areas}
    COMMENT "Compiling the ${name} catalogue"
    VERBATIM)
  list(APPEND catalogue_names po/${name}.mo)
  list(APPEND catalogue_paths "${CMAKE_CURRENT_BINARY_DIR}/${name}.mo")
endforeach()
