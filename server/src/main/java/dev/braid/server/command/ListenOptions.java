package dev.braid.server.command;

import dev.braid.core.BraidException;
import dev.braid.core.wire.Endpoint;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Tls;
import dev.braid.server.http.Tokens;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command listens, and whom it lets in. */
final class ListenOptions {
  static final int SERVER_PORT = 8765;

  private static final String READ_TOKEN_VARIABLE = "BRAID_READ_TOKEN";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      order = 10,
      description = "Default: ${DEFAULT-VALUE}. With 0, any that is free.")
  private int port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      order = 11,
      description = "Default: 127.0.0.1. Any but a loopback address needs a token.")
  private String host = "127.0.0.1";

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      order = 12,
      description =
          "The token for full access. Other users can see a command line, so prefer a file or "
              + Endpoint.TOKEN_VARIABLE
              + ".")
  private @Nullable String token;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      order = 13,
      description = "A file that holds it.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--read-token",
      paramLabel = "TOKEN",
      order = 14,
      description =
          "A token that may only read and keep a consumer's progress. Also "
              + READ_TOKEN_VARIABLE
              + ".")
  private @Nullable String readToken;

  @Option(
      names = "--read-token-file",
      paramLabel = "FILE",
      order = 15,
      description = "A file that holds it.")
  private @Nullable Path readTokenFile;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      order = 16,
      description = "Serve HTTPS with this PEM certificate and its chain.")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      order = 17,
      description = "The certificate's private key, in PEM.")
  private @Nullable Path key;

  ListenOptions(int defaultPort) {
    port = defaultPort;
  }

  /** Checks the options, and opens no socket. */
  Binding binding() {
    if ((certificate == null) != (key == null)) {
      throw ExitCode.USAGE.failure("Give --tls-cert and --tls-key together.");
    }
    Tokens tokens =
        new Tokens(
            secret("--token", token, tokenFile, Endpoint.TOKEN_VARIABLE),
            secret("--read-token", readToken, readTokenFile, READ_TOKEN_VARIABLE));
    try {
      return new Binding(
          InetAddress.getByName(host),
          port,
          tokens,
          certificate == null || key == null ? null : new Tls(certificate, key));
    } catch (UnknownHostException e) {
      throw ExitCode.USAGE.failure(
          "--host names no address. Give one of this machine's, such as 127.0.0.1.");
    }
  }

  /** Starts what listens on a binding, and warns if others on the network can listen in. */
  static <T> T start(Binding binding, Terminal terminal, Supplier<T> listener) {
    try {
      T started = listener.get();
      if (!binding.address().isLoopbackAddress() && binding.tls() == null) {
        terminal.say(
            "Tokens and rows will cross the network in the clear. Add --tls-cert and --tls-key.");
      }
      return started;
    } catch (BraidException e) {
      throw ExitCode.UNAVAILABLE.failure(String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable String secret(
      String option, @Nullable String given, @Nullable Path file, String variable) {
    if (given != null && file != null) {
      throw ExitCode.USAGE.failure("Give " + option + " or " + option + "-file, and not both.");
    }
    return given != null
        ? given
        : file != null ? Endpoint.readToken(file) : System.getenv(variable);
  }
}
