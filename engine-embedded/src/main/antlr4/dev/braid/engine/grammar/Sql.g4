// Every decision takes a few tokens and no context, so the parser runs in SLL mode alone.
// Words that only one statement knows, such as types and scopes, are names: the code that reads
// them can then say which known word is nearest. The lexer sees only ASCII: SqlText shows it
// 'q' for any other letter, so no keyword may have one.
grammar Sql;

options { caseInsensitive = true; }

root : EXPLAIN? statement SEMICOLON* EOF ;

expressionRoot : expression EOF ;

hintsRoot : (hint ','?)* EOF ;

hint : name ('(' (hintArgument ','?)* ')')? ;

hintArgument : name | INTEGER | STRING | '.' ;

statement
  : select                                                                          # query
  | (UPSERT | INSERT) HINT? INTO tableName ('(' columnNames ')')?
      (VALUES cells (',' cells)* | select) onDuplicate?                             # write
  | UPDATE HINT? table SET assignments where?                                       # update
  | DELETE HINT? FROM table where? orderBy? (LIMIT count)?                          # delete
  | CREATE IMMUTABLE? TABLE ifNotExists? tableName
      '(' columnDefinition (',' columnDefinition)* (','? primaryKey)? ')'
      properties? (SPLIT ON row)?                                                   # createTable
  | DROP TABLE ifExists? tableName CASCADE?                                         # dropTable
  | ALTER TABLE tableName alteration                                                # alterTable
  | CREATE CDC ifNotExists? name ON tableName
      (INCLUDE '(' scopes+=name (',' scopes+=name)* ')')? properties?               # createCdc
  | DROP CDC ifExists? name ON tableName                                            # dropCdc
  | BACKUP DATABASE? TO value                                                         # backup
  | streamStatement                                                                 # streams
  ;

streamStatement
  : ALTER DATABASE SET CDC '=' (ON | OFF)                                           # alterDatabase
  | CREATE CHANGE STREAM ifNotExists? stream=tableName
      ON (STAR | tables+=tableName (',' tables+=tableName)*)
      (WITH '(' streamOptions ')')?                                                 # createStream
  | CREATE CHANGEFEED FOR (DATABASE | TABLE tableName (',' TABLE? tableName)*) INTO STRING
      (WITH (streamOptions | '(' streamOptions ')'))?                               # createChangefeed
  | DROP CHANGE STREAM ifExists? tableName                                          # dropStream
  | ALTER CHANGE STREAM streamName (PAUSE | RESUME)                                 # pause
  | ALTER CHANGE STREAM streamName SET '(' streamOptions ')'                        # setOptions
  | ALTER (CDC | CHANGE STREAM) streamName (HOLD value AFTER value | RELEASE value) # hold
  | CREATE CONSUMER GROUP ifNotExists? group                                        # createGroup
  | DROP CONSUMER GROUP ifExists? group                                             # dropGroup
  | ALTER CONSUMER GROUP group SEEK (AFTER value | value)                           # seek
  | CREATE MATERIALIZED VIEW ifNotExists? tableName STREAMING AS select             # createView
  | DROP MATERIALIZED VIEW ifExists? tableName                                      # dropView
  | SHOW CHANGE STREAMS                                                             # showStreams
  | SHOW MATERIALIZED VIEWS                                                         # showViews
  | SHOW CONSUMER GROUPS ON streamName                                              # showGroups
  | SHOW CHANGES FOR tableName (SINCE value)? (LIMIT count)?                        # showChanges
  | FETCH CHANGES value                                                             # fetchChanges
  ;

streamName : tableName | STAR ;
streamOptions : streamOption (',' streamOption)* ;
streamOption : (STRING | name ('.' name)*) ('=' optionValue)? ;
optionValue : name | MINUS? INTEGER | DECIMAL | STRING | TRUE | FALSE ;
group : (name | STRING) ON streamName ;

alteration
  : ADD COLUMN? ifNotExists? addedColumn (',' addedColumn)*                         # addColumns
  | DROP COLUMN ifExists? columnNames                                               # dropColumns
  | SET properties                                                                  # setProperties
  | SPLIT AT row                                                                    # split
  | MERGE row ',' row                                                               # merge
  | COMPACT                                                                         # compact
  ;

