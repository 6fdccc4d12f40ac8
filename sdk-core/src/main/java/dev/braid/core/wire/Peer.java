package dev.braid.core.wire;

import com.google.common.base.Ascii;
import dev.braid.core.BraidException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/**
 * What a connection leads to. Clients with equal peers share connections, whatever their tokens.
 *
 * @param trusted the certificates to trust in place of the JVM's; none to leave it at those
 */
record Peer(boolean secure, String host, int port, List<Certificate> trusted) {
  private static final Duration CONNECT_LIMIT = Wire.SILENCE.minus(Wire.HEARTBEAT);

  /** A context keeps sessions, which spare the next connection a full handshake. */
  private static final Map<List<Certificate>, SSLSocketFactory> TRUSTING =
      new ConcurrentHashMap<>();

  static Peer of(URI url, List<Certificate> trusted) {
    boolean secure = Ascii.equalsIgnoreCase(url.getScheme(), "https");
    return new Peer(
        secure,
        url.getHost().replaceAll("[\\[\\]]", ""),
        url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80,
        trusted);
  }

  /** Connects a new socket, and gives what to speak HTTP on. */
  Socket connect(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) CONNECT_LIMIT.toMillis());
    socket.connect(new InetSocketAddress(host, port), (int) CONNECT_LIMIT.toMillis());
    if (!secure) {
      return socket;
    }
    SSLSocket tls =
        (SSLSocket)
            TRUSTING
                .computeIfAbsent(trusted, Peer::trusting)
                .createSocket(socket, host, port, true);
    SSLParameters checks = tls.getSSLParameters();
    checks.setEndpointIdentificationAlgorithm("HTTPS");
    tls.setSSLParameters(checks);
    tls.startHandshake();
    return tls;
  }

  private static SSLSocketFactory trusting(List<Certificate> certificates) {
    if (certificates.isEmpty()) {
      return (SSLSocketFactory) SSLSocketFactory.getDefault();
    }
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate : certificates) {
        store.setCertificateEntry("authority " + store.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException | IOException e) {
      throw new BraidException("The certificates of ca_file cannot be used: " + e.getMessage(), e);
    }
  }
}
