package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

var ctx = context.Background()

func lineOf(row pgx.CollectableRow) (string, error) {
	values, err := row.Values()
	texts := make([]string, len(values))
	for at, value := range values {
		if date, isDate := value.(time.Time); isDate {
			value = date.Format("2006-01-02")
		}
		texts[at] = fmt.Sprint(value)
	}
	return strings.Join(texts, "|"), err
}

func show(name string, rows pgx.Rows) {
	lines, err := pgx.CollectRows(rows, lineOf)
	var fromServer *pgconn.PgError
	if errors.As(err, &fromServer) {
		log.Print(err)
		lines = []string{"error " + fromServer.Code}
	} else if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("# %s\n%s\n", name, strings.Join(lines, "\n"))
}

// A query's own error is ignored, as its rows repeat it.
func step(db *pgx.Conn, name, sql string, values ...any) {
	rows, _ := db.Query(ctx, sql, values...)
	show(name, rows)
}

func ask(db *pgx.Conn, question string) {
	literal := "ASK '" + question + "'"
	step(db, "prepared, binary", literal)
	step(db, "prepared again", literal)
	step(db, "simple", "ASK $1", pgx.QueryExecModeSimpleProtocol, question)
	step(db, "parameter", "ASK $1", question)
	step(db, "parameter, not described", "ASK $1", pgx.QueryExecModeExec, question)
	step(db, "json", "SELECT ask_json->>'email' FROM ask_json($1)", question)
	step(db, "value", "SELECT * FROM ask('customers up to $1', $1)", 7)

	batch := &pgx.Batch{}
	batch.Queue(literal)
	batch.Queue("SELECT 1")
	results := db.SendBatch(ctx, batch)
	rows, _ := results.Query()
	show("batch", rows)
	results.Close()

	const declare = "DECLARE answer CURSOR WITH HOLD FOR SELECT * FROM ask($1)"
	step(db, "declare", declare, pgx.QueryExecModeExec, question)
	step(db, "fetch", "FETCH ALL answer")
	step(db, "plain", "SELECT email FROM customers WHERE id = $1", 7)
}

func browse(db *pgx.Conn) {
	rowType, err := db.LoadType(ctx, "orders")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("# type\n", rowType.Name, rowType.OID)
	step(db, "columns", "SELECT column_name FROM information_schema.columns WHERE table_name = $1 ORDER BY 1", "orders")
}

func main() {
	db, err := pgx.Connect(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close(ctx)
	if os.Args[1] == "browse" {
		browse(db)
	} else {
		ask(db, os.Getenv("QUESTION"))
	}
}
