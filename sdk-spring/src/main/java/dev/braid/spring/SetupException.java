package dev.braid.spring;

import dev.braid.core.BraidException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The application is set up wrongly. Boot shows the problem and the remedy apart. */
final class SetupException extends BraidException {
  private static final long serialVersionUID = 1;

  final String problem;
  final String remedy;

  SetupException(String problem, String remedy, @Nullable Throwable cause) {
    super(problem + " " + remedy, cause);
    this.problem = problem;
    this.remedy = remedy;
  }

  SetupException(String problem, String remedy) {
    this(problem, remedy, null);
  }

  /** The same failure, said of a listener. */
  static SetupException in(Method listener, RuntimeException failure) {
    String where =
        "The @ChangeListener " + ClassUtils.getQualifiedMethodName(listener) + " cannot run. ";
    return failure instanceof SetupException setup
        ? new SetupException(where + setup.problem, setup.remedy, setup.getCause())
        : new SetupException(
            where + failure.getMessage(), "Correct the listener, or what it reads.", failure);
  }
}
