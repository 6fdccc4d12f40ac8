package dev.braid.delivery.webhook;

import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.OutputKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code DELIVERY = 'webhook'}. */
public final class WebhookKind implements OutputKind {
  @Override
  public String name() {
    return "webhook";
  }

  @Override
  public List<String> options() {
    return List.of("URL", "SECRET", "RETRY", "TIMEOUT", "MAX_BODY_BYTES");
  }

  @Override
  public @Nullable Map<String, String> optionsOf(String target) {
    return target.toLowerCase(Locale.ROOT).matches("(?s)https?:.*") ? Map.of("URL", target) : null;
  }

  @Override
  public String newSecret() {
    return Webhook.newSecret();
  }

  @Override
  public Output build(Options options) {
    return new Webhook(options);
  }
}
