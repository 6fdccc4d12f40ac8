package dev.braid.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import dev.braid.core.delivery.DeliveryProvider.WrongOption;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A webhook's URL.
 *
 * @param uri without the user and password
 * @param authorization the header that those stand for
 */
record Address(URI uri, @Nullable String authorization) {
  static final String FORM = "a URL such as https://hooks.example.com/orders";

  /** Many services put a token in the path. */
  private static final Pattern TOKEN = Pattern.compile("[^/]{20,}");

  /** The IPv6 prefixes that an IPv4 address follows: compatible, mapped, NAT64 and 6to4. */
  private static final List<byte[]> CARRIERS =
      Stream.of(
              "000000000000000000000000",
              "00000000000000000000ffff",
              "0064ff9b0000000000000000",
              "2002")
          .map(HexFormat.of()::parseHex)
          .toList();

  /**
   * Metadata services outside the link-local ranges, which give away a machine's credentials just
   * the same.
   */
  private static final Set<InetAddress> METADATA =
      Set.of(InetAddresses.forString("fd00:ec2::254"), InetAddresses.forString("100.100.100.200"));

  /** It resolves no name. */
  static Address parse(String url) {
    URI given;
    try {
      given = new URI(url.strip());
    } catch (URISyntaxException e) {
      // The cause quotes the URL, which may hold a password.
      throw new WrongOption(
          "URL", "The option URL is not a URL: " + e.getReason() + ". Give " + FORM + ".");
    }
    String scheme = String.valueOf(given.getScheme()).toLowerCase(Locale.ROOT);
    // URI gives no host for a name with an underscore, as containers have.
    Matcher authority =
        Pattern.compile("(?:(.*)@)?((\\[.*]|[^:]+)(?::(\\d{1,5}))?)")
            .matcher(Objects.requireNonNullElse(given.getRawAuthority(), ""));
    if (!scheme.matches("https?")
        || !authority.matches()
        || (authority.group(4) != null && Integer.parseInt(authority.group(4)) > 65_535)) {
      throw new WrongOption(
          "URL",
          "The option URL needs http or https, a host, and no port above 65535. Give "
              + FORM
              + ".");
    }
    String literal = authority.group(3).replaceFirst("%.*]", "]");
    if (InetAddresses.isUriInetAddress(literal)) {
      requireAllowed(literal, InetAddresses.forUriString(literal));
    }
    String login =
        authority.group(1) == null
            ? null
            : URI.create("/" + authority.group(1)).getPath().substring(1);
    return new Address(
        URI.create(
            URI.create(
                    scheme
                        + "://"
                        + authority.group(2)
                        + given.getRawPath()
                        + (given.getRawQuery() == null ? "" : "?" + given.getRawQuery()))
                .toASCIIString()),
        login == null
            ? null
            : "Basic "
                + Base64.getEncoder()
                    .encodeToString((login.contains(":") ? login : login + ":").getBytes(UTF_8)));
  }

  /** Refuses a host that has a link-local address, where clouds keep a machine's credentials. */
  static void requireAllowed(String host, InetAddress... addresses) {
    if (Stream.of(addresses).anyMatch(Address::isLinkLocal)) {
      throw new WrongOption(
          "URL",
          "The host "
              + host
              + " has a link-local or metadata address, to which no webhook is sent. Use another address of the receiver.");
    }
  }

  private static boolean isLinkLocal(InetAddress address) {
    byte[] bytes = address.getAddress();
    return address.isLinkLocalAddress()
        || METADATA.contains(address)
        || (bytes.length == 16
            && CARRIERS.stream()
                .anyMatch(
                    prefix ->
                        Arrays.mismatch(prefix, bytes) == prefix.length
                            && isLinkLocal(
                                InetAddresses.fromInteger(
                                    ByteBuffer.wrap(bytes).getInt(prefix.length)))));
  }

  /** Without the query, or anything in the path that may be a token. */
  @Override
  public String toString() {
    return uri.getScheme()
        + "://"
        + uri.getRawAuthority()
        + TOKEN.matcher(uri.getRawPath()).replaceAll("...");
  }
}
