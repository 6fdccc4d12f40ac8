-- What every sample was given, with the clock at 2025-06-01T00:00:00Z. This file is a record, and no test runs it.
CREATE TABLE shop.orders (id BIGINT PRIMARY KEY, status VARCHAR, total DECIMAL(12,2)) SPLIT ON (10);
CREATE CDC orders_cdc ON shop.orders INCLUDE (PRE, POST);
CREATE TABLE kinds (a VARCHAR NOT NULL, b INTEGER NOT NULL, f.flag BOOLEAN, f.ratio DOUBLE, day DATE, stamp TIMESTAMP, bytes VARBINARY, tags VARCHAR ARRAY, doc JSON, n BIGINT DEFAULT 7 CONSTRAINT pk PRIMARY KEY (a, b DESC)) SALT_BUCKETS = 2;
CREATE TABLE sessions (id BIGINT PRIMARY KEY, v VARCHAR) TTL = 3600;
CREATE TABLE brief (id BIGINT PRIMARY KEY) "phoenix.max.lookback.age.seconds" = 3600;
CREATE CDC old_cdc ON brief;
DROP CDC old_cdc ON brief;
CREATE CDC brief_cdc ON brief;
CREATE TABLE gone (id BIGINT PRIMARY KEY);
CREATE CHANGE STREAM everything ON *;
CREATE CHANGE STREAM s ON shop.orders;
CREATE CHANGE STREAM ring ON shop.orders WITH (MAX_EVENTS = 2);
CREATE CHANGE STREAM latest ON shop.orders WITH (COMPACTION = 'key');
CREATE CHANGE STREAM deletes ON shop.orders, sessions WITH (INCLUDE = 'DELETE, TTL_DELETE', RETENTION = '30 days');
CREATE MATERIALIZED VIEW totals STREAMING AS SELECT status, COUNT(*) AS n, SUM(total) AS total FROM s GROUP BY status;
UPSERT INTO shop.orders VALUES (1, 'new', 19.90), (11, 'new', 5);
UPSERT INTO kinds (a, b, flag, ratio, day, stamp, bytes, tags, doc) VALUES ('zoë', -1, TRUE, 0.1, '2024-02-29', '2024-02-29 01:02:03.123456789', X'00ff', ARRAY['x', 'y'], '{"k": [1]}');
UPSERT INTO sessions VALUES (1, 'expires');
UPSERT INTO brief VALUES (1);
UPSERT INTO gone VALUES (1);
DROP TABLE gone;
ALTER TABLE shop.orders SPLIT AT (5);
UPSERT INTO shop.orders VALUES (1, 'paid', 19.90), (6, 'new', 1);
ALTER TABLE shop.orders MERGE (6), (11);
ALTER TABLE shop.orders ADD twice DECIMAL(12,2) USING total * 2;
ALTER TABLE kinds DROP COLUMN day;
DELETE FROM shop.orders WHERE id = 11;
CREATE CONSUMER GROUP unused ON s;
ALTER CHANGE STREAM s HOLD 'export' AFTER RESOLVED_TIMESTAMP();
ALTER CHANGE STREAM deletes PAUSE;
-- Two hours pass.
UPSERT INTO sessions VALUES (2, 'stays');
UPSERT INTO brief VALUES (2);
ALTER TABLE sessions COMPACT;
ALTER TABLE brief COMPACT;
ALTER TABLE shop.orders COMPACT;
SELECT * FROM totals;
-- Groups read s, and the position is taken. The database is opened again, and killed after this.
UPSERT INTO shop.orders (id, status) VALUES (20, 'last');
-- The sample "journal" was then opened again, and killed after these.
CREATE TABLE notes (id BIGINT PRIMARY KEY, v VARCHAR);
CREATE TABLE passing (id BIGINT PRIMARY KEY);
UPSERT INTO notes VALUES (1, 'kept'), (2, 'deleted');
DELETE FROM notes WHERE id = 2;
DROP TABLE passing;
