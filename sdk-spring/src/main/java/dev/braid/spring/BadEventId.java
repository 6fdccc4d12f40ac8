package dev.braid.spring;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** A request's {@code Last-Event-ID} cannot resume the stream that it asks for. */
final class BadEventId extends ResponseStatusException {
  private static final long serialVersionUID = 1;

  BadEventId() {
    super(
        HttpStatus.BAD_REQUEST,
        "Last-Event-ID is not an id that this stream has sent. Send the last one unchanged, or leave the header out to start afresh.");
  }
}
