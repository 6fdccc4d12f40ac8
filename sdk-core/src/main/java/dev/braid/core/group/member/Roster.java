package dev.braid.core.group.member;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.braid.core.group.GroupState;
import dev.braid.core.machine.Outbox;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Which members are alive by one observer's clock, and how many partitions each should have. */
final class Roster {
  private record Sighting(long beat, long expiresAt) {}

  private final Map<String, Sighting> sightings = new HashMap<>();

  void observe(Map<String, GroupState.Pulse> members, long now) {
    sightings.keySet().retainAll(members.keySet());
    members.forEach(
        (id, pulse) -> {
          Sighting seen = sightings.get(id);
          if (seen == null || seen.beat != pulse.beat()) {
            sightings.put(
                id, new Sighting(pulse.beat(), now + new LeaseTimes(pulse.leaseNanos()).expiry()));
          }
        });
  }

  boolean isExpired(String member, long now) {
    Sighting seen = sightings.get(member);
    return seen != null && seen.expiresAt <= now;
  }

  long nextExpiry() {
    return sightings.values().stream().mapToLong(Sighting::expiresAt).min().orElse(Outbox.NEVER);
  }

  /** An equal share. What is left over goes to those who have most, so that little has to move. */
  static int share(
      String member, Set<String> members, Collection<GroupState.Lease> leases, int units) {
    Multiset<String> owned = HashMultiset.create();
    leases.forEach(lease -> owned.add(lease.owner()));
    int rank =
        members.stream()
            .sorted(
                Comparator.<String>comparingInt(id -> -owned.count(id))
                    .thenComparing(Comparator.naturalOrder()))
            .toList()
            .indexOf(member);
    return units / members.size() + (rank < units % members.size() ? 1 : 0);
  }
}
