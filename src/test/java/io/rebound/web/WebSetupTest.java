package io.rebound.web;

import static org.junit.Assert.assertEquals;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.lib.StaticUserWebFilter;
import org.apache.hadoop.security.AuthenticationFilterInitializer;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.RMWebAppUtil;
import org.junit.Test;

public class WebSetupTest {
  private static final String INITIALIZERS = "hadoop.http.filter.initializers";
  private static final String TYPE = "hadoop.http.authentication.type";

  @Test
  public void theFiltersAreThoseThatStockWouldHaveAndThenRebounds() {
    String staticUser = StaticUserWebFilter.class.getName();
    String own = AuthenticationFilterInitializer.class.getName();
    for (String given : List.of("", staticUser, own, own + ",\n  " + staticUser + ",")) {
      Configuration stock = with(given);
      RMWebAppUtil.setupSecurityAndFilters(stock, null);
      var expected = stock.getTrimmedStringCollection(INITIALIZERS);
      expected.add(WebSetup.Initializer.class.getName());

      Configuration rebound = with(given);
      WebSetup.install(rebound);
      RMWebAppUtil.setupSecurityAndFilters(rebound, null);
      WebSetup.install(rebound); // As after a failover.

      assertEquals(String.join(",", expected), rebound.get(INITIALIZERS));
      assertEquals(given, stock.get(TYPE), rebound.get(TYPE));
    }
  }

  private static Configuration with(String initializers) {
    Configuration conf = new Configuration(false);
    conf.set(INITIALIZERS, initializers);
    conf.set(TYPE, "com.example.SingleSignOn");
    return conf;
  }
}
