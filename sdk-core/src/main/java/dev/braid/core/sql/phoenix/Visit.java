package dev.braid.core.sql.phoenix;

import dev.braid.core.ChangesExpiredException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.source.Read;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.phoenix.bookmark.Mark;
import dev.braid.core.sql.phoenix.survey.ChangeIndex;
import dev.braid.core.sql.phoenix.survey.Surveyor;
import dev.braid.core.sql.phoenix.survey.Timing;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;

/** One read of one partition, and what it works with. */
record Visit(
    Sql sql,
    StreamName stream,
    Timing timing,
    ChangeIndex index,
    Surveyor surveyor,
    EventScanner scanner,
    String partition,
    Read read,
    Trail trail) {
  /** The last millisecond that the reader wants. */
  long upTo() {
    return read.upTo().epochMilli();
  }

  EventScanner.Batch batch(Mark from, long to, int maxBytes) throws SQLException {
    EventScanner.Batch batch = scanner.batch(partition, from, trail.key, to, trail.limit, maxBytes);
    trail.follow(batch, maxBytes);
    return batch;
  }

  ChangesExpiredException expired(long reached, long now) {
    return new ChangesExpiredException(
        stream.cdc(), Hlc.endOf(reached), Hlc.endOf(timing.expired(now)));
  }
}
