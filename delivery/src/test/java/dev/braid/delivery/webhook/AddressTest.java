package dev.braid.delivery.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pure functions: nothing here resolves a name or opens a connection. */
class AddressTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.0.1",
        "169.254.255.254",
        "fe80::1",
        "febf::1",
        "::ffff:169.254.0.1",
        "::169.254.0.1",
        "64:ff9b::a9fe:1",
        "2002:a9fe:1::",
        "fd00:ec2::254",
        "100.100.100.200"
      })
  void aLinkLocalAddressIsRefusedAsWrittenAndAsOneOfANamesAddresses(String text) {
    InetAddress address = InetAddresses.forString(text);
    assertThatThrownBy(
            () -> Address.requireAllowed("name", InetAddress.getLoopbackAddress(), address))
        .hasMessageContaining("link-local");
    assertThatThrownBy(
            () -> Address.parse("http://" + (text.contains(":") ? "[" + text + "]" : text) + "/x"))
        .hasMessageContaining("link-local");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "10.0.0.1",
        "169.253.0.1",
        "192.0.2.1",
        "::1",
        "2001:db8::a9fe:1",
        "64:ff9b::c000:201"
      })
  void othersAreAllowed(String text) {
    assertThatCode(() -> Address.requireAllowed("name", InetAddresses.forString(text)))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "https://hooks.example.com/orders, https://hooks.example.com/orders",
    "HTTP://me:pw@my_app:8080?token=t#part, http://my_app:8080",
    "https://hooks.example.com/T0/abcdefghijklmnopqrstuvwx, https://hooks.example.com/T0/...",
    "http://[::1]:80/é, http://[::1]:80/%C3%A9"
  })
  void whatIsShownHasNoSecret(String url, String shown) {
    assertThat(Address.parse(url)).hasToString(shown);
  }
}
