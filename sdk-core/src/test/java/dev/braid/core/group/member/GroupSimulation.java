package dev.braid.core.group.member;

import static dev.braid.core.simulation.Seeds.check;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.Transaction;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.GroupState;
import dev.braid.core.group.Groups;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.intake.Policy;
import dev.braid.core.reader.Reading;
import dev.braid.core.simulation.Bank;
import dev.braid.core.simulation.FakeTable;
import dev.braid.core.simulation.Host;
import dev.braid.core.simulation.World;
import dev.braid.core.time.Hlc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * One seed's run of a group of real {@link Member}s over a bank.
 *
 * <p>Members always come, go and pause gracefully. In a faulty run they also crash and freeze past
 * their leases, their clocks drift, their calls misbehave, and their handlers fail and hang. Then
 * the faults stop, and everything has to finish.
 */
final class GroupSimulation<T> {
  private static final Duration LEASE = Duration.ofSeconds(1);

  private final World world;
  private final Kind<T> kind;
  private final boolean transactional;
  private final boolean faulty;
  private final Bank bank;
  private final Promises promises;
  private final CheckpointStore.Key key;
  private final List<Instance> instances = new ArrayList<>();
  private final Mirror mirror = new Mirror();

  GroupSimulation(long seed, Kind<T> kind) {
    this.world = new World(seed);
    this.kind = kind;
    transactional = Kind.TRANSACTIONS.equals(kind);
    faulty = world.chance(0.75);
    bank = new Bank(world, transactional || world.chance(0.6), world.random.nextInt(1, 3));
    bank.schedule(100, world.random.nextInt(10), world.random.nextInt(3));
    world.run(100);
    Position start =
        bank.start(
            List.of(Start.earliest(), Start.now(), Start.snapshot()).get(world.random.nextInt(3)));
    promises = new Promises(bank, start);
    Groups groups = new Groups(promises, List.copyOf(bank.tables), world.random);
    key = groups.key("group");
    try {
      groups.create("group", kind.use(), () -> start);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
    if (!start.parts().get(0).progress().inSnapshot()) {
      bank.tables.forEach(table -> table.rowsAsOf(start.timestamp()).forEach(mirror::put));
    }
  }

  void run() {
    world.faulty = faulty;
    long busyMillis = world.random.nextLong(200, 2_500);
    bank.schedule(busyMillis, world.random.nextInt(5, 25), world.random.nextInt(8));
    join();
    for (int i = world.random.nextInt(2, 9); i > 0; i--) {
      world.within(busyMillis, this::disturb);
    }
    world.run(busyMillis);
    world.faulty = false;
    if (live().isEmpty()) {
      join();
    }
    Hlc quietSince = world.resolved();
    boolean settled = false;
    for (int round = 0; round < 300 && !settled; round++) {
      world.run(100);
      settled =
          promises.isAllFinished()
              && promises.stored.position().timestamp().compareTo(quietSince) > 0
              && isBalanced();
    }
    check(
        settled,
        "Once faults stop, all work finishes, idle checkpoints move and leases even out",
        promises.stored);
    promises.checkDelivery(!faulty);
    if (transactional) {
      mirror.checkEquals(bank);
    }
  }

  /** Also shows that the state holds the open partitions and no finished ones. */
  private boolean isBalanced() {
    GroupState state = promises.stored;
    int units = transactional ? 1 : bank.tables.stream().mapToInt(FakeTable::openPartitions).sum();
    int cursors =
        state.position().parts().stream().mapToInt(part -> part.progress().cursors().size()).sum();
    List<Instance> live = live();
    return state.leases().size() == units
        && cursors <= units
        && state.members().size() == live.size()
        && live.stream()
            .allMatch(
                instance -> {
                  long owned =
                      state.leases().values().stream()
                          .filter(lease -> lease.owner().equals(instance.id))
                          .count();
                  return owned >= units / live.size()
                      && owned <= (units + live.size() - 1) / live.size();
                });
  }

  private List<Instance> live() {
    return instances.stream()
        .filter(instance -> !instance.host.isDead() && !instance.stopping)
        .toList();
  }

  private void disturb() {
    List<Instance> live = live();
    if (live.isEmpty() || (live.size() < 3 && world.chance(0.6))) {
      join();
      return;
    }
    Instance instance = live.get(world.random.nextInt(live.size()));
    switch (world.random.nextInt(faulty ? 5 : 2)) {
      case 0 -> {
        instance.stopping = true;
        instance.host.input(
            () ->
                instance.member.stop(
                    Duration.ofMillis(faulty ? world.random.nextInt(100) : 60_000)));
      }
      case 1 ->
          instance.host.input(
              () -> {
                instance.member.setPaused(true);
                world.within(
                    500, () -> instance.host.input(() -> instance.member.setPaused(false)));
              });
      case 2 -> instance.host.kill();
      default -> instance.host.freeze(world.random.nextInt(2_500));
    }
  }

  private void join() {
    Instance instance = new Instance("m" + instances.size());
    instances.add(instance);
    instance.host.run(instance.member, instance.reading, instance::startHandlers);
    if (world.chance(0.5)) {
      promises.watch(
          key, () -> world.within(1, () -> instance.host.input(instance.member::onStoreChange)));
      instance.host.input(instance.member::stopPollingStore);
    }
  }

  /** A user's copy, which stores the position with its data and refuses one that is not newer. */
  private static final class Mirror {
    private final Map<String, Long> balances = new HashMap<>();
    private Position position;

    void put(ChangeEvent row) {
      balances.put(row.table() + FakeTable.key(row), FakeTable.value(row));
    }

    void apply(Transaction transaction) {
      if (position == null || transaction.position().compareTo(position) > 0) {
        position = transaction.position();
        transaction.changes().forEach(this::put);
        check(
            balances.values().stream().mapToLong(Long::longValue).sum() == 0,
            "The total is the same after every transaction",
            transaction);
      }
    }

    void checkEquals(Bank bank) {
      for (FakeTable table : bank.tables) {
        table.rows.forEach(
            (key, value) ->
                check(
                    value.equals(balances.get(table.name().name() + key)),
                    "The copy equals the table",
                    key));
      }
    }
  }

  private final class Instance {
    final String id;
    final Host host = new Host(world);
    final Reading reading = bank.reading(Hlc.MAX);
    final Member<T> member;
    final Policy policy;
    final Map<Attempt<T>, Long> running = new HashMap<>();
    boolean stopping;

    Instance(String id) {
      this.id = id;
      boolean deadLetters = world.chance(0.3);
      Callable<Optional<Position>> resumeFrom =
          transactional && world.chance(0.5)
              ? () -> Optional.ofNullable(mirror.position)
              : Optional::empty;
      policy =
          new Policy(
              world.random.nextInt(1, 6),
              world.random.nextInt(1, 5),
              LEASE,
              Duration.ofMillis(700),
              deadLetters ? 1 : Policy.FOREVER,
              Duration.ofMillis(10),
              Duration.ofMillis(200),
              deadLetters,
              resumeFrom);
      member =
          new Member<>(
              new Member.Identity(id, promises, key),
              kind,
              policy,
              reading,
              host::clock,
              world.random);
    }

    void startHandlers() {
      for (Attempt<T> cancelled : member.takeCancelled()) {
        running.remove(cancelled);
        world.within(200, () -> host.input(() -> member.onReturn(cancelled)));
      }
      check(
          member.failure() == null || (faulty && stopping),
          "No fault kills a member",
          member.failure());
      if (member.isStopped()) {
        host.kill();
      }
      for (Attempt<T> attempt; (attempt = member.next()) != null; ) {
        start(attempt);
      }
      if (member.wantsPoll()) {
        host.input(() -> {});
      }
    }

    private void start(Attempt<T> attempt) {
      Iterable<ChangeEvent> events = kind.events(attempt.item());
      promises.onStart(id, events, transactional);
      long row = ((PackedEvent) events.iterator().next()).keyHash();
      check(
          !kind.isOneRow() || !running.containsValue(row),
          "A row's changes never overlap",
          attempt.item());
      running.put(attempt, row);
      check(running.size() <= policy.concurrency(), "Concurrency is bounded", running.size());
      if (world.fault(0.02)) {
        return;
      }
      boolean fails = world.fault(0.08);
      world.within(
          world.chance(0.1) ? 300 : 20,
          () ->
              host.execute(
                  () -> {
                    boolean awaited = running.remove(attempt) != null;
                    if (fails) {
                      member.fail(attempt, new IllegalStateException());
                    } else if (awaited) {
                      promises.onFinish(events);
                      if (attempt.item() instanceof Transaction transaction) {
                        mirror.apply(transaction);
                      }
                      member.succeed(attempt);
                    }
                    startHandlers();
                  }));
    }
  }
}
