\getenv question QUESTION
\set outcome '\\if :ERROR \\echo error :LAST_ERROR_SQLSTATE \\endif'

\echo # simple
ASK :'question';
:outcome

\echo # in a transaction
BEGIN READ ONLY \; ASK :'question';
:outcome
ROLLBACK;

\echo # copy
COPY (SELECT * FROM ask(:'question')) TO STDOUT (DELIMITER '|');
:outcome

\echo # cursor
\set FETCH_COUNT 100
SELECT * FROM ask(:'question');
:outcome
\unset FETCH_COUNT

\echo # value
SELECT * FROM ask('customers up to $1', 7);
:outcome

\echo # plain
PREPARE email_of (integer) AS SELECT email FROM customers WHERE id = $1 \; EXECUTE email_of (7) \; DEALLOCATE email_of;
:outcome
