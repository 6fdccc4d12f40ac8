package dev.braid.core.type;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Arrays, as unmodifiable lists whose elements may be null. */
record ArrayForm(Form element) implements Form {
  @Override
  public Class<?> javaClass() {
    return List.class;
  }

  @Override
  public Object coerce(Object value, DataType type) {
    List<@Nullable Object> result = new ArrayList<>();
    DataType elementType = type.elementType();
    if (value instanceof Collection<?> items) {
      items.forEach(item -> result.add(elementType.coerce(item)));
    } else if (value.getClass().isArray() && !(value instanceof byte[])) {
      for (int i = 0; i < Array.getLength(value); i++) {
        result.add(elementType.coerce(Array.get(value, i)));
      }
    } else {
      throw ValueException.mismatch(value, type.toString());
    }
    return Collections.unmodifiableList(result);
  }

  @Override
  public void write(Object value, ByteSink out) {
    for (Object item : (List<?>) value) {
      if (item == null) {
        out.put(0);
      } else {
        int start = out.beginLength();
        element.write(item, out);
        out.endLength(start, 1);
      }
    }
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    List<@Nullable Object> result = new ArrayList<>();
    for (ByteCursor in = new ByteCursor(bytes, offset); in.position() < offset + length; ) {
      int size = in.count() - 1;
      in.skip(Math.max(size, 0));
      result.add(size < 0 ? null : element.read(bytes, in.position() - size, size));
    }
    return Collections.unmodifiableList(result);
  }

  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    for (Object item : (List<?>) value) {
      out.put(item == null ? 2 : 3);
      if (item != null) {
        type.elementType().writeKey(item, false, false, out);
      }
    }
  }

  @Override
  public boolean hasFixedKey(DataType type) {
    return false;
  }

  @Override
  public int compare(Object left, Object right) {
    return Arrays.compare(
        ((List<?>) left).toArray(),
        ((List<?>) right).toArray(),
        Comparator.nullsFirst(element::compare));
  }

  @Override
  public String format(Object value) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (Object item : (List<?>) value) {
      text.add(item == null ? "null" : element.formatElement(item));
    }
    return text.toString();
  }

  @Override
  public void writeJson(Object value, JsonGenerator out) {
    out.writeStartArray();
    for (Object item : (List<?>) value) {
      if (item == null) {
        out.writeNull();
      } else {
        element.writeJson(item, out);
      }
    }
    out.writeEndArray();
  }

  @Override
  public void writeImage(Object value, JsonGenerator out) {
    out.writeString(format(value));
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    List<@Nullable Object> result = new ArrayList<>();
    int last = text.length() - 1;
    for (int start = 1; start < last; ) {
      int end = start;
      for (boolean quoted = false; end < last && (quoted || text.charAt(end) != ','); end++) {
        quoted ^= text.charAt(end) == '\'';
      }
      result.add(parseItem(text.substring(start, end)));
      start = end + ", ".length();
    }
    return result;
  }

  private @Nullable Object parseItem(String item) {
    int quote = item.indexOf('\'');
    if (quote < 0) {
      return item.equals("null") ? null : element.parseElement(item);
    }
    return element.parseElement(item.substring(quote + 1, item.length() - 1).replace("''", "'"));
  }
}
