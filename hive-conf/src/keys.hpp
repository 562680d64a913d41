#pragma once

#include <array>
#include <string_view>

namespace hivelink::conf {

/// A setting that hivelink acts on. Where both spellings are set, `name` wins.
struct Key {
  std::string_view name;
  std::string_view old_name;
  std::string_view default_value;
};

namespace keys {

// clang-format off
inline constexpr Key
    uris{"metastore.thrift.uris", "hive.metastore.uris", ""},
    uri_selection{"metastore.thrift.uri.selection", "hive.metastore.uri.selection", "RANDOM"},
    discovery{"metastore.service.discovery.mode", "hive.metastore.service.discovery.mode", ""},
    zookeeper_namespace{"metastore.zookeeper.namespace", "hive.zookeeper.namespace", "hive_metastore"},
    zookeeper_port{"metastore.zookeeper.client.port", "hive.zookeeper.client.port", "2181"},
    catalog{"metastore.catalog.default", "", ""},
    set_ugi{"metastore.execute.setugi", "hive.metastore.execute.setugi", "true"},
    connect_retries{"metastore.connect.retries", "hive.metastore.connect.retries", "3"},
    failure_retries{"metastore.failure.retries", "hive.metastore.failure.retries", "1"},
    retry_delay{"metastore.client.connect.retry.delay", "hive.metastore.client.connect.retry.delay", ""},
    connect_timeout{"metastore.client.connection.timeout", "hive.metastore.client.connection.timeout", ""},
    socket_timeout{"metastore.client.socket.timeout", "hive.metastore.client.socket.timeout", "600s"},
    socket_lifetime{"metastore.client.socket.lifetime", "hive.metastore.client.socket.lifetime", "0s"},
    max_connections{"hivelink.max.connections", "", "4"},
    max_message{"metastore.thrift.client.max.message.size", "hive.thrift.client.max.message.size", "100mb"},
    table_batch{"metastore.batch.retrieve.max", "hive.metastore.batch.retrieve.max", "300"},
    partition_batch{"metastore.batch.retrieve.table.partition.max",
                    "hive.metastore.batch.retrieve.table.partition.max", "1000"},
    default_partition{"metastore.default.partition.name", "hive.exec.default.partition.name",
                      "__HIVE_DEFAULT_PARTITION__"},
    framed{"metastore.thrift.framed.transport.enabled", "hive.metastore.thrift.framed.transport.enabled", "false"},
    compact{"metastore.thrift.compact.protocol.enabled", "hive.metastore.thrift.compact.protocol.enabled", "false"},
    transport{"metastore.client.thrift.transport.mode", "hive.metastore.client.thrift.transport.mode", "binary"},
    client_http_path{"metastore.client.thrift.http.path", "hive.metastore.client.thrift.http.path", "metastore"},
    server_http_path{"metastore.server.thrift.http.path", "hive.metastore.server.thrift.http.path", "metastore"},
    http_headers{"metastore.client.http.additional.headers", "hive.metastore.client.http.additional.headers", ""},
    tls{"metastore.use.SSL", "hive.metastore.use.SSL", "false"},
    truststore{"metastore.truststore.path", "hive.metastore.truststore.path", ""},
    truststore_password{"metastore.truststore.password", "hive.metastore.truststore.password", ""},
    sasl{"metastore.sasl.enabled", "hive.metastore.sasl.enabled", "false"},
    auth_mode{"metastore.client.auth.mode", "hive.metastore.client.auth.mode", "NOSASL"},
    plain_user{"metastore.client.plain.username", "hive.metastore.client.plain.username", ""},
    server_principal{"metastore.kerberos.principal", "hive.metastore.kerberos.principal",
                     "hive-metastore/_HOST@EXAMPLE.COM"},
    protection{"hadoop.rpc.protection", "", "authentication"},
    client_keytab{"security.kerberos.login.keytab", "", ""},
    client_principal{"security.kerberos.login.principal", "", ""},
    token_signature{"metastore.token.signature", "hive.metastore.token.signature", ""},
    token_files{"hadoop.token.files", "", ""},
    providers{"hadoop.security.credential.provider.path", "", ""},
    provider_password_file{"hadoop.security.credstore.java-keystore-provider.password-file", "", ""},
    clear_text_fallback{"hadoop.security.credential.clear-text-fallback", "", "true"};

inline constexpr std::array all{
    uris, uri_selection, discovery, zookeeper_namespace, zookeeper_port, catalog, set_ugi, connect_retries,
    failure_retries, retry_delay, connect_timeout, socket_timeout, socket_lifetime, max_connections, max_message,
    table_batch, partition_batch, default_partition, framed, compact, transport, client_http_path, server_http_path,
    http_headers, tls, truststore, truststore_password, sasl, auth_mode, plain_user, server_principal, protection,
    client_keytab, client_principal, token_signature, token_files, providers, provider_password_file,
    clear_text_fallback};
// clang-format on

}  // namespace keys

namespace variables {

inline constexpr const char* user = "HADOOP_USER_NAME";
inline constexpr const char* proxy_user = "HADOOP_PROXY_USER";
inline constexpr const char* token_file = "HADOOP_TOKEN_FILE_LOCATION";
inline constexpr const char* bearer_token = "HMS_JWT";
inline constexpr const char* provider_password = "HADOOP_CREDSTORE_PASSWORD";

}  // namespace variables
}  // namespace hivelink::conf
