package dev.braid.engine.syntax;

import dev.braid.engine.grammar.SqlLexer;
import org.antlr.v4.runtime.atn.LexerATNSimulator;
import org.antlr.v4.runtime.dfa.DFAState;
import org.jspecify.annotations.Nullable;

/**
 * The generated lexer, which here passes in one tight loop over characters that leave its state as
 * it is. Those are nearly all of a string, a comment or a number.
 */
final class QuickLexer extends SqlLexer {
  QuickLexer(SqlText text) {
    super(text);
    setInterpreter(
        new LexerATNSimulator(this, _ATN, _decisionToDFA, _sharedContextCache) {
          @Override
          @SuppressWarnings("ReferenceEquality") // Each state is made once, and equals is slow.
          protected @Nullable DFAState getExistingTargetState(DFAState state, int present) {
            DFAState target = super.getExistingTargetState(state, present);
            if (target == state && present != '\n') {
              DFAState[] edges = state.edges;
              // The caller consumes the last of them.
              charPositionInLine += text.skipWhileNext(next -> edges[next] == state);
            }
            return target;
          }
        });
  }
}