select
  : SELECT HINT? (DISTINCT | ALL)? selectItem (',' selectItem)* (FROM table (',' table)*)? where?
      (GROUP BY expressions)? (HAVING having=expression)? orderBy?
      (LIMIT limit=count)? (OFFSET offset=count (ROW | ROWS)?)?
      (FETCH (FIRST | NEXT) fetch=count? (ROW | ROWS) ONLY)?
  ;

selectItem : (name '.')* STAR | expression (AS? alias=name)? ;

table : tableName (AS? name)? ;

where : WHERE expression ;

orderBy : ORDER BY ordering (',' ordering)* ;

ordering : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;

count : INTEGER | PARAMETER ;

onDuplicate : ON DUPLICATE KEY (IGNORE | (UPDATE | UPDATE_ONLY) assignments) ;

assignments : columnName '=' expression (',' columnName '=' expression)* ;

columnDefinition : columnName type columnOption* ;

addedColumn : columnDefinition (USING expression)? ;
columnOption : NOT? NULL | DEFAULT value | PRIMARY KEY (ASC | DESC)? ;

primaryKey : (CONSTRAINT name)? PRIMARY KEY '(' keyPart (',' keyPart)* ')' ;

keyPart : name (ASC | DESC)? ;

type : name PRECISION? ('(' size=INTEGER (',' scale=INTEGER)? ')')? ARRAY? (brackets='[' INTEGER? ']')? ;

properties : property (',' property)* ;

property : columnName '=' (name | MINUS? INTEGER | STRING | TRUE | FALSE) ;

ifExists : IF EXISTS ;

ifNotExists : IF NOT EXISTS ;

row : '(' expression (',' expression)* ')' ;

cells : '(' cell (',' cell)* ')' ;

// The first alternatives are expressions too. Most values are such, and so take one decision, not four.
cell : INTEGER | DECIMAL | STRING | expression ;

expressions : expression (',' expression)* ;

expression
  : value predicate?                                                                # test
  | NOT expression                                                                  # not
  | expression operator=AND expression                                              # logic
  | expression operator=OR expression                                               # logic
  ;

predicate
  : operator=('=' | NOT_EQUAL | '<' | '<=' | '>' | '>=')
      (value | quantifier=(ANY | ALL) '(' value ')')                                # comparison
  | IS NOT? NULL                                                                    # isNull
  | NOT? BETWEEN value AND value                                                    # between
  | NOT? IN row                                                                     # in
  | NOT? (LIKE | ILIKE) value (ESCAPE STRING)?                                      # like
  ;

value
  : (INTEGER | DECIMAL | DOUBLE | STRING | HEX | NULL | TRUE | FALSE | PARAMETER)   # atom
  | name '(' (STAR | DISTINCT? expressions)? ')'                                    # call
  | name STRING                                                                     # typedText
  | name ('.' name)*                                                                # reference
  | row                                                                             # parentheses
  | CASE operand=expression? (WHEN conditions+=expression THEN results+=expression)+
      (ELSE otherwise=expression)? END                                              # case
  | CAST '(' expression AS type ')'                                                 # cast
  | ARRAY '[' expressions? ']'                                                      # array
  | value '[' value ']'                                                             # element
  | (MINUS | '+') value                                                             # signed
  | value operator=(STAR | '/' | '%') value                                         # arithmetic
  | value operator=('+' | MINUS) value                                              # arithmetic
  | value operator='||' value                                                       # arithmetic
  ;

tableName : name ('.' name)? ;

columnName : name ('.' name)? ;

columnNames : columnName (',' columnName)* ;

name
  : WORD | QUOTED | ADD | AFTER | AT | CASCADE | CDC | CHANGE | CHANGEFEED | CHANGES | COMPACT
  | CONSUMER | DATABASE | DUPLICATE | ESCAPE | EXPLAIN | FIRST | FOR | GROUPS | HOLD | IGNORE | IMMUTABLE
  | INCLUDE | KEY | LAST | MATERIALIZED | MERGE | NEXT | NULLS | OFF | ONLY | PAUSE | PRECISION
  | RELEASE | RESUME | ROW | ROWS | SEEK | SHOW | SINCE | SPLIT | STREAM | STREAMING | STREAMS
  | BACKUP | TO | UPDATE_ONLY | USING | VIEW | VIEWS | WITH
  ;

