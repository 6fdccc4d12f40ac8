package dev.braid.server.http;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.braid.core.wire.Endpoint;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The secrets that let a client in. Only digests are kept, and compared in constant time. */
public final class Tokens {
  private final byte @Nullable [] full;
  private final byte @Nullable [] readOnly;

  /** With neither, every request has full access. */
  public Tokens(@Nullable String full, @Nullable String readOnly) {
    checkArgument(
        full == null || !full.equals(readOnly),
        "The read-only token must differ from the full one.");
    this.full = full == null ? null : digest(Endpoint.checkToken(full));
    this.readOnly = readOnly == null ? null : digest(Endpoint.checkToken(readOnly));
  }

  boolean areRequired() {
    return full != null || readOnly != null;
  }

  Access accessOf(String token) {
    byte[] given = digest(token);
    boolean writes = MessageDigest.isEqual(given, full);
    boolean reads = MessageDigest.isEqual(given, readOnly);
    return writes ? Access.WRITE : reads ? Access.READ : Access.NONE;
  }

  private static byte[] digest(String token) {
    return Hashing.sha256().hashString(token, UTF_8).asBytes();
  }
}
