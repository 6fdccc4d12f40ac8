package dev.braid.examples.shop;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Its settings are in {@code shop.properties}, and its table in {@code shop.sql}. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Shop {
  private Shop() {}

  public static void main(String[] arguments) {
    String port = start(arguments).getEnvironment().getProperty("local.server.port");
    System.out.println("The shop is open at http://127.0.0.1:" + port + "/");
  }

  static ConfigurableApplicationContext start(String... arguments) {
    return new SpringApplicationBuilder(Shop.class)
        .properties("spring.config.name=shop")
        .run(arguments);
  }
}
