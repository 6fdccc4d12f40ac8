package dev.braid.engine.access;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import dev.braid.core.Scope;
import dev.braid.core.schema.Spelling;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.syntax.Scopes;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.Cdc;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a query's hints ask of a CDC object. Phoenix's other hints tune HBase, and mean nothing
 * here.
 *
 * @param include null if there is no CDC_INCLUDE, and empty if it names no image
 * @param snapshot the timestamp of CDC_SNAPSHOT, or null
 * @param cursor where the snapshot goes on; empty for its start
 */
public record CdcHints(@Nullable Set<Scope> include, @Nullable Hlc snapshot, String cursor) {
  private static final String INCLUDE = "CDC_INCLUDE";
  private static final String SNAPSHOT = "CDC_SNAPSHOT";

  /** Scopes that Phoenix uses to keep its indexes. They add no image. */
  private static final Set<String> INTERNAL_SCOPES = Set.of("IDX_MUTATIONS", "DATA_ROW_STATE");

  public static CdcHints of(List<Stmt.Hint> hints) {
    Set<Scope> include = null;
    Hlc snapshot = null;
    String cursor = "";
    for (Stmt.Hint hint : hints) {
      List<String> arguments = hint.arguments();
      if (hint.name().equals(INCLUDE)) {
        include = include == null ? EnumSet.noneOf(Scope.class) : include;
        for (String scope : arguments) {
          if (!INTERNAL_SCOPES.contains(scope)) {
            include.add(Scopes.named(scope, ErrorCode.UNKNOWN_SCOPE, hint.at()));
          }
        }
      } else if (hint.name().equals(SNAPSHOT)) {
        Long timestamp = arguments.isEmpty() ? null : Longs.tryParse(arguments.get(0));
        if (timestamp == null || arguments.size() > 2) {
          throw ErrorCode.SYNTAX.at(
              hint.at(), "Write CDC_SNAPSHOT(timestamp) or CDC_SNAPSHOT(timestamp, 'cursor').");
        }
        snapshot = new Hlc(timestamp);
        cursor = arguments.size() == 2 ? arguments.get(1) : "";
      } else if (hint.name().startsWith("CDC")) {
        throw ErrorCode.NOT_SUPPORTED.at(
            hint.at(),
            "The hint "
                + hint.name()
                + " is not supported."
                + Spelling.advice(hint.name(), List.of(INCLUDE, SNAPSHOT)));
      }
    }
    return new CdcHints(include, snapshot, cursor);
  }

  /**
   * A snapshot always has the post image. An empty hint leaves the choice to INCLUDE. With no hint
   * and no INCLUDE, a query has all three.
   */
  Set<Scope> scopes(Cdc cdc) {
    if (snapshot != null) {
      return Sets.union(EnumSet.of(Scope.POST), include == null ? Set.of() : include);
    } else if (include != null) {
      return include.isEmpty() ? cdc.include() : include;
    }
    return cdc.include().isEmpty() ? EnumSet.allOf(Scope.class) : cdc.include();
  }
}
