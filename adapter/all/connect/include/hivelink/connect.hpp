#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "hivelink/hive_catalog.hpp"
#include "hivelink/hive_conf.hpp"
#include "hivelink/thrift_metastore.hpp"

// A HiveCatalog on a real metastore, in one call. The catalog connects when it is first used.
// Each throws ConfigError for settings that it cannot use.
namespace hivelink {

struct ConnectOptions {
  HiveCatalogOptions catalog;
  CallObserver observer;
};

/// With the settings in `hive_conf_dir`/hive-site.xml and in Hadoop's files.
[[nodiscard]] std::shared_ptr<HiveCatalog> connect_with_conf_dir(const std::filesystem::path& hive_conf_dir,
                                                                 ConnectOptions options = {});

/// To `thrift://a:9083,thrift://b:9083`, with default settings.
[[nodiscard]] std::shared_ptr<HiveCatalog> connect_to_uris(std::string_view uris, ConnectOptions options = {});

[[nodiscard]] std::shared_ptr<HiveCatalog> connect_with_conf(const HiveConf& conf, ConnectOptions options = {});

}  // namespace hivelink
