package dev.braid.spring;

import com.google.common.collect.Iterables;
import dev.braid.reactor.Braid;
import dev.braid.reactor.Worker;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.http.codec.ServerSentEvent;

/** Gives an application a {@link Braid}, runs its {@link ChangeListener}s, and watches them. */
@AutoConfiguration
@EnableConfigurationProperties(BraidProperties.class)
public final class BraidAutoConfiguration {
  @Bean
  static BeanFactoryPostProcessor braidDriverName(ConfigurableEnvironment environment) {
    return beans -> Connector.nameDriver(environment);
  }

  @Bean
  @ConditionalOnMissingBean
  Braid braid(BraidProperties properties, ObjectProvider<DataSource> dataSources) {
    return Connector.connect(properties, dataSources);
  }

  @Bean
  ChangeListeners changeListeners(
      ConfigurableListableBeanFactory beans,
      Environment environment,
      Braid braid,
      BraidProperties properties) {
    return new ChangeListeners(
        new ListenerFinder(beans, environment, braid)::find, properties.shutdownTimeout());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnProperty(name = "management.health.braid.enabled", matchIfMissing = true)
  static final class HealthConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "braidHealthIndicator")
    HealthIndicator braidHealthIndicator(
        ChangeListeners listeners, ApplicationContext context, BraidProperties properties) {
      return new WorkerHealth(
          () ->
              Iterables.concat(
                  listeners.workers().entrySet(),
                  context.getBeansOfType(Worker.class, false, false).entrySet()),
          properties.health().stuckAfter());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ServerSentEvent.class)
  static final class WebConfiguration {
    @Bean
    ServerSentChanges serverSentChanges(ApplicationContext context, BraidProperties properties) {
      return new ServerSentChanges(context, properties.sse().heartbeat());
    }

    @Bean
    BadEventIdHandler badEventIdHandler() {
      return new BadEventIdHandler();
    }
  }
}
