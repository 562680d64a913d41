import java.io.DataOutputStream;
import java.io.FileOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** What an administrator or a job launcher does with Hive's own client. The first argument is the settings folder. */
public class HiveAdmin {
  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.addResource(new Path(args[0], "core-site.xml"));
    conf.addResource(new Path(args[0], "hive-site.xml"));
    switch (args[1]) {
      case "create-catalog" -> new HiveMetaStoreClient(conf).createCatalog(new Catalog(args[2], args[3]));
      case "write-tokens" -> writeTokens(conf, args[2], args[3]);
      default -> throw new IllegalArgumentException(args[1]);
    }
  }

  /** Writes a token for ann in both of Hadoop's formats, and a cancelled one. */
  private static void writeTokens(Configuration conf, String keytab, String folder) throws Exception {
    UserGroupInformation.setConfiguration(conf);
    UserGroupInformation.loginUserFromKeytab("etl/host@EXAMPLE.COM", keytab);
    HiveMetaStoreClient client = new HiveMetaStoreClient(conf);
    String token = client.getDelegationToken("ann", "etl");
    write(token, folder + "/writable.token", Credentials.SerializedFormat.WRITABLE);
    write(token, folder + "/protobuf.token", Credentials.SerializedFormat.PROTOBUF);
    String cancelled = client.getDelegationToken("ann", "etl");
    client.cancelDelegationToken(cancelled);
    write(cancelled, folder + "/cancelled.token", Credentials.SerializedFormat.WRITABLE);
  }

  private static void write(String text, String file, Credentials.SerializedFormat format) throws Exception {
    Token<?> token = new Token<>();
    token.decodeFromUrlString(text);
    token.setService(new Text("hms"));
    Credentials credentials = new Credentials();
    credentials.addToken(new Text("other"), new Token<>(new byte[300], new byte[1], new Text("HDFS"), new Text("hms")));
    credentials.addToken(new Text("hive"), token);
    credentials.addSecretKey(new Text("key"), new byte[4]);
    try (DataOutputStream out = new DataOutputStream(new FileOutputStream(file))) {
      credentials.writeTokenStorageToStream(out, format);
    }
  }
}
