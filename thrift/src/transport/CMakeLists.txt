find_package(OpenSSL 3 REQUIRED GLOBAL)
# Only the headers of these are needed here: they are loaded when a connection first uses Kerberos or a token.
pkg_check_modules(SASL_LIBRARIES REQUIRED libsasl2 mit-krb5-gssapi)

target_sources(hivelink_thrift PRIVATE channel.cpp connector.cpp cyrus.cpp framed.cpp http.cpp kerberos.cpp sasl.cpp
                                       socket.cpp tls.cpp tokens.cpp trust_store.cpp zookeeper.cpp ../health.cpp)
target_include_directories(hivelink_thrift SYSTEM PRIVATE ${SASL_LIBRARIES_INCLUDE_DIRS})
target_link_libraries(hivelink_thrift PRIVATE OpenSSL::SSL ${CMAKE_DL_LIBS})
# Beast 1.81 asserts on an empty chunked body that arrives in pieces, which it otherwise parses correctly.
set_source_files_properties(http.cpp TARGET_DIRECTORY hivelink_thrift PROPERTIES COMPILE_DEFINITIONS BOOST_DISABLE_ASSERTS)
