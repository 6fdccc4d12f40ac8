package dev.braid.engine.statement;

import dev.braid.core.schema.Spelling;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.TableProperties;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Checks the properties of a table or CDC object. Those that only tune HBase or Phoenix are kept
 * and change nothing. One that would change what a query returns is never ignored.
 */
final class Settings {
  private static final String FLAG = "TRUE|FALSE";
  private static final String NUMBER = "\\d{1,18}";
  private static final String ANYTHING = "(?s).+";

  /** The form of each property's value. Storage checks the range of those that it acts on. */
  private static final Map<String, String> FORMS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    allow(
        FLAG,
        "APPEND_ONLY_SCHEMA BLOCKCACHE CHANGE_DETECTION_ENABLED DISABLE_WAL IMMUTABLE_ROWS IN_MEMORY");
    allow(
        FLAG,
        "MULTI_TENANT NORMALIZATION_ENABLED STORE_NULLS TRANSACTIONAL USE_STATS_FOR_PARALLELIZATION");
    allow(
        NUMBER,
        "BLOCKSIZE GUIDE_POSTS_WIDTH MEMSTORE_FLUSHSIZE MIN_VERSIONS REPLICATION_SCOPE VERSIONS");
    allow(
        ANYTHING,
        "BLOOMFILTER COMPRESSION DATA_BLOCK_ENCODING DURABILITY IMMUTABLE_STORAGE_SCHEME");
    allow(
        ANYTHING,
        "KEEP_DELETED_CELLS SCHEMA_VERSION SPLIT_POLICY STREAMING_TOPIC_NAME TRANSACTION_PROVIDER");
    allow("ALWAYS|NEVER|" + NUMBER, "UPDATE_CACHE_FREQUENCY");
    allow("NONE|[0-4]", "COLUMN_ENCODED_BYTES");
    for (String name :
        List.of(
            Heading.DEFAULT_FAMILY,
            TableProperties.SALT_BUCKETS,
            TableProperties.SPLIT_BYTES,
            TableProperties.TTL,
            TableProperties.LOOKBACK)) {
      FORMS.put(name, ANYTHING);
    }
  }

  private Settings() {}

  private static void allow(String form, String names) {
    for (String name : names.split(" ", -1)) {
      FORMS.put(name, form);
    }
  }

  static Map<String, String> ofNewTable(List<Stmt.Setting> settings) {
    Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Stmt.Setting setting : settings) {
      properties.put(setting.name(), value(setting));
    }
    return properties;
  }

  static Map<String, String> ofAlteredTable(List<Stmt.Setting> settings) {
    String fixed = " is fixed when a table is created. Copy the rows to a new table.";
    refuse(settings, TableProperties.SALT_BUCKETS, ErrorCode.SALT_FIXED, fixed);
    refuse(settings, Heading.DEFAULT_FAMILY, ErrorCode.FAMILY_FIXED, fixed);
    return ofNewTable(settings);
  }

  static Map<String, String> ofCdc(List<Stmt.Setting> settings) {
    String misplaced = " is not supported on a CDC object. Set it on the table.";
    refuse(settings, TableProperties.LOOKBACK, ErrorCode.NOT_SUPPORTED, misplaced);
    refuse(settings, TableProperties.TTL, ErrorCode.NOT_SUPPORTED, misplaced);
    return ofNewTable(settings);
  }

  private static void refuse(
      List<Stmt.Setting> settings, String name, ErrorCode error, String reason) {
    for (Stmt.Setting setting : settings) {
      if (setting.name().equalsIgnoreCase(name)) {
        throw error.at(setting.at(), name + reason);
      }
    }
  }

  private static String value(Stmt.Setting setting) {
    String name = setting.name().toUpperCase(Locale.ROOT);
    String form = name.startsWith("HBASE.") ? ANYTHING : FORMS.get(name);
    if (form == null) {
      throw ErrorCode.NOT_SUPPORTED.at(
          setting.at(),
          "The property "
              + setting.name()
              + " is not supported."
              + Spelling.advice(setting.name(), FORMS.keySet()));
    }
    String value =
        form.equals(ANYTHING) ? setting.value() : setting.value().toUpperCase(Locale.ROOT);
    if (!value.matches(form)) {
      throw ErrorCode.INVALID_ARGUMENT.at(
          setting.at(),
          name
              + " cannot be '"
              + setting.value()
              + "'. Give "
              + form.replace(NUMBER, "a whole number")
                  .replace(ANYTHING, "a value")
                  .replace("[0-4]", "0 to 4")
                  .replace("|", " or ")
              + ".");
    }
    return value;
  }
}
