package dev.braid.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One run of the command, and what came of it. */
record Run(int exit, String out, String err) {
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  static Run braid(String... arguments) {
    return reading(new byte[0], false, arguments);
  }

  static Run reading(byte[] input, boolean typed, String... arguments) {
    return run(input, typed, new ByteArrayOutputStream(), new Interrupt(), arguments);
  }

  static Run writingTo(OutputStream out, Interrupt interrupt, String... arguments) {
    return run(new byte[0], false, out, interrupt, arguments);
  }

  /** Reads a process to its end. It must write little to standard error. */
  static Run finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  private static Run run(
      byte[] input, boolean typed, OutputStream out, Interrupt interrupt, String... arguments) {
    StringWriter err = new StringWriter();
    ExitCode exit =
        Main.run(
            new Terminal(
                new ByteArrayInputStream(input),
                new StandardOutput(out),
                new PrintWriter(err),
                typed,
                interrupt),
            arguments);
    return new Run(
        exit.number,
        out instanceof ByteArrayOutputStream kept ? kept.toString(UTF_8) : "",
        err.toString());
  }

  /** The output of a run that must have succeeded without a word on standard error. */
  List<String> lines() {
    assertThat(err).isEmpty();
    assertThat(exit).isZero();
    return out.lines().toList();
  }

  List<JsonNode> json() {
    return lines().stream().map(JSON::readTree).toList();
  }

  /** One field of each JSON line, as text. */
  List<String> field(String pointer) {
    return json().stream().map(node -> node.at(pointer).asString()).toList();
  }

  void assertFailed(ExitCode code, String... message) {
    assertThat(err).startsWith("braid: ").contains(message).doesNotContain("\tat ", "Exception");
    assertThat(exit).as(err).isEqualTo(code.number);
  }
}
