import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;

/** For -Djava.system.class.loader. Hive 3.1 casts its class loader to URLClassLoader, as only Java 8 allows. */
public class UrlSystemLoader extends URLClassLoader {
  public UrlSystemLoader(ClassLoader replaced) throws MalformedURLException {
    super(new URL[0], replaced.getParent());
    for (String entry : System.getProperty("java.class.path").split(":")) addURL(new File(entry).toURI().toURL());
  }
}
