package dev.braid.core.wire;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.braid.core.BraidException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a server is, and what gets a client in. No text that it gives out holds the token. */
public final class Endpoint {
  public static final String TOKEN_VARIABLE = "BRAID_TOKEN";
  private static final Pattern URL =
      Pattern.compile("(?is)\\s*(?:jdbc:braid:)?(https?:[^?]*?)/?(?:\\?(.*?))?\\s*");
  private static final Set<String> OPTIONS = Set.of("token", "token_file", "ca_file");
  private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

  private final String base;
  private final @Nullable String token;
  private final URI url;
  private final Peer peer;

  private Endpoint(String base, @Nullable String token, List<Certificate> trusted) {
    this.base = base;
    this.token = token;
    this.url = URI.create(base);
    this.peer = Peer.of(url, trusted);
  }

  /** Whether a URL is meant for a server: http or https, with or without {@code jdbc:braid:}. */
  public static boolean accepts(String url) {
    return URL.matcher(url).matches();
  }

  /**
   * Reads {@code http[s]://HOST:PORT[?token=T|token_file=FILE][&ca_file=FILE]}, and the files that
   * it names. With no token in it, the password serves, or else {@value #TOKEN_VARIABLE}.
   *
   * @throws BraidException if it is wrong
   */
  public static Endpoint parse(String url, @Nullable String password) {
    try {
      Matcher parts = URL.matcher(url);
      checkArgument(
          parts.matches() && isServer(parts.group(1)),
          "The URL does not name a server. Write http://HOST:PORT, and add ?token=TOKEN or ?token_file=FILE if it needs one.");
      Map<String, String> options = options(Objects.requireNonNullElse(parts.group(2), ""));
      String file = options.get("token_file");
      String token =
          file != null
              ? readToken(Path.of(file))
              : Stream.of(options.get("token"), password, System.getenv(TOKEN_VARIABLE))
                  .filter(given -> given != null && !given.isEmpty())
                  .findFirst()
                  .map(Endpoint::checkToken)
                  .orElse(null);
      String authorities = options.get("ca_file");
      return new Endpoint(
          parts.group(1),
          token,
          authorities == null ? List.of() : certificates(Path.of(authorities)));
    } catch (IllegalArgumentException e) {
      throw new BraidException(String.valueOf(e.getMessage()));
    }
  }

  private static boolean isServer(String base) {
    try {
      URI uri = new URI(base);
      return uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getFragment() == null
          && uri.getPort() <= 0xFFFF
          && !base.contains(";")
          && !base.contains("&");
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private static Map<String, String> options(String query) {
    Map<String, String> options = new HashMap<>();
    for (String option : Splitter.on('&').omitEmptyStrings().split(query)) {
      List<String> sides = Splitter.on('=').limit(2).splitToList(option);
      checkArgument(
          sides.size() == 2 && OPTIONS.contains(sides.get(0)),
          "The URL has an unknown option. It takes token=, token_file= and ca_file=.");
      try {
        options.put(sides.get(0), URLDecoder.decode(sides.get(1).replace("+", "%2B"), UTF_8));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "The URL's " + sides.get(0) + " has a stray %. Write it as %25.");
      }
    }
    return options;
  }

  /** The token that a file holds, without the blank space around it. */
  public static String readToken(Path file) {
    try {
      return checkToken(Files.readString(file).replace(BYTE_ORDER_MARK, "").strip());
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(
          "The token file " + file + " is not UTF-8 text. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "The token file " + file + " cannot be read. Check its path and rights.", e);
    }
  }

  /** Refuses a token that an HTTP header cannot carry. */
  public static String checkToken(String token) {
    checkArgument(
        !token.isEmpty() && CharMatcher.inRange('!', '~').matchesAllOf(token),
        "A token must be one word of printable ASCII. Make one with: openssl rand -hex 32");
    return token;
  }

  private static List<Certificate> certificates(Path file) {
    try (InputStream pem = Files.newInputStream(file)) {
      List<Certificate> found =
          List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      checkArgument(!found.isEmpty(), "The ca_file %s holds no certificate.", file);
      return found;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException(
          "The ca_file " + file + " cannot be read. Name a file of PEM certificates.", e);
    }
  }

  Peer peer() {
    return peer;
  }

  /** The host and port as they were given. */
  String authority() {
    return url.getRawAuthority();
  }

  /** A route's path, under that of the URL. */
  String pathOf(String route) {
    return url.getRawPath() + route;
  }

  @Nullable String token() {
    return token;
  }

  /** The URL with no options. */
  @Override
  public String toString() {
    return base;
  }
}
