package dev.braid.delivery.binlog.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.random.RandomGenerator;

/** The one user who may connect, by {@code mysql_native_password}. */
public final class Account {
  static final String METHOD = "mysql_native_password";
  private static final int SCRAMBLE_BYTES = 20;

  private final byte[] user;
  private final byte[] passwordHash;

  public Account(String user, String password) {
    this.user = user.getBytes(UTF_8);
    passwordHash = sha1(password.getBytes(UTF_8));
  }

  /** Printable ASCII, as some clients read it as text. */
  static String scramble(RandomGenerator random) {
    return new String(random.ints(SCRAMBLE_BYTES, '!', '~' + 1).toArray(), 0, SCRAMBLE_BYTES);
  }

  /** Takes the same time whichever part is wrong. */
  boolean admits(String name, String scramble, ByteBuffer proof) {
    byte[] expected = sha1(Bytes.concat(scramble.getBytes(UTF_8), sha1(passwordHash)));
    for (int i = 0; i < expected.length; i++) {
      expected[i] ^= passwordHash[i];
    }
    byte[] given = new byte[proof.remaining()];
    proof.get(proof.position(), given);
    boolean named = MessageDigest.isEqual(name.getBytes(UTF_8), user);
    return MessageDigest.isEqual(expected, given) && named;
  }

  @SuppressWarnings("deprecation") // The protocol prescribes SHA-1.
  private static byte[] sha1(byte[] bytes) {
    return Hashing.sha1().hashBytes(bytes).asBytes();
  }
}
