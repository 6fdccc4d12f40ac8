package dev.braid.server.http;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.BraidException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PEM files: a certificate with its chain, and its private key in PKCS #8. */
public record Tls(Path certificate, Path key) {
  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]*)");

  /** Reads the files. A key of another certificate would otherwise fail only each handshake. */
  SslContext context() {
    try (InputStream pem = Files.newInputStream(certificate)) {
      List<X509Certificate> chain =
          CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
              .map(X509Certificate.class::cast)
              .toList();
      Matcher encoded = KEY.matcher(Files.readString(key));
      checkArgument(!chain.isEmpty());
      if (!encoded.find()) {
        throw new BraidException(
            key
                + " holds no unencrypted PKCS #8 key, which starts with BEGIN PRIVATE KEY. Make one from another form with: openssl pkcs8 -topk8 -nocrypt -in FILE");
      }
      PublicKey known = chain.get(0).getPublicKey();
      PrivateKey secret =
          KeyFactory.getInstance(known.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(encoded.group(1))));
      checkArgument(arePair(secret, known));
      return SslContextBuilder.forServer(secret, chain).build();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new BraidException(
          "TLS cannot start with "
              + certificate
              + " and "
              + key
              + ". Give a PEM certificate, and the PKCS #8 key that belongs to it.",
          e);
    }
  }

  private static boolean arePair(PrivateKey secret, PublicKey known)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (known.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> known.getAlgorithm();
            });
    signature.initSign(secret);
    byte[] signed = signature.sign();
    signature.initVerify(known);
    return signature.verify(signed);
  }
}
