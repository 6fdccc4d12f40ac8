package dev.braid.core.wire;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A call to a server did not get its answer. */
public final class CallFailure extends Exception {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Problem problem;
  private final boolean harmless;

  CallFailure(Problem problem) {
    this(problem.detail(), problem, problem.isHarmless(), null);
  }

  CallFailure(String message, boolean harmless, Throwable cause) {
    this(message, null, harmless, cause);
  }

  private CallFailure(
      String message, @Nullable Problem problem, boolean harmless, @Nullable Throwable cause) {
    super(message, cause);
    this.problem = problem;
    this.harmless = harmless;
  }

  /** Words a failure of the network. Only a server that was connected to may have acted. */
  static CallFailure of(Endpoint endpoint, boolean connected, IOException cause) {
    return new CallFailure(explain(endpoint, connected, cause), !connected, cause);
  }

  private static String explain(Endpoint endpoint, boolean connected, IOException cause) {
    if (Throwables.getCausalChain(cause).stream()
        .anyMatch(CertificateException.class::isInstance)) {
      return "The certificate of "
          + endpoint
          + (endpoint.peer().trusted().isEmpty()
              ? " is not trusted, or is for another host. Add ca_file=FILE to the URL, with the certificate or its issuer."
              : " is for another host, has expired, or does not stem from the ca_file: "
                  + Throwables.getRootCause(cause).getMessage()
                  + ". Use a name that it lists, and check that file.");
    } else if (!connected && !(cause instanceof SSLException)) {
      return "Cannot reach " + endpoint + ". Check the URL, and that 'braid serve' is running.";
    } else if (isSilence(cause)) {
      return "The connection to "
          + endpoint
          + " fell silent. Check the network, and that the server is running.";
    }
    return "The connection to "
        + endpoint
        + " was lost"
        + (cause instanceof SSLException ? " in TLS" : "")
        + ". Check that the server is not stopping, and that the URL starts with https if the server has a certificate, or else with http.";
  }

  /** A {@link Deadline} adds its timeout to the failure of the connection that it closed. */
  static boolean isSilence(IOException failure) {
    return Stream.concat(Stream.of(failure), Stream.of(failure.getSuppressed()))
        .anyMatch(SocketTimeoutException.class::isInstance);
  }

  /** The same failure, of a call that an earlier try may have made. */
  CallFailure inDoubt() {
    return new CallFailure(String.valueOf(getMessage()), problem, false, getCause());
  }

  /** What the server said, or null if it said nothing. */
  public @Nullable Problem problem() {
    return problem;
  }

  /** Whether it is certain that the server did not act on the call. */
  public boolean isHarmless() {
    return harmless;
  }
}
