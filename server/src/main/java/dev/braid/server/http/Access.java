package dev.braid.server.http;

/** What a request may do, from least to most. */
public enum Access {
  /** It has no token, on a server that wants one. */
  NONE,
  /** It may read, and keep a consumer's progress. */
  READ,
  WRITE
}
