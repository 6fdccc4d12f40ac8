package dev.braid.engine.session;

import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result.
 *
 * @param label the alias, or else the name
 * @param name the name of the table's column, or the expression's text
 * @param table where it comes from, or null for an expression
 */
public record ResultColumn(
    String label, String name, DataType type, boolean nullable, @Nullable TableName table) {}
