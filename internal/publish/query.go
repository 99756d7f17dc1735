package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// query gives a result in the cells that the warehouse's own tables have.
func (s Server) query(ctx context.Context, sql string) (*table.Table, error) {
	var answer struct {
		Meta []table.Column
		Data [][]any
	}
	err := s.send(ctx, sql+" FORMAT JSONCompact", nil, func(body io.Reader) error {
		decoder := json.NewDecoder(body)
		decoder.UseNumber()
		if err := decoder.Decode(&answer); err != nil || len(answer.Meta) == 0 {
			return fmt.Errorf("%s does not answer like ClickHouse: check the address (%w)", s.address, cmp.Or(err, errors.New("no columns")))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, row := range answer.Data {
		for i, cell := range row[:min(len(row), len(answer.Meta))] {
			row[i], err = typed(cell, answer.Meta[i].Type)
			if err != nil {
				return nil, fmt.Errorf("read %s from ClickHouse: %w", answer.Meta[i].Name, err)
			}
		}
	}
	return &table.Table{Columns: answer.Meta, Rows: answer.Data}, nil
}

func typed(cell any, columnType string) (any, error) {
	switch text := fmt.Sprint(cell); {
	case cell == nil:
		return nil, nil
	case strings.Contains(columnType, "DateTime"):
		return time.Parse(time.DateTime, text)
	case strings.Contains(columnType, "Float"):
		return strconv.ParseFloat(text, 64)
	case strings.Contains(columnType, "Int"):
		return strconv.ParseInt(text, 10, 64)
	}
	return cell, nil
}

// Reader runs reports on what one source has published.
type Reader struct {
	server     Server
	source     string
	unfinished []string
	// olderColumns has the columns of each table, if an older hubtally published one of the shards.
	olderColumns map[string][]string
}

// Open checks that a source has published to the server.
func Open(ctx context.Context, server Server, source string) (*Reader, error) {
	publishers, err := readPublishers(ctx, server)
	if err != nil {
		return nil, err
	}
	var sources, finished []string
	shards, hasOlder := 0, false
	for _, p := range publishers {
		sources = append(sources, p.source)
		if p.source == source {
			shards, hasOlder = max(shards, 1, p.shard.Count), hasOlder || p.isOlder
			if p.hasFinished {
				finished = append(finished, p.shard.String())
			}
		}
	}
	slices.Sort(sources)
	switch {
	case len(sources) == 0:
		return nil, fmt.Errorf("nothing is published at %s: run `hubtally publish %[1]s` first", server)
	case shards == 0:
		return nil, usage.Errorf("%s has no source %.60q: choose one of %s with --source", server, source, strings.Join(slices.Compact(sources), ", "))
	}
	r := &Reader{server: server, source: source}
	for index := range shards {
		if name := fmt.Sprintf("%d/%d", index+1, shards); !slices.ContainsFunc(finished, func(shard string) bool { return shard == name || shard == "" }) {
			r.unfinished = append(r.unfinished, name)
		}
	}
	if hasOlder {
		r.olderColumns, err = server.columns(ctx)
	}
	return r, err
}

// Table runs a report's query.
func (r *Reader) Table(ctx context.Context, query string, _ ...any) (*table.Table, error) {
	result, err := r.server.query(ctx, query)
	if err != nil && r.IsOlder() {
		err = fmt.Errorf("%w\nAn older hubtally published this copy, which may lack a column: run `hubtally publish` from every shard", err)
	}
	return result, err
}

// Relation gives what to write after FROM to read only the source's rows of a table.
func (r *Reader) Relation(name string) string {
	return "(SELECT " + r.selection(name) + " FROM " + r.server.qualified(name) + " WHERE _source = " + Quote(r.source) + ")"
}

// UnfinishedShards lists the shards that have not finished a publish.
func (r *Reader) UnfinishedShards() []string { return r.unfinished }

// Has reports whether a table is published. An older hubtally sends fewer.
func (r *Reader) Has(ctx context.Context, name string) (bool, error) {
	found, err := r.server.query(ctx, "SELECT name FROM system.tables WHERE database = "+Quote(r.server.database)+" AND name = "+Quote(name))
	return err == nil && len(found.Rows) > 0, err
}

func (r *Reader) Quote(text string) string { return Quote(text) }

// publisher is a warehouse that has published one shard of a source.
type publisher struct {
	source, warehouse string
	shard             config.Shard
	hasFinished       bool
	// isOlder is true if its models followed the rules of an earlier warehouse format.
	isOlder bool
}

func readPublishers(ctx context.Context, server Server) (publishers []publisher, err error) {
	found, err := server.query(ctx, "SELECT name FROM system.columns WHERE database = "+Quote(server.database)+" AND table = "+Quote(publishersTable.name)+" AND name = '_source'")
	if err != nil || len(found.Rows) == 0 {
		return nil, err
	}
	table, err := server.query(ctx, "SELECT * FROM "+server.qualified(publishersTable.name))
	if err != nil {
		return nil, err
	}
	for _, row := range table.Records() {
		shard, _ := config.ParseShard(row.Text("shard")) // hubtally wrote it
		format, _ := row.Get("warehouse_format").(int64) // not stated before format 5
		publishers = append(publishers, publisher{
			source: row.Text("_source"), warehouse: row.Text("warehouse"), shard: shard,
			hasFinished: row.Get("finished_at") != nil, isOlder: format < firstWithoutStandIns,
		})
	}
	return publishers, nil
}
