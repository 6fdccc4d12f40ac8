package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.table.KeyFormat;
import dev.braid.engine.table.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyRangeTest extends InSandbox {
  private static final List<String> WORDS = List.of("\0", "a", "a\0", "a\1", "ab", "b", "é");

  private record Pair(String first, String second) {
    @Override
    public String toString() {
      return first + " " + second;
    }
  }

  @ParameterizedTest
  @CsvSource({"0,false,false", "0,true,false", "0,false,true", "3,false,false", "256,true,true"})
  void scansGiveExactlyTheirRangesInKeyOrder(
      int buckets, boolean firstDescending, boolean secondDescending) {
    box.create(
        T,
        Map.of("SALT_BUCKETS", "" + buckets),
        List.of(key("X", "VARCHAR", 0, firstDescending), key("Y", "VARCHAR", 1, secondDescending)));
    Random random = new Random(buckets);
    Transaction mine = db.begin();
    List<Pair> all = new ArrayList<>();
    for (String first : ordered(firstDescending)) {
      for (String second : ordered(secondDescending)) {
        all.add(new Pair(first, second));
        if (random.nextBoolean()) {
          box.put(first, second);
        } else {
          box.upsert(mine, T, first, second);
        }
      }
    }
    KeyFormat keys = box.table(T).keys();
    for (int round = 0; round < 40; round++) {
      KeyFormat.Bound low = bound(random);
      KeyFormat.Bound high = bound(random);
      List<String> leading =
          ordered(firstDescending).stream().filter(unused -> random.nextBoolean()).toList();
      assertScan(
          mine,
          List.of(keys.between(List.of(), low, high)),
          all.stream().filter(pair -> within(pair.first(), low, high)));
      assertScan(
          mine,
          leading.stream().map(first -> keys.between(List.of(first), low, high)).toList(),
          all.stream()
              .filter(pair -> leading.contains(pair.first()) && within(pair.second(), low, high)));
    }
  }

  private void assertScan(Transaction transaction, List<KeyRange> ranges, Stream<Pair> rows) {
    List<String> expected = rows.map(Pair::toString).toList();
    assertThat(box.rows(transaction, T, ranges, false)).isEqualTo(expected);
    assertThat(box.rows(transaction, T, ranges, true)).isEqualTo(Lists.reverse(expected));
  }

  private static List<String> ordered(boolean descending) {
    return descending ? Lists.reverse(WORDS) : WORDS;
  }

  private static KeyFormat.Bound bound(Random random) {
    return random.nextInt(4) == 0
        ? null
        : new KeyFormat.Bound(WORDS.get(random.nextInt(WORDS.size())), random.nextBoolean());
  }

  private static boolean within(String value, KeyFormat.Bound low, KeyFormat.Bound high) {
    return (low == null || value.compareTo((String) low.value()) >= (low.inclusive() ? 0 : 1))
        && (high == null || value.compareTo((String) high.value()) <= (high.inclusive() ? 0 : -1));
  }
}
