package dev.braid.server.command;

import static dev.braid.server.command.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.UrlEscapers;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import dev.braid.reactor.OddValues;
import dev.braid.server.api.Events;
import dev.braid.server.api.Http;
import dev.braid.server.api.Server;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The server's and the command's half. The sources in process and the outputs are delivery's. */
@Timeout(120)
class OddValuesTest {
  @ParameterizedTest
  @MethodSource("dev.braid.reactor.OddValues#zones")
  void valuesAndNamesComeUnchangedByEveryRouteAndCommand(String zone) throws Exception {
    try (OddValues odd = new OddValues(zone);
        Server server = new Server(odd.db.url, Binding.loopback(0), Limits.standard())) {
      DataSource remote = new BraidDataSource("jdbc:braid:" + server.url());
      OddValues.write(remote);
      OddValues.assertSelected(remote);
      Http http = new Http(server.url());
      for (String stream : List.of(OddValues.STREAM, OddValues.CDC)) {
        OddValues.assertRead(Braid.connect(server.url()), stream);
        OddValues.assertRead(Braid.connect(remote), stream);
        String path = "/v1/streams/" + UrlEscapers.urlPathSegmentEscaper().escape(stream);
        JsonNode polled = http.get(path + "/poll?group=g").json();
        OddValues.assertEvent(polled.at("/events/0"));
        assertThat(http.get(polled.get("next").stringValue()).json().get("events")).isEmpty();
        try (Events events = new Events(http, path + "/events")) {
          OddValues.assertEvent(events.next().data());
        }
      }
      for (String url : List.of(odd.db.url, server.url())) {
        OddValues.assertEvent(
            braid("tail", url, OddValues.STREAM, "--until-now", "--json").json().get(0));
        assertThat(braid("sql", url, "--json", "-e", OddValues.select()).json())
            .containsExactly(OddValues.row());
      }

      odd.db.run("delete from " + OddValues.quoted(OddValues.TABLE));
      http.sql(OddValues.insert(), OddValues.row().values().toArray()).json();
      OddValues.assertSelected(remote);
      JsonNode result = http.sql(OddValues.select()).json();
      assertThat(result.get("columns").valueStream().map(JsonNode::stringValue))
          .containsExactlyElementsOf(OddValues.row().propertyNames());
      assertThat(result.at("/rows/0")).containsExactlyElementsOf(OddValues.row().values());
    }
  }
}
