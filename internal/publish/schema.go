package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// bookkeeping leads every table. Each shard has its own version of a row, so none can delete another's.
const bookkeeping = "_source String, _key FixedString(32), _shard String, _bucket UInt16, _hash UInt64, _version UInt64, _deleted UInt8"

// schema is what one server has: each table's engine and columns.
type schema struct {
	Server
	cluster string
	// everywhere is the clause that makes a statement reach all nodes, if this server must pass it on.
	everywhere string
	engines    map[string]string
	columns    map[string][]string
}

// prepare creates what is missing on every node. It only ever adds, so older and newer publishers can share a database.
func (d Destination) prepare(ctx context.Context, tables []table) error {
	everywhere := ""
	if d.Cluster != "" {
		nodes, err := d.Server.query(ctx, "SELECT host_name FROM system.clusters WHERE cluster = "+Quote(d.Cluster))
		switch {
		case err != nil:
			return err
		case len(nodes.Rows) == 0:
			return usagef("%s has no cluster %q: choose one from its table system.clusters", d.Server.address, d.Cluster)
		case len(d.Nodes) == 0 && len(nodes.Rows) > 1:
			everywhere = " ON CLUSTER " + Quote(d.Cluster)
		}
	}
	// The first server goes last: once it has a table, so do all.
	for _, server := range append(slices.Clone(d.Nodes), d.Server) {
		server.database = d.Server.database
		s := &schema{Server: server, cluster: d.Cluster, everywhere: everywhere, engines: map[string]string{}, columns: map[string][]string{}}
		err := s.create(ctx, tables)
		if err != nil && everywhere != "" && strings.Contains(strings.ToLower(err.Error()), "zookeeper") {
			return usagef("the cluster has no Keeper to pass statements on: give each other node's HTTP address with --node")
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *schema) create(ctx context.Context, tables []table) error {
	of := " WHERE database = " + Quote(s.database)
	engines, err := s.query(ctx, "SELECT name, engine FROM system.tables"+of)
	if err != nil {
		return err
	}
	columns, err := s.query(ctx, "SELECT table, name FROM system.columns"+of)
	if err != nil {
		return err
	}
	for _, row := range engines.Rows {
		s.engines[fmt.Sprint(row[0])] = fmt.Sprint(row[1])
	}
	for _, row := range columns.Rows {
		s.columns[fmt.Sprint(row[0])] = append(s.columns[fmt.Sprint(row[0])], fmt.Sprint(row[1]))
	}
	var statements []string
	if len(s.engines) == 0 {
		statements = append(statements, "CREATE DATABASE IF NOT EXISTS `"+s.database+"`"+s.everywhere)
	}
	for _, t := range tables {
		more, err := s.statements(t)
		if err != nil {
			return err
		}
		statements = append(statements, more...)
	}
	for _, statement := range statements {
		if err := s.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *schema) statements(t table) (statements []string, err error) {
	const merging = "ReplacingMergeTree(_version) ORDER BY (_source, _key, _shard)"
	engine := s.engines[t.rowsName()]
	switch {
	case s.engines[t.name] != "" && !slices.Contains(s.columns[t.name], "_source"):
		return nil, usagef("%s has a table %s that is not hubtally's: name another database in the address", s.Server, t.name)
	case engine != "" && (engine == "Distributed") != (s.cluster != ""):
		return nil, usagef("%s was first published %s --cluster: do the same, or name another database", s.Server, map[bool]string{true: "with", false: "without"}[s.cluster == ""])
	case s.cluster == "":
		statements = s.table(t.rowsName(), t, merging)
	default:
		// One key's versions must meet on one node to replace each other.
		statements = append(s.table(t.localName(), t, merging),
			s.table(t.rowsName(), t, fmt.Sprintf("Distributed(%s, %s, %s, cityHash64(_key))", Quote(s.cluster), Quote(s.database), Quote(t.localName())))...)
	}
	if len(s.missing(t.name, t)) == 0 {
		return statements, nil
	}
	names := []string{"_source"}
	for _, c := range t.columns {
		names = append(names, "`"+c.Name+"`")
	}
	view := s.qualified(t.name) + s.everywhere
	if s.engines[t.name] != "" {
		statements = append(statements, "DROP TABLE IF EXISTS "+view)
	}
	// Shards that hold the same row, such as an account, show it once: the latest sent.
	return append(statements, fmt.Sprintf("CREATE VIEW IF NOT EXISTS %s AS SELECT %s FROM (SELECT * FROM %s FINAL WHERE _deleted = 0) ORDER BY _version DESC LIMIT 1 BY _source, _key",
		view, strings.Join(names, ", "), s.qualified(t.rowsName()))), nil
}

func (s *schema) missing(name string, t table) []warehouse.Column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c warehouse.Column) bool { return slices.Contains(s.columns[name], c.Name) })
}

// table creates a table, or adds the columns that it lacks.
func (s *schema) table(name string, t table, engine string) []string {
	var definitions []string
	for _, c := range s.missing(name, t) {
		columnType, _ := conversion(c)
		definitions = append(definitions, "`"+c.Name+"` "+columnType)
	}
	switch target := s.qualified(name) + s.everywhere; {
	case len(definitions) == 0:
		return nil
	case s.engines[name] == "":
		return []string{fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s, %s) ENGINE = %s", target, bookkeeping, strings.Join(definitions, ", "), engine)}
	default:
		return []string{"ALTER TABLE " + target + " ADD COLUMN " + strings.Join(definitions, ", ADD COLUMN ")}
	}
}
