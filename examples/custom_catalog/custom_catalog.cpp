// A catalog type of your own, used from SQL beside the built-in ones. This one shows a list of Kafka topics as tables.
//
//     custom_catalog [SQL]

#include <hivelink/builtin_catalogs.hpp>
#include <hivelink/session.hpp>
#include <iostream>
#include <set>
#include <sstream>

namespace {

/// A read-only catalog needs only these four functions. Writes are refused for it.
class TopicCatalog : public hivelink::Catalog {
 public:
  explicit TopicCatalog(std::set<std::string> topics) : topics_(std::move(topics)) {}

  std::string default_database() const override { return "topics"; }
  std::vector<std::string> list_databases() const override { return {default_database()}; }

  std::vector<std::string> list_tables(const std::string& database) const override {
    if (database != default_database()) throw hivelink::DatabaseNotFound("the only database is `topics`");
    return {topics_.begin(), topics_.end()};
  }

  hivelink::Table get_table(const hivelink::ObjectPath& path) const override {
    if (path.database != default_database() || !topics_.contains(path.name)) {
      throw hivelink::TableNotFound("there is no topic " + to_string(path));
    }
    return {.columns = {{.name = "message", .type = hivelink::DataType::bytes()}},
            .options = {{"connector", "kafka"}, {"topic", path.name}, {"format", "raw"}}};
  }

 private:
  std::set<std::string> topics_;
};

std::shared_ptr<hivelink::Catalog> make_topic_catalog(const std::string& /*name*/,
                                                      const hivelink::Properties& options) {
  if (options.size() != 1 || !options.contains("topics")) {
    throw hivelink::InvalidArgument("a topics catalog takes the one option `topics`", "write 'topics' = 'a;b'");
  }
  std::set<std::string> topics;
  std::istringstream list(options.at("topics"));
  for (std::string topic; std::getline(list, topic, ';');) topics.insert(topic);
  return std::make_shared<TopicCatalog>(std::move(topics));
}

constexpr const char* demonstration = R"(
  CREATE CATALOG kafka WITH ('type' = 'topics', 'topics' = 'orders;clicks');
  SHOW TABLES FROM kafka.topics;
  CREATE TABLE orders_as_json WITH ('format' = 'json') LIKE kafka.topics.orders;
  SHOW CREATE TABLE orders_as_json;
)";

void show(const hivelink::Result& result) {
  using Kind = hivelink::Result::Kind;
  if (result.kind == Kind::rows) std::cout << hivelink::draw_table(result.columns, result.rows);
  if (result.kind == Kind::text) std::cout << result.text << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  hivelink::CatalogTypes types = hivelink::builtin_catalog_types();
  types.add("topics", make_topic_catalog);
  try {
    hivelink::Session session({.catalog_types = types});
    session.run(hivelink::Source("script", argc > 1 ? argv[1] : demonstration), show);
    return 0;
  } catch (const hivelink::Error& error) {
    std::cerr << hivelink::render(error.diagnostic(), "error");
    return 1;
  }
}
