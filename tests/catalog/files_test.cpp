// What drops and renames do to files.
#include <filesystem>
#include <fstream>
#include <future>

#include "catalog/subject.hpp"
#include "hivelink/metastore_rules.hpp"

namespace hivelink::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

/// Puts a data file at a `file:` location.
fs::path write_data(const std::string& location) {
  const fs::path directory = location_key(location);
  fs::create_directories(directory);
  std::ofstream(directory / "part-0") << "1,a\n";
  return directory / "part-0";
}

Table managed_at(const std::string& location) {
  Table table = hive_table();
  table.storage = Storage{.location = location};
  return table;
}

Table filesystem_at(const std::string& path) {
  return {.columns = {{"id", DataType::bigint()}}, .options = {{"connector", "filesystem"}, {"path", path}}};
}

TEST_P(OverMetastore, ADropSaysWhenItDeletesFiles) {
  const auto data_of = [&](const ObjectPath& path) { return write_data(catalog->get_table(path).storage->location); };
  const fs::path managed = data_of(create("managed", hive_table()));
  const fs::path spared = data_of(create("spared", hive_table()));
  const fs::path external = data_of(create("external", external_at("")));
  EXPECT_EQ(metastore->get_table(at("external"))->type, "EXTERNAL_TABLE");
  create("generic", kafka_table());
  take_warnings();

  catalog->drop_table(at("external"), IfMissing::fail);
  catalog->drop_table(at("generic"), IfMissing::fail);
  catalog->drop_table(at("spared"), IfMissing::fail, Files::keep);
  EXPECT_EQ(take_warnings(), "");
  catalog->drop_table(at("managed"), IfMissing::fail);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("`managed` were deleted"), HasSubstr(managed.parent_path().string())));
  EXPECT_FALSE(fs::exists(managed));

  catalog->drop_database(db, IfMissing::fail, Cascade::no);
  EXPECT_TRUE(fs::exists(external));
  EXPECT_TRUE(fs::exists(spared));
}

TEST_P(OverMetastore, NoDropDeletesAnExternalTablesFiles) {
  const std::string other = db + "_other";
  catalog->create_database(other, {}, IfExists::fail);
  const auto location_of = [&](const ObjectPath& path) { return metastore->get_table(path)->storage.location; };
  const auto external_data = [&](const ObjectPath& path, const std::string& location) {
    catalog->create_table(path, external_at(location), IfExists::fail);
    return write_data(location_of(path));
  };
  const std::vector<fs::path> kept{
      external_data(at("a_in_the_database"), ""),
      external_data(at("a_below_managed"), location_of(create("m1", hive_table())) + "/inner"),
      external_data({other, "same_as_managed"}, location_of(create("m2", hive_table())) + "/"),
      external_data(at("a_over_generic"), location_of(create("g", kafka_table()))),
      external_data({other, "at_a_partition"},
                    location_of(create("parts", hive_table({{"n", DataType::integer()}}))) + "/n=0"),
  };
  const Partition borrowed{.spec = {{"n", "0"}}, .location = location_of(at("a_in_the_database"))};
  catalog->add_partition(create("borrower", hive_table({{"n", DataType::integer()}})), borrowed, IfExists::fail);
  const fs::path doomed = write_data(location_of(create("m3", hive_table())));
  catalog->add_partitions(at("parts"), numbered_partitions(2), IfExists::fail);
  const fs::path doomed_partition = write_data(catalog->get_partition(at("parts"), {{"n", "1"}}).location);
  take_warnings();

  for (const char* n : {"0", "1"}) catalog->drop_partition(at("parts"), {{"n", n}}, IfMissing::fail);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("`at_a_partition` has files there"), HasSubstr("were deleted")));
  EXPECT_FALSE(fs::exists(doomed_partition));
  catalog->drop_database(db, IfMissing::fail, Cascade::yes);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("`m1` stay"), HasSubstr("`m2` stay"), HasSubstr("`borrower` stay"),
                                     HasSubstr("`m3` were deleted")));
  catalog->drop_database(other, IfMissing::fail, Cascade::yes);
  for (const fs::path& file : kept) EXPECT_TRUE(fs::exists(file)) << file;
  EXPECT_FALSE(fs::exists(doomed));
}

