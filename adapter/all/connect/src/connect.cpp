#include "hivelink/connect.hpp"

namespace hivelink {

std::shared_ptr<HiveCatalog> connect_with_conf_dir(const std::filesystem::path& hive_conf_dir, ConnectOptions options) {
  return connect_with_conf(HiveConf::load(hive_conf_dir), std::move(options));
}

std::shared_ptr<HiveCatalog> connect_to_uris(std::string_view uris, ConnectOptions options) {
  HiveConf conf;
  conf.set("hive.metastore.uris", std::string(uris));
  return connect_with_conf(conf, std::move(options));
}

std::shared_ptr<HiveCatalog> connect_with_conf(const HiveConf& conf, ConnectOptions options) {
  return std::make_shared<HiveCatalog>(open_thrift_metastore(conf.client_settings(), std::move(options.observer)),
                                       std::move(options.catalog));
}

}  // namespace hivelink