ADD : 'add' ; AFTER : 'after' ; ALL : 'all' ; ALTER : 'alter' ; AND : 'and' ; ANY : 'any' ;
ARRAY : 'array' ; AS : 'as' ; ASC : 'asc' ; AT : 'at' ; BETWEEN : 'between' ; BY : 'by' ;
CASCADE : 'cascade' ; CASE : 'case' ; CAST : 'cast' ; CDC : 'cdc' ; CHANGE : 'change' ;
CHANGEFEED : 'changefeed' ; BACKUP : 'backup' ; TO : 'to' ;
CHANGES : 'changes' ; COLUMN : 'column' ; COMPACT : 'compact' ; CONSTRAINT : 'constraint' ;
CONSUMER : 'consumer' ; CREATE : 'create' ; DATABASE : 'database' ; DEFAULT : 'default' ;
DELETE : 'delete' ; DESC : 'desc' ; DISTINCT : 'distinct' ; DROP : 'drop' ;
DUPLICATE : 'duplicate' ; ELSE : 'else' ; END : 'end' ; ESCAPE : 'escape' ; EXISTS : 'exists' ;
EXPLAIN : 'explain' ; FALSE : 'false' ; FETCH : 'fetch' ; FIRST : 'first' ; FOR : 'for' ;
FROM : 'from' ; GROUP : 'group' ; GROUPS : 'groups' ; HAVING : 'having' ; HOLD : 'hold' ;
IF : 'if' ; IGNORE : 'ignore' ; ILIKE : 'ilike' ; IMMUTABLE : 'immutable' ; IN : 'in' ;
INCLUDE : 'include' ; INSERT : 'insert' ; INTO : 'into' ; IS : 'is' ; JOIN : 'join' ; KEY : 'key' ;
LAST : 'last' ; LIKE : 'like' ; LIMIT : 'limit' ; MATERIALIZED : 'materialized' ; MERGE : 'merge' ;
NEXT : 'next' ; NOT : 'not' ; NULL : 'null' ; NULLS : 'nulls' ; OFF : 'off' ; OFFSET : 'offset' ;
ON : 'on' ; ONLY : 'only' ; OR : 'or' ; ORDER : 'order' ; PAUSE : 'pause' ;
PRECISION : 'precision' ; PRIMARY : 'primary' ; RELEASE : 'release' ; RESUME : 'resume' ;
ROW : 'row' ; ROWS : 'rows' ; SEEK : 'seek' ; SELECT : 'select' ; SET : 'set' ; SHOW : 'show' ;
SINCE : 'since' ; SPLIT : 'split' ; STREAM : 'stream' ; STREAMING : 'streaming' ;
STREAMS : 'streams' ; TABLE : 'table' ; THEN : 'then' ; TRUE : 'true' ; UNION : 'union' ;
UPDATE : 'update' ; UPDATE_ONLY : 'update_only' ; UPSERT : 'upsert' ; USING : 'using' ;
VALUES : 'values' ; VIEW : 'view' ; VIEWS : 'views' ; WHEN : 'when' ; WHERE : 'where' ; WITH : 'with' ;

SEMICOLON : ';' ;
STAR : '*' ;
MINUS : '-' ;
NOT_EQUAL : '<>' | '!=' ;
PARAMETER : '?' | ':' DIGITS ;

INTEGER : DIGITS ;
DECIMAL : DIGITS '.' DIGITS? | '.' DIGITS ;
DOUBLE : (DECIMAL | DIGITS) 'e' [+-]? DIGITS ;
HEX : [xb] '\'' ~'\''* '\'' ;
STRING : OPEN_STRING '\'' ;
QUOTED : OPEN_QUOTED '"' ;
WORD : [a-z_] [a-z0-9_$]* ;

HINT : '/*+' COMMENT_TEXT '*'+ '/' ;
COMMENT : '/*' COMMENT_TEXT '*'+ '/' -> skip ;
LINE_COMMENT : ('--' | '//') ~[\r\n]* -> skip ;
SPACE : [ \t\r\n\f]+ -> skip ;

// These two let the lexer read any text, and leave the complaint to the parser.
UNCLOSED : (OPEN_STRING '\\'? | OPEN_QUOTED | '/*' COMMENT_TEXT '*'*) EOF ;
STRAY : . ;

fragment DIGITS : [0-9]+ ;
fragment OPEN_STRING : '\'' (~['\\] | '\\' . | '\'\'')* ;
fragment OPEN_QUOTED : '"' (~'"' | '""')* ;
fragment COMMENT_TEXT : (~'*' | '*'+ ~[*/])* ;