TEST_P(OverMetastore, ARenameTakesManagedFilesAlong) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::integer()}}));
  catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
  const fs::path before = write_data(catalog->get_partition(path, {{"n", "0"}}).location);
  catalog->rename_table(path, "u", IfMissing::fail);
  EXPECT_THAT(take_warnings(), HasSubstr("`u` moved from"));
  EXPECT_TRUE(fs::exists(location_key(catalog->get_partition(at("u"), {{"n", "0"}}).location) + "part-0"));
  EXPECT_FALSE(fs::exists(before));
}

TEST_P(OverMetastore, NoDropDeletesFilesThatAManagedOrGenericTableUses) {
  const auto location_of = [&](const ObjectPath& path) { return metastore->get_table(path)->storage.location; };
  const std::string shared = location_of(create("original", hive_table()));
  create("a_service", filesystem_at("/"));
  create("copy", managed_at(shared));
  const fs::path data = write_data(shared);
  catalog->drop_table(at("copy"), IfMissing::fail);
  EXPECT_THAT(take_warnings(), HasSubstr("`original` has files there"));
  catalog->drop_table(create("unrelated", hive_table()), IfMissing::fail);
  EXPECT_THAT(take_warnings(), HasSubstr("`unrelated` were deleted"));

  // Without a scheme, and before `original` by name, so that a cascade meets it first.
  create("a_reader", filesystem_at(location_key(shared)));
  catalog->drop_database(db, IfMissing::fail, Cascade::yes);
  EXPECT_THAT(take_warnings(), HasSubstr("`a_reader` has files there"));
  EXPECT_TRUE(fs::exists(data));
}

TEST_P(OverMetastore, NoDropOrRenameTakesFilesFromAnotherTablesPartition) {
  const auto staged = [&](const char* name) {
    return metastore->get_table(create(name, hive_table()))->storage.location;
  };
  Table lake = hive_table({{"n", DataType::integer()}});
  lake.external = true;
  const ObjectPath path = create("lake", lake);
  const std::string locations[] = {staged("first"), staged("second"), staged("third")};
  const auto publish = [&](int n) {
    catalog->add_partition(path, {.spec = {{"n", std::to_string(n)}}, .location = locations[n]}, IfExists::fail);
    return write_data(locations[n]);
  };

  const fs::path first = publish(0);
  EXPECT_ERROR(catalog->rename_table(at("first"), "other", IfMissing::fail), Unsupported, "a partition of table");
  catalog->drop_table(at("first"), IfMissing::fail);
  EXPECT_THAT(take_warnings(), HasSubstr("`lake` has files there"));
  EXPECT_TRUE(fs::exists(first));

  // The search that the first drop made must follow these changes.
  const fs::path second = publish(1);
  const fs::path third = publish(2);
  catalog->drop_table(at("second"), IfMissing::fail);
  catalog->drop_partition(path, {{"n", "2"}}, IfMissing::fail);
  catalog->drop_table(at("third"), IfMissing::fail);
  EXPECT_TRUE(fs::exists(second));
  EXPECT_FALSE(fs::exists(third));
}

TEST_P(OverMetastore, AGenericTableLeavesTheFilesOfAnEarlierPath) {
  const ObjectPath path = create("t", filesystem_at("/elsewhere"));
  const std::string own = metastore->get_table(path)->storage.location;
  alter(path, [&](Table& table) { table.options["path"] = own; });
  const fs::path data = write_data(own);
  alter(path, [&](Table& table) { table.options["path"] = "/elsewhere"; });
  EXPECT_THAT(take_warnings(), HasSubstr("now marked as external"));
  EXPECT_EQ(catalog->get_table(path).options, filesystem_at("/elsewhere").options);
  catalog->rename_table(path, "u", IfMissing::fail);
  catalog->drop_table(at("u"), IfMissing::fail);
  EXPECT_TRUE(fs::exists(data));
}

