package dev.braid.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.examples.Chromium;
import dev.braid.reactor.Braid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.springframework.context.ConfigurableApplicationContext;

class ShopTest {
  private static final String SCRIPT = "<script>document.title = 'run'</script>";
  private static final String IMAGE = "<img src=x onerror=\"document.title = 'run'\">";

  private final Chromium browser = new Chromium();

  @AfterEach
  void quit() {
    browser.quit();
  }

  @Test
  void thePageMissesAndRepeatsNothingThroughADroppedConnectionAndASplit() throws IOException {
    try (ConfigurableApplicationContext shop =
            Shop.start(
                "--server.port=0", "--spring.datasource.url=jdbc:braid:mem:" + UUID.randomUUID());
        Relay network =
            new Relay(
                shop.getEnvironment().getRequiredProperty("local.server.port", Integer.class))) {
      OrderController elsewhere = shop.getBean(OrderController.class);
      elsewhere.place(new OrderController.Purchase("Harbour Chandlery", "Manila rope", 12)).block();
      shop.getBean(Braid.class).caughtUp(Duration.ofMinutes(1)).block();

      browser.get("http://127.0.0.1:" + network.port() + "/");
      browser.expect("#orders .status", "PACKED");
      browser.findElement(By.name("customer")).sendKeys(SCRIPT);
      browser.findElement(By.id("place")).click();
      browser.expect("#orders .status", "PACKED", "PACKED");

      network.cut();
      browser.expect("#connection", "Reconnecting");
      elsewhere.place(new OrderController.Purchase(IMAGE, "Waxed twine", 3)).block();
      elsewhere.split().block();
      elsewhere.place(new OrderController.Purchase("Sailing Club", "Splicing fid", 2)).block();
      elsewhere.ship(1001).block();
      shop.getBean(Braid.class).caughtUp(Duration.ofMinutes(1)).block();
      network.mend();

      browser.expect("#connection", "Live");
      browser.expect("#orders .status", "PACKED", "PACKED", "PACKED", "SHIPPED");
      browser.findElement(By.cssSelector("#orders button")).click();
      browser.expect("#orders .status", "SHIPPED", "PACKED", "PACKED", "SHIPPED");
      Files.write(Path.of("target/shop.png"), browser.getScreenshotAs(OutputType.BYTES));

      assertThat(browser.texts("#orders .customer"))
          .containsExactly("Sailing Club", IMAGE, SCRIPT, "Harbour Chandlery");
      assertThat(browser.texts("#orders .total"))
          .containsExactly("36.00", "20.70", "24.50", "294.00");
      assertThat(browser.getTitle()).isEqualTo("Rope shop");
      assertThat(browser.texts("#orders script, #orders img, #changes script, #changes img"))
          .isEmpty();
      assertThat(Set.copyOf(browser.texts("#orders .partition").subList(0, 2))).hasSize(2);
      assertThat(browser.texts("#changes .what"))
          .containsExactlyInAnyOrder(
              "1001 PACKED",
              "1001 SHIPPED",
              "1002 NEW",
              "1002 PACKED",
              "1003 NEW",
              "1003 PACKED",
              "1004 NEW",
              "1004 PACKED",
              "1004 SHIPPED");
    }
  }
}
