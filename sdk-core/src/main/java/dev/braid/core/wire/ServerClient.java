package dev.braid.core.wire;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Bytes;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes calls to one server. Thread-safe, and holds nothing that needs closing. */
public final class ServerClient {
  /** For a call that may take as long as the server works on it. */
  public static final Duration NO_LIMIT = Duration.ofNanos(Long.MAX_VALUE);

  /** A reply is not read until its request is sent, for which this is the least speed allowed. */
  private static final int UPLOAD_BYTES_A_SECOND = 32 << 10;

  private static final IdleLines IDLE = new IdleLines();
  private static final Executor LISTENERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("braid-listen-%d").setDaemon(true).build());

  private final Endpoint endpoint;

  public ServerClient(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /**
   * Makes a call that is safe to repeat, and waits for its reply for as long as the server shows
   * that it is at work. If the connection breaks or falls silent, it is sent once more, since an
   * idle connection may have died unnoticed.
   */
  public ByteCursor call(String path, ByteSink body) throws CallFailure {
    return call(path, body, NO_LIMIT, () -> false);
  }

  /**
   * As {@link #call(String, ByteSink)}.
   *
   * @param limit for all tries together
   * @param persist asked whether to go on sending it after further silences
   */
  public ByteCursor call(String path, ByteSink body, Duration limit, BooleanSupplier persist)
      throws CallFailure {
    if (body.size() > Wire.MAX_REQUEST_BYTES) {
      throw new CallFailure(tooLarge());
    }
    Stopwatch taken = Stopwatch.createStarted();
    // Only a try that may have been acted on is repeated, so no later failure is harmless.
    for (boolean repeat = false; ; repeat = true) {
      HttpLine line = IDLE.take(endpoint.peer());
      try {
        return exchange(
            line, path, body, limit.equals(NO_LIMIT) ? null : limit.minus(taken.elapsed()));
      } catch (CallFailure refusal) {
        throw repeat ? refusal.inDoubt() : refusal;
      } catch (IOException e) {
        line.close();
        IDLE.closeAll(endpoint.peer());
        CallFailure failure = CallFailure.of(endpoint, line.isConnected(), e);

        if (failure.isHarmless()
            || Thread.currentThread().isInterrupted()
            || taken.elapsed().compareTo(limit) >= 0
            || (repeat && !(CallFailure.isSilence(e) && persist.getAsBoolean()))) {
          throw repeat ? failure.inDoubt() : failure;
        }
      }
    }
  }

  /** The refusal of a request past {@link Wire#MAX_REQUEST_BYTES}. */
  public static Problem tooLarge() {
    return new Problem(
        413,
        "too-large",
        "The request is over the limit of "
            + (Wire.MAX_REQUEST_BYTES >> 20)
            + " MiB. Send fewer rows at a time.");
  }

  private ByteCursor exchange(HttpLine line, String path, ByteSink body, @Nullable Duration limit)
      throws IOException, CallFailure {
    Duration upload = Duration.ofSeconds(body.size() / UPLOAD_BYTES_A_SECOND);
    int status;
    boolean answered;
    byte[] bytes;
    try (Deadline unusedCall = new Deadline(line, limit)) {
      HttpLine.Reply reply;
      // A socket's own time limit is only for reading, and a small request never waits for room.
      try (Deadline unusedUpload =
          new Deadline(line, upload.isZero() ? null : Wire.SILENCE.plus(upload))) {
        reply = line.post(endpoint, path, body, Wire.SILENCE.plus(upload));
      }
      status =
          reply.status() == Wire.LATE && reply.ofBraid()
              ? awaitStatus(reply.body())
              : reply.status();
      answered = status == 200 && reply.ofBraid();
      bytes = reply.readAll();
    }
    if (line.isReusable()) {
      IDLE.giveBack(endpoint.peer(), line);
    } else {
      line.close();
    }
    if (!answered) {
      throw new CallFailure(Problem.of(status, bytes));
    }
    return new ByteCursor(bytes, 0);
  }

  /** Reads the heartbeats of a {@link Wire#LATE} reply, and the status that follows them. */
  private static int awaitStatus(InputStream body) throws IOException {
    DataInputStream in = new DataInputStream(body);
    while (in.readByte() != Wire.SIGNAL) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("The thread was interrupted.");
      }
    }
    return in.readShort();
  }

  /**
   * Makes a call whose reply stays open, on a thread of its own, and returns at once.
   *
   * @param patience how long it may be silent
   * @param onBytes told whether the bytes that came hold a {@link Wire#SIGNAL}; it must not block
   * @return what fails with a {@link CallFailure} when the reply ends or falls silent, and can be
   *     cancelled to end it
   */
  public CompletableFuture<Void> listen(
      String path, ByteSink body, Duration patience, Consumer<Boolean> onBytes) {
    HttpLine line = new HttpLine();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    var unused = ended.whenComplete((nothing, failure) -> line.close());
    LISTENERS.execute(
        () -> {
          try {
            follow(line.post(endpoint, path, body, patience), onBytes);
          } catch (IOException e) {
            if (!ended.isDone()) {
              IDLE.closeAll(endpoint.peer());
            }
            ended.completeExceptionally(CallFailure.of(endpoint, line.isConnected(), e));
          } catch (CallFailure e) {
            ended.completeExceptionally(e);
          } catch (RuntimeException e) {
            ended.completeExceptionally(new CallFailure(String.valueOf(e.getMessage()), false, e));
          }
        });
    return ended;
  }

  private static void follow(HttpLine.Reply reply, Consumer<Boolean> onBytes)
      throws IOException, CallFailure {
    if (reply.status() != 200 || !reply.ofBraid()) {
      throw new CallFailure(Problem.of(reply.status(), reply.readAll()));
    }
    byte[] bytes = new byte[64];
    for (int count; (count = reply.body().read(bytes)) >= 0; ) {
      onBytes.accept(Bytes.contains(Arrays.copyOf(bytes, count), Wire.SIGNAL));
    }
    throw new EOFException("The server ended the reply.");
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }
}