TEST_P(OverMetastore, ATableThatIsMadeExternalKeepsItsFiles) {
  const auto survives = [&](const char* name, const Edit<Table>& edit) {
    const fs::path data = write_data(metastore->get_table(create(name, hive_table()))->storage.location);
    alter(at(name), edit);
    catalog->drop_table(at(name), IfMissing::fail);
    return fs::exists(data);
  };
  EXPECT_TRUE(survives("made_external", [](Table& table) { table.external = true; }));
  EXPECT_FALSE(survives("commented", [](Table& table) { table.comment = "still managed"; }));
  EXPECT_FALSE(survives("assigned", [&](Table& table) { table = catalog->get_table(at("assigned")); }));
}

TEST_P(OverMetastore, APaddedNameDropsNothing) {
  create("t", hive_table());
  EXPECT_ERROR(catalog->drop_table(at("t "), IfMissing::ignore), InvalidArgument, "white space");
  EXPECT_ERROR(catalog->drop_database(" " + db, IfMissing::ignore, Cascade::yes), InvalidArgument, "white space");
  EXPECT_EQ(catalog->list_tables(db), Names{"t"});
}

TEST_P(OverMetastore, OneEditRenamesAndRelocatesAPartition) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::string()}}));
  catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
  const std::string location = "file:" + (scratch.path() / "new").string();
  const fs::path data = write_data(location);
  const auto edit = [&](Partition& partition) {
    partition.spec["n"] = "1";
    partition.location = location;
  };
  catalog->alter_partition(path, {{"n", "0"}}, edit, IfMissing::fail);
  EXPECT_EQ(catalog->get_partition(path, {{"n", "1"}}).location, location);
  EXPECT_TRUE(fs::exists(data));
}

TEST_P(OverServer, NoRenameRepointsAPartitionBesideTheTable) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::string()}}));
  const std::string archive = metastore->get_table(path)->storage.location + "_archive/n=0";
  catalog->add_partition(path, {.spec = {{"n", "0"}}, .location = archive}, IfExists::fail);
  EXPECT_ERROR(catalog->rename_table(path, "u", IfMissing::fail), Unsupported, "t_archive/n=0 to another place");
}

TEST_P(OverMetastore, WhatIsSaidOfPurgingHolds) {
  Table table = hive_table();
  table.options["external.table.purge"] = "false";
  const fs::path data = write_data(metastore->get_table(create("off", table))->storage.location);
  EXPECT_EQ(catalog->get_table(at("off")).options.at("external.table.purge"), "false");
  catalog->drop_table(at("off"), IfMissing::fail);
  EXPECT_EQ(fs::exists(data), is("hive_4_0"));

  alter(create("on", hive_table()), [](Table& edited) {
    edited.external = true;
    edited.options["external.table.purge"] = "true";
  });
  EXPECT_TRUE(is_marked_for_purging(metastore->get_table(at("on")).value()));
}

TEST_P(OverServer, ThreadsThatCreateOneTableKeepEachOthersFiles) {
  for (int round = 0; round < 5; ++round) {
    const std::string name = "t" + std::to_string(round);
    const std::string location = "file:" + (scratch.path() / name).string();
    const auto write = [&](const char* part) {
      catalog->create_table(at(name), external_at(location), IfExists::ignore);
      return write_data(location + part);
    };
    auto other = std::async(std::launch::async, write, "/a");
    const fs::path files[] = {write("/b"), other.get()};
    for (const fs::path& file : files) EXPECT_TRUE(fs::exists(file));
  }
}

TEST_P(OverMetastore, AGenericTableLeavesTheFilesThatItFound) {
  const fs::path data = write_data(metastore->get_table(create("t", external_at("")))->storage.location);
  catalog->drop_table(at("t"), IfMissing::fail);
  catalog->drop_table(create("t", kafka_table()), IfMissing::fail);
  EXPECT_TRUE(fs::exists(data));
}

