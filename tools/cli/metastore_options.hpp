#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "command.hpp"
#include "hivelink/hive_catalog.hpp"
#include "hivelink/hive_conf.hpp"
#include "hivelink/secrets.hpp"
#include "hivelink/thrift_metastore.hpp"

namespace hivelink::cli {

/// The metastore that the options, the profile and the environment lead to.
struct MetastoreChoice {
  /// Of a Thrift metastore; unset for the embedded store.
  std::optional<HiveConf> conf;
  std::filesystem::path embedded_path;
  /// Such as "--hive-conf-dir" or "HIVE_CONF_DIR".
  std::string chosen_by;
  /// From the options or the profile.
  std::optional<std::string> user;
  std::optional<std::string> catalog_name;
};

/// The options of every command that talks to a metastore.
class MetastoreOptions {
 public:
  void add_to(const Command& command);

  /// Reads the files, and connects to nothing.
  [[nodiscard]] MetastoreChoice choose() const;
  /// For a choice that has a `conf`.
  [[nodiscard]] ClientSettings client_settings(const MetastoreChoice& choice) const;
  /// Logs each call with --verbose; empty without.
  [[nodiscard]] CallObserver observer() const;
  [[nodiscard]] std::shared_ptr<HiveCatalog> open(const MetastoreChoice& choice, HiveCatalogOptions options) const;
  /// `choose`, then `open` with warnings going to standard error.
  [[nodiscard]] std::shared_ptr<HiveCatalog> open() const;

  [[nodiscard]] Secrets secrets() const { return show_secrets_ ? Secrets::show : Secrets::mask; }

 private:
  std::optional<std::string> metastore_;
  std::optional<std::string> hive_conf_dir_;
  std::optional<std::string> hadoop_conf_dir_;
  std::optional<std::string> profile_;
  std::optional<std::string> user_;
  std::optional<std::string> catalog_name_;
  std::optional<std::size_t> connections_;
  std::optional<std::size_t> search_limit_;
  bool verbose_ = false;
  bool show_secrets_ = false;
};

/// The options of every command that turns DDL into records: --widen and the length limits.
class StoringOptions {
 public:
  void add_to(const Command& command);
  /// With warnings going to standard error.
  [[nodiscard]] HiveCatalogOptions catalog_options() const;

 private:
  bool widen_ = false;
  bool shorten_comments_ = false;
  std::optional<std::size_t> parameter_limit_;
  std::optional<std::size_t> comment_limit_;
};

/// Says on standard error which metastore a command wrote to.
void say_metastore(const HiveCatalog& catalog);

}  // namespace hivelink::cli
