package dev.braid.spring;

import static java.util.Objects.requireNonNull;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Transaction;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Processor;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import reactor.core.publisher.Mono;

/** An annotated method as a group's handler. Its signature is checked and adapted once. */
final class ListenerMethod {
  private static final String PARAMETERS =
      "Give it one parameter: ChangeEvent, Change<YourRecord>, a List of either, or Transaction.";

  private final ResolvableType parameter;

  /** Null for a method that takes no {@link Change}. */
  private final @Nullable Class<? extends Record> row;

  private final MethodHandle handle;

  /** Null for a method that returns nothing. */
  private final @Nullable ReactiveAdapter result;

  ListenerMethod(Object bean, Class<?> type, Method method) {
    if (method.getParameterCount() != 1) {
      throw new SetupException("It has " + method.getParameterCount() + " parameters.", PARAMETERS);
    }
    parameter = ResolvableType.forMethodParameter(method, 0, type);
    row = row(parameter);
    result = adapter(type, method);
    handle = bind(bean, method);
  }

  private static @Nullable ReactiveAdapter adapter(Class<?> type, Method method) {
    Class<?> returned = method.getReturnType();
    if (returned == void.class) {
      if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
          || AnnotatedElementUtils.hasAnnotation(type, Async.class)) {
        throw new SetupException(
            "It is @Async and returns void, so a change would pass for finished before it is handled.",
            "Remove @Async, and set concurrency instead.");
      }
      return null;
    }
    ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(returned);
    if (adapter == null) {
      throw new SetupException(
          "It returns " + returned.getSimpleName() + ".",
          "Return void, a Mono or other Publisher, or a CompletableFuture.");
    }
    return adapter;
  }

  /** Calls go through the bean's proxy, so that its transactions and other advice apply. */
  private static MethodHandle bind(Object bean, Method method) {
    int modifiers = method.getModifiers();
    if (Modifier.isStatic(modifiers)) {
      throw new SetupException("It is static.", "Make it an instance method.");
    }
    if (AopUtils.isCglibProxy(bean)
        && (Modifier.isFinal(modifiers) || Modifier.isPrivate(modifiers))) {
      throw new SetupException(
          "It is private or final, so its bean's proxy cannot pass calls on to it.",
          "Remove that modifier.");
    }
    Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
    invocable.setAccessible(true);
    try {
      return MethodHandles.lookup()
          .unreflect(invocable)
          .bindTo(bean)
          .asType(MethodType.methodType(Object.class, Object.class));
    } catch (IllegalAccessException e) {
      throw new SetupException("Braid may not call it.", "Make it public.", e);
    }
  }

  Processor attach(ConsumerGroup group) {
    if (parameter.resolve() == Transaction.class) {
      return group.processTransactions(this::call);
    }
    if (parameter.resolve() == List.class) {

      return group.processBatches(batch -> call(batch.stream().map(this::view).toList()));
    }

    return group.process(event -> call(view(event)));
  }

  /** Checks the method's record, if it has one, against a stream's tables. */
  Mono<Void> requireFit(ChangeStream stream) {
    return row == null ? Mono.empty() : stream.requireFit(row);
  }

  private Object view(ChangeEvent event) {
    return row == null ? event : new Change<>(event, row);
  }

  private static @Nullable Class<? extends Record> row(ResolvableType parameter) {
    ResolvableType item = parameter.resolve() == List.class ? parameter.getGeneric() : parameter;
    if (parameter.resolve() == Transaction.class || item.resolve() == ChangeEvent.class) {
      return null;
    }
    Class<?> row = item.getGeneric().toClass();
    if (item.resolve() == Change.class && row.isRecord()) {
      return row.asSubclass(Record.class);
    }
    throw new SetupException("It takes " + parameter + ".", PARAMETERS);
  }

  private Publisher<?> call(Object argument) {
    Object returned;
    try {
      returned = (Object) handle.invokeExact(argument);
    } catch (Throwable e) {
      return Mono.error(e);
    }
    return result == null
        ? Mono.empty()
        : result.toPublisher(
            requireNonNull(
                returned,
                "The listener returned null. Return Mono.empty() if there is nothing to wait for."));
  }
}
