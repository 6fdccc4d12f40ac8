package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import java.util.List;
import java.util.Map;

/** One step of a {@link Batch}, as the journal holds it. Its arrays are never changed. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Edit(Kind kind, Family family, byte[] key, byte[] value) {
  static final byte[] NOTHING = {};

  enum Kind {
    PUT(0),
    DELETE(1),
    DELETE_PREFIX(2),
    SAVE(3),
    /** Takes back the edits since the last {@link #SAVE}. */
    ROLL_BACK(4);

    private final int code;

    Kind(int code) {
      this.code = code;
    }
  }

  private static final Map<Integer, Kind> KINDS =
      Maps.uniqueIndex(List.of(Kind.values()), kind -> kind.code);
  private static final Map<Integer, Family> FAMILIES =
      Maps.uniqueIndex(List.of(Family.values()), family -> family.code);

  static Edit marker(Kind kind) {
    return new Edit(kind, Family.META, NOTHING, NOTHING);
  }

  void writeTo(ByteSink out) {
    out.put(kind.code << 4 | family.code);
    out.putVarint(key.length);
    out.put(key);
    out.putVarint(value.length);
    out.put(value);
  }

  static Edit read(ByteCursor in) {
    int head = in.unsignedByte();
    return new Edit(
        requireNonNull(KINDS.get(head >> 4)),
        requireNonNull(FAMILIES.get(head & 0xF)),
        in.bytes(),
        in.bytes());
  }
}
