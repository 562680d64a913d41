pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

hivelink_library(core
  SOURCES src/call_scope.cpp src/environment.cpp src/error.cpp src/find_secrets.cpp src/huge_pages.cpp
          src/lex_statement.cpp src/lexer.cpp src/parallel.cpp src/reserved_words.cpp src/secrets.cpp src/source.cpp
          src/text.cpp src/text_buffer.cpp src/token_cursor.cpp
  PUBLIC Threads::Threads
  PRIVATE PkgConfig::utf8proc)
