package dev.braid.core.wire;

import com.google.common.io.ByteStreams;
import dev.braid.core.bytes.ByteSink;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;

/**
 * One connection to a server, on which the caller's own thread sends a request and reads its reply.
 * Any thread may close it.
 */
final class HttpLine implements AutoCloseable {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(16 << 10).setMaxHeaderCount(200).build();

  private final Socket socket = new Socket();
  private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);
  private boolean connected;
  private boolean reusable;

  /**
   * The head of a reply, with its body still to read.
   *
   * @param ofBraid whether it has the media type of Braid's calls
   * @param length negative if the head does not tell
   */
  record Reply(int status, boolean ofBraid, long length, InputStream body) {

    /** It never returns a body that was cut short. */
    byte[] readAll() throws IOException {
      if (length < 0 || length > Wire.MAX_REQUEST_BYTES) {
        return body.readAllBytes();
      }
      byte[] bytes = new byte[(int) length];
      ByteStreams.readFully(body, bytes);
      return bytes;
    }
  }

  /** Until it is, the server has been told nothing. */
  boolean isConnected() {
    return connected;
  }

  /**
   * Sends a request, after connecting if this is the first.
   *
   * @param patience how long each read may wait
   */
  Reply post(Endpoint endpoint, String path, ByteSink body, Duration patience) throws IOException {
    if (!connected) {
      http.bind(endpoint.peer().connect(socket));
      connected = true;
    }
    socket.setSoTimeout((int) patience.toMillis());
    ClassicHttpRequest request =
        new BasicClassicHttpRequest("POST", null, null, endpoint.pathOf(path));
    request.addHeader(HttpHeaders.HOST, endpoint.authority());
    request.addHeader(HttpHeaders.CONTENT_TYPE, Wire.MEDIA_TYPE);
    request.addHeader(HttpHeaders.CONTENT_LENGTH, body.size());
    if (endpoint.token() != null) {
      request.addHeader(HttpHeaders.AUTHORIZATION, "Bearer " + endpoint.token());
    }
    request.setEntity(new ByteArrayEntity(body.array(), 0, body.size(), null));
    try {
      http.sendRequestHeader(request);
      http.sendRequestEntity(request);
      http.flush();
      ClassicHttpResponse head = http.receiveResponseHeader();
      if (head == null) {
        throw new EOFException("The server closed the connection.");
      }
      http.receiveResponseEntity(head);
      reusable =
          DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
              request, head, HttpCoreContext.create());
      Header type = head.getFirstHeader(HttpHeaders.CONTENT_TYPE);
      HttpEntity entity = head.getEntity();
      return new Reply(
          head.getCode(),
          type != null && Wire.MEDIA_TYPE.equals(type.getValue()),
          entity.getContentLength(),
          entity.getContent());
    } catch (HttpException e) {
      throw new IOException("The reply is not HTTP.", e);
    }
  }

  /** Whether it can take another request, once the last reply has been read to its end. */
  boolean isReusable() {
    return reusable && !socket.isClosed();
  }

  /** It does not wait, and ends a read or a write that another thread is in. */
  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      // Nothing more is wanted of it.
    }
  }
}
