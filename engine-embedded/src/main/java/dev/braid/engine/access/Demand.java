package dev.braid.engine.access;

import dev.braid.engine.expression.Evaluator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query will do with a source's rows.
 *
 * @param distinct the one expression whose distinct values are all that it wants, if there is one
 */
public record Demand(
    @Nullable Evaluator where, List<SortKey> order, @Nullable Evaluator distinct) {}
