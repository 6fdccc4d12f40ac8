package dev.braid.spring;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.braid.core.Start;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Instants;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Turns the annotated methods of an application's beans into listeners. */
final class ListenerFinder {
  private record GroupKey(String name, Set<TableName> streams) {}

  private final ConfigurableListableBeanFactory beans;
  private final Environment environment;
  private final Braid braid;
  private final Map<GroupKey, Method> groups = new HashMap<>();
  private final Multiset<String> names = HashMultiset.create();

  ListenerFinder(ConfigurableListableBeanFactory beans, Environment environment, Braid braid) {
    this.beans = beans;
    this.environment = environment;
    this.braid = braid;
  }

  List<Listener> find() {
    List<Listener> listeners = new ArrayList<>();
    for (String bean : beans.getBeanNamesForType(Object.class)) {
      Class<?> type = ScopedProxyUtils.isScopedTarget(bean) ? null : targetClass(bean);
      if (type != null) {
        annotated(type)
            .forEach(
                (method, annotation) -> {
                  try {
                    listeners.add(listener(bean, type, method, annotation));
                  } catch (RuntimeException e) {
                    throw SetupException.in(method, e);
                  }
                });
      }
    }
    return listeners;
  }

  /** Looks behind a proxy, and creates no lazy bean just to see that it has no listener. */
  private @Nullable Class<?> targetClass(String bean) {
    Class<?> type = AutoProxyUtils.determineTargetClass(beans, bean);
    return type != null && Proxy.isProxyClass(type) && beans.containsSingleton(bean)
        ? AopProxyUtils.ultimateTargetClass(beans.getBean(bean))
        : type;
  }

  private static Map<Method, ChangeListener> annotated(Class<?> type) {
    if (!AnnotationUtils.isCandidateClass(type, ChangeListener.class)) {
      return Map.of();
    }
    try {
      return MethodIntrospector.selectMethods(
          type,
          (MethodIntrospector.MetadataLookup<ChangeListener>)
              method -> AnnotatedElementUtils.findMergedAnnotation(method, ChangeListener.class));
    } catch (IllegalStateException e) {
      // Libraries' beans may name optional classes in their methods. A listener's must load.
      if (e.getCause() instanceof NoClassDefFoundError) {
        return Map.of();
      }
      throw e;
    }
  }

  private Listener listener(String bean, Class<?> type, Method method, ChangeListener annotation) {
    if (!beans.isSingleton(bean)) {
      throw new SetupException(
          "Its bean, " + bean + ", is not a singleton.", "Move the method to a singleton.");
    }
    ListenerMethod handler = new ListenerMethod(beans.getBean(bean), type, method);
    List<String> streams = Stream.of(annotation.stream()).map(this::resolve).toList();
    if (streams.isEmpty()) {
      throw new SetupException("It names no stream.", "Set stream to the name of a CDC object.");
    }
    boolean local = annotation.group().isEmpty();
    String name =
        local
            ? ClassUtils.getUserClass(type).getSimpleName() + "." + method.getName()
            : resolve(annotation.group());
    ChangeStream stream =
        braid.stream(streams.get(0), streams.stream().skip(1).toArray(String[]::new));
    ConsumerGroup group =
        stream
            .from(start(resolve(annotation.start()), local))
            .group(name)
            .concurrency(concurrency(resolve(annotation.concurrency())));
    if (!local) {
      claim(
          new GroupKey(name, Set.copyOf(Lists.transform(streams, TableName::parseStream))), method);
    }
    group = customize(name, group);
    int namesakes = names.add(name, 1);
    return new Listener(
        namesakes == 0 ? name : name + "#" + (namesakes + 1),
        method,
        handler.requireFit(stream),
        handler.attach(local ? group.local() : group));
  }

  private ConsumerGroup customize(String name, ConsumerGroup plain) {
    MeterRegistry meters = beans.getBeanProvider(MeterRegistry.class).getIfUnique();
    CheckpointStore store = beans.getBeanProvider(CheckpointStore.class).getIfAvailable();
    ConsumerGroup group = meters == null ? plain : plain.meters(meters);
    group = store == null ? group : group.checkpoints(store);
    for (ListenerCustomizer customizer :
        beans.getBeanProvider(ListenerCustomizer.class).orderedStream().toList()) {
      group = customizer.customize(name, group);
    }
    return group;
  }

  private void claim(GroupKey key, Method method) {
    Method other = groups.putIfAbsent(key, method);
    if (other != null) {
      throw new SetupException(
          ClassUtils.getQualifiedMethodName(other)
              + " has the same stream and group, "
              + key.name
              + ", so each would get only some of the changes.",
          "Give each listener a group of its own.");
    }
  }

  private String resolve(String text) {
    return environment.resolveRequiredPlaceholders(text).strip();
  }

  private static Start start(String text, boolean local) {
    try {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "" -> local ? Start.now() : Start.earliest();
        case "earliest" -> Start.earliest();
        case "now" -> Start.now();
        case "snapshot" -> Start.snapshot();
        default -> Start.at(Instants.parse(text));
      };
    } catch (DateTimeException e) {
      throw new SetupException(
          "Its start is '" + text + "'.",
          "Set start to earliest, now, snapshot or an instant such as 2030-01-01T00:00:00Z.",
          e);
    }
  }

  private static int concurrency(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new SetupException(
          "Its concurrency is '" + text + "'.", "Set concurrency to a whole number.", e);
    }
  }
}
