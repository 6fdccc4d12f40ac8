package dev.braid.engine.access;

import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.view.ViewPlan;
import dev.braid.engine.view.ViewScan;
import dev.braid.engine.view.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A streaming view's rows. A condition that fixes the first keys of its groups seeks. */
public final class ViewSource implements Source {
  private final StreamingView view;
  private final Views views;
  private final ViewPlan plan;
  private final Heading heading;

  public ViewSource(Stmt.Target target, StreamingView view, Views views) {
    this.view = view;
    this.views = views;
    plan = views.plan(view);
    heading = new Heading(target, Map.of(), plan.fields());
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  public Access access(Demand demand) {
    List<Integer> slots =
        IntStream.iterate(0, key -> key + 1)
            .map(plan::columnOfKey)
            .takeWhile(slot -> slot >= 0)
            .boxed()
            .toList();
    Restriction restriction = new Restriction(demand.where(), slots::contains);
    List<Object> fixed = new ArrayList<>();
    for (int slot : slots) {
      Set<@Nullable Object> points = restriction.points(slot);
      Object only = points != null && points.size() == 1 ? points.iterator().next() : null;
      if (only == null) {
        break;
      }
      fixed.add(only);
    }
    return new Access(
        (fixed.isEmpty() ? "FULL" : "RANGE") + " SCAN OVER " + view.name(),
        0,
        0,
        () -> {
          ViewScan scan = views.scan(view, plan, fixed);
          return Tuples.of(scan::next, scan::close);
        });
  }
}