TEST_P(OverMetastore, AGenericTableCanTakeTheNameOfADroppedOne) {
  catalog->drop_table(create("t", kafka_table()), IfMissing::fail);
  catalog->rename_table(create("next", kafka_table()), "t", IfMissing::fail);
  EXPECT_EQ(catalog->list_tables(db), Names{"t"});
  EXPECT_EQ(take_warnings(), "");
}

TEST_P(OverMetastore, APartitionsFilesStayWhileAnotherUsesThem) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::string()}}));
  catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
  const std::string location = catalog->get_partition(path, {{"n", "0"}}).location;
  const fs::path data = write_data(location);
  const auto drop_one_at = [&](const std::string& place) {
    catalog->add_partition(path, {.spec = {{"n", "other"}}, .location = place}, IfExists::fail);
    catalog->drop_partition(path, {{"n", "other"}}, IfMissing::fail);
    return take_warnings();
  };
  EXPECT_THAT(drop_one_at(metastore->get_table(path)->storage.location), HasSubstr("the table itself has files there"));
  EXPECT_THAT(drop_one_at(location), HasSubstr("partition n=0 has files there"));
  EXPECT_TRUE(fs::exists(data));

  catalog->drop_partition(path, {{"n", "0"}}, IfMissing::fail);
  EXPECT_FALSE(fs::exists(data));
}

TEST_P(OverMetastore, NoRenameMovesFilesThatAreLookedForInPlace) {
  const auto location_of = [&](const ObjectPath& path) { return metastore->get_table(path)->storage.location; };
  const auto rename = [&](const char* name) { catalog->rename_table(at(name), "renamed", IfMissing::fail); };
  const std::string own = location_of(create("own", filesystem_at("/elsewhere")));
  alter(at("own"), [&](Table& table) { table.options["path"] = own; });
  EXPECT_ERROR(rename("own"), Unsupported, "where its own connector has files");

  create("reader", external_at(location_of(create("managed", hive_table())) + "/inner"));
  const fs::path data = write_data(location_of(at("reader")));
  EXPECT_ERROR(rename("managed"), Unsupported, "`reader` has files");
  rename("reader");
  EXPECT_TRUE(fs::exists(data));

  const ObjectPath path = create("parts", hive_table({{"n", DataType::string()}}));
  catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
  const Partition latest{.spec = {{"n", "latest"}}, .location = catalog->get_partition(path, {{"n", "0"}}).location};
  catalog->add_partition(path, latest, IfExists::fail);
  const auto renumber = [](Partition& partition) { partition.spec["n"] = "1"; };
  EXPECT_ERROR(catalog->alter_partition(path, {{"n", "0"}}, renumber, IfMissing::fail), Unsupported,
               "partition n=latest has files");
}

TEST_P(OverMetastore, NoRenameTakesFilesOutOfAnotherTablesDirectory) {
  const std::string lake = metastore->get_table(create("lake", external_at("")))->storage.location;
  const fs::path data = write_data(lake + "/n=1");
  const ObjectPath path = create("t", hive_table({{"n", DataType::string()}}));
  catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
  catalog->add_partition(path, {.spec = {{"n", "borrowed"}}, .location = lake + "/n=1"}, IfExists::fail);
  const auto renumber = [](Partition& partition) { partition.spec["n"] = "2"; };
  EXPECT_ERROR(catalog->alter_partition(path, {{"n", "borrowed"}}, renumber, IfMissing::fail), Unsupported,
               "`lake` has files");
  catalog->alter_partition(path, {{"n", "0"}}, renumber, IfMissing::fail);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("partition n=2 of"), HasSubstr("moved from")));

  const std::string outside = "file:" + (scratch.path() / "outside").string();
  create("reader", external_at(outside));
  EXPECT_ERROR(catalog->rename_table(create("inner", managed_at(outside + "/inner")), "u", IfMissing::fail),
               Unsupported, "`reader` has files");
  EXPECT_TRUE(fs::exists(data));
}

}  // namespace
}  // namespace hivelink::test
