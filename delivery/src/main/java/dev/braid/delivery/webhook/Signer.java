package dev.braid.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.random.RandomGenerator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs requests with HMAC-SHA256. */
final class Signer {
  static final String FORM =
      "whsec_ and a key in base64, or any other text, whose UTF-8 bytes are then the key";

  private static final String PREFIX = "whsec_";
  private static final String ALGORITHM = "HmacSHA256";

  private final SecretKeySpec key;

  /** It throws {@link IllegalArgumentException} if the secret is not of the {@link #FORM}. */
  Signer(String secret) {
    key =
        new SecretKeySpec(
            secret.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
                ? Base64.getDecoder().decode(secret.substring(PREFIX.length()))
                : secret.getBytes(UTF_8),
            ALGORITHM);
  }

  static String newSecret(RandomGenerator random) {
    byte[] key = new byte[32];
    random.nextBytes(key);
    return PREFIX + Base64.getEncoder().encodeToString(key);
  }

  /** The value of {@code webhook-signature}. */
  String sign(Request request, long epochSecond) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update((request.id() + "." + epochSecond + ".").getBytes(UTF_8));
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(request.body()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java has " + ALGORITHM + ".", e);
    }
  }
}
