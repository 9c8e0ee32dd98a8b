package io.rebound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import io.rebound.testing.MockCluster;
import io.rebound.testing.mini.Daemons;
import io.rebound.testing.mini.Program;
import io.rebound.testing.mini.Site;
import io.rebound.testing.mini.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.AuthenticationFilterInitializer;
import org.apache.hadoop.security.ssl.KeyStoreTestUtil;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.Test;

/**
 * The command and a ResourceManager under Kerberos and HTTPS. The KDC, the ResourceManager and each
 * call have a JVM of their own, because Kerberos keeps its settings in static fields.
 */
public class SecureClusterIT {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String REALM = "@EXAMPLE.COM";

  private static Path directory;
  private static Path keytab;
  private static Path certificates;
  private static Program kdc;
  private static Daemons daemons;

  @BeforeClass
  public static void start() throws Exception {
    directory = Site.newDirectory("secure");
    List<String> jvm = List.of("-Djava.security.krb5.conf=" + startKdc());
    daemons = new Daemons(directory, directory.resolve("logs"), CLASS_PATH, jvm, List.of("rm"));
    daemons.queues().queue("root.a", 100);
    useKerberos();
    useHttps();
    daemons.startResourceManager("rm", MockCluster.REBOUND, certificates);
    daemons.awaitResourceManager("rm");
  }

  @AfterClass
  public static void stop() {
    daemons.close();
    kdc.close();
  }

  /** Returns its krb5.conf. */
  private static Path startKdc() throws Exception {
    Path home = Files.createDirectory(directory.resolve("kdc"));
    Path settings = Files.writeString(home.resolve("settings"), "kdc.bind.address=" + Site.HOST);
    keytab = home.resolve("keytab");
    ProcessBuilder command =
        Program.java(List.of("-cp", CLASS_PATH, "org.apache.hadoop.minikdc.MiniKdc"));
    command.command().addAll(List.of(home.toString(), settings.toString(), keytab.toString()));
    command.command().addAll(List.of("yarn/localhost", "HTTP/localhost", "ana"));
    Path log = directory.resolve("logs/kdc.log");
    kdc = new Program(command, log);
    Wait.until(
        "the KDC runs",
        () -> {
          kdc.requireAlive();
          return Files.readString(log).contains("MiniKdc Running");
        });
    return home.resolve("krb5.conf");
  }

  private static void useKerberos() {
    daemons
        .site("hadoop.security.authentication", "kerberos")
        .site(YarnConfiguration.RM_PRINCIPAL, "yarn/localhost" + REALM)
        .site(YarnConfiguration.RM_KEYTAB, keytab)
        .site("hadoop.http.filter.initializers", AuthenticationFilterInitializer.class.getName())
        .site("hadoop.http.authentication.type", "kerberos")
        .site("hadoop.http.authentication.kerberos.principal", "HTTP/localhost" + REALM)
        .site("hadoop.http.authentication.kerberos.keytab", keytab);
  }

  private static void useHttps() throws Exception {
    certificates = Files.createDirectory(directory.resolve("certificates"));
    Configuration ssl = new Configuration(false);
    KeyStoreTestUtil.setupSSLConfig(certificates.toString(), certificates.toString(), ssl, false);
    String address = daemons.conf().get(YarnConfiguration.RM_WEBAPP_ADDRESS);
    daemons
        .site(SSLFactory.SSL_SERVER_CONF_KEY, ssl.get(SSLFactory.SSL_SERVER_CONF_KEY))
        .site(SSLFactory.SSL_CLIENT_CONF_KEY, ssl.get(SSLFactory.SSL_CLIENT_CONF_KEY))
        .site(YarnConfiguration.YARN_HTTP_POLICY_KEY, "HTTPS_ONLY")
        .site(YarnConfiguration.RM_WEBAPP_HTTPS_ADDRESS, address.replace(Site.HOST, "localhost"));
  }

  private static Call queues(Map<String, String> login, Path... trusted) throws Exception {
    ProcessBuilder command = daemons.client(List.of(trusted), Rebound.class.getName(), "queues");
    command.environment().put("KRB5CCNAME", directory.resolve("no-ticket").toString());
    command.environment().putAll(login);
    Process call = command.redirectErrorStream(true).start();
    String printed = new String(call.getInputStream().readAllBytes(), UTF_8);
    return new Call(call.waitFor(), printed, "");
  }

  private static Map<String, String> ana() {
    return Map.of("KRB5PRINCIPAL", "ana" + REALM, "KRB5KEYTAB", keytab.toString());
  }

  @Test
  public void aUserWithATicketIsAnswered() throws Exception {
    queues(ana(), certificates).exits(0).says("root.a", "100.0%");
  }

  @Test
  public void aNameWithoutATicketIsTurnedAwayInOneLine() throws Exception {
    Call call = queues(Map.of("HADOOP_USER_NAME", "ana"), certificates);

    call.exits(1).says("https://localhost", "did not let you in").lacks("Exception");
    assertEquals(call.out(), 1, call.out().lines().count());
  }

  @Test
  public void aServerThatIsNotTrustedIsNotRead() throws Exception {
    queues(ana()).exits(1).says("cannot be reached", "certification path").lacks("root.a");
  }
}
