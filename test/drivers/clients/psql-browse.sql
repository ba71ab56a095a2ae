\set ON_ERROR_STOP on
\echo # relations
\d
\dt
\di
\dv
\dm
\ds
\dP
\dp
\echo # one table
\d orders
\d+ reviews
\d orders_pkey
\echo # other objects
\dn+
\du
\df
\df+ pg_catalog.lower
\dT+
\dD
\dx
\ddp
\sf information_schema._pg_char_max_length
\echo # columns of a result
SELECT * FROM orders \gdesc
