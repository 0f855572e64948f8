import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A name node and a data node on loopback. Its arguments are the WebHDFS port and the RPC port. */
public class MiniHdfs {
  public static void main(String[] ports) throws Exception {
    Configuration settings = new Configuration();
    settings.set("dfs.permissions.enabled", "false");
    settings.set("dfs.namenode.safemode.extension", "0");
    settings.set("dfs.datanode.hostname", "127.0.0.1");
    File data = new File("data").getAbsoluteFile();
    new MiniDFSCluster.Builder(settings, data)
        .nameNodeHttpPort(Integer.parseInt(ports[0]))
        .nameNodePort(Integer.parseInt(ports[1]))
        .format(!data.exists())
        .build()
        .waitActive();
    new File("ready").createNewFile();
    Thread.currentThread().join();
  }
}
