import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.catalog.*;
import org.apache.flink.table.catalog.stats.*;
import org.apache.flink.table.resource.ResourceType;
import org.apache.flink.table.resource.ResourceUri;

/** Writes what only the Catalog interface can, for the tables of objects.sql. library_side.cpp writes the same. */
class ApiObjects {
  static void write(Catalog catalog, String database) throws Exception {
    ObjectPath measured = new ObjectPath(database, "measured");
    catalog.alterTableStatistics(measured, new CatalogTableStatistics(5_000_000_000L, 3, 4096, 8192), false);
    catalog.alterTableColumnStatistics(measured,
        new CatalogColumnStatistics(Map.of("id", new CatalogColumnStatisticsDataLong(-7L, 9_000_000_000L, 80L, 1L),
            "ratio", new CatalogColumnStatisticsDataDouble(-0.25, 1.5, 70L, 2L), "price",
            new CatalogColumnStatisticsDataDouble(-129.75, 32768.5, 60L, 3L), "label",
            new CatalogColumnStatisticsDataString(12L, 4.5, 50L, 4L), "payload",
            new CatalogColumnStatisticsDataBinary(64L, 20.25, 5L), "paid",
            new CatalogColumnStatisticsDataBoolean(30L, 40L, 6L), "born",
            new CatalogColumnStatisticsDataDate(new Date(-365), new Date(19_723), 20L, 7L))),
        false);

    ObjectPath parts = new ObjectPath(database, "parts");
    CatalogPartitionSpec spec = new CatalogPartitionSpec(Map.of("region", "north/east", "hr", "23"));
    catalog.createPartition(parts, spec, new CatalogPartitionImpl(new HashMap<>(Map.of("source", "api")), null), false);
    catalog.alterPartitionStatistics(parts, spec, new CatalogTableStatistics(11, 2, 300, 400), false);
    catalog.alterPartitionColumnStatistics(parts, spec,
        new CatalogColumnStatistics(Map.of("id", new CatalogColumnStatisticsDataLong(1L, 11L, 10L, 0L))), false);

    catalog.createFunction(new ObjectPath(database, "with_resources"),
        new CatalogFunctionImpl("com.example.Lookup", FunctionLanguage.JAVA,
            List.of(new ResourceUri(ResourceType.JAR, "file:///opt/udf/lookup.jar"),
                new ResourceUri(ResourceType.FILE, "file:///opt/udf/words.txt"),
                new ResourceUri(ResourceType.ARCHIVE, "file:///opt/udf/model.zip"))),
        false);
  }
}
