CREATE TABLE orders (
  id BIGINT PRIMARY KEY,
  customer VARCHAR,
  item VARCHAR,
  quantity INTEGER,
  total DECIMAL(12,2),
  status VARCHAR);

CREATE CDC orders_cdc ON orders;
