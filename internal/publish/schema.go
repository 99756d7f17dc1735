package publish

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// bookkeeping leads every table. Each shard has its own version of a row, so none can delete another's.
const bookkeeping = "_source String, _key FixedString(32), _shard String, _bucket UInt16, _hash UInt64, _version UInt64, _deleted UInt8"

// noKeeper is how current versions and 18.16 refuse ON CLUSTER without one.
var noKeeper = regexp.MustCompile(`(?i)no zookeeper configuration|DDL background thread is not initialized`)

// serverSchema is what one server has: each table's engine and columns.
type serverSchema struct {
	Server
	cluster string
	// everywhere is the clause that makes a statement reach all nodes, if this server must pass it on.
	everywhere string
	engines    map[string]string
	columns    map[string][]string
}

// prepare creates what is missing on every node. It only ever adds, so older and newer publishers can share a database.
func (d Destination) prepare(ctx context.Context, tables []remoteTable) error {
	everywhere, err := d.clusterClause(ctx)
	if err != nil {
		return err
	}
	// The first server goes last: once it has a table, so do all.
	servers := append(slices.Clone(d.Nodes), d.Server)
	plans := make([][]string, len(servers))
	// Nothing is made until no server refuses.
	for i, server := range servers {
		server.database = d.Server.database
		s := &serverSchema{Server: server, cluster: d.Cluster, everywhere: everywhere, engines: map[string]string{}}
		plans[i], err = s.plan(ctx, tables)
		if err != nil {
			return err
		}
	}
	for i, server := range servers {
		for _, statement := range plans[i] {
			err := server.send(ctx, statement, nil, nil)
			if err != nil && everywhere != "" && noKeeper.MatchString(err.Error()) {
				return usage.Errorf("the cluster has no Keeper to pass statements on: give each other node's HTTP address with --node")
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// clusterClause checks the cluster, and gives ON CLUSTER if a Keeper is to pass statements on.
func (d Destination) clusterClause(ctx context.Context) (string, error) {
	if d.Cluster == "" {
		return "", nil
	}
	nodes, err := d.Server.query(ctx, "SELECT replica_num FROM system.clusters WHERE cluster = "+Quote(d.Cluster))
	named := map[string]bool{d.Server.address: true}
	for _, node := range d.Nodes {
		named[node.address] = true
	}
	switch {
	case err != nil:
		return "", err
	case len(nodes.Rows) == 0:
		return "", usage.Errorf("%s has no cluster %q: choose one from its table system.clusters", d.Server.address, d.Cluster)
	case slices.ContainsFunc(nodes.Rows, func(row []any) bool { return row[0] != int64(1) }):
		// Replicas of a table that is not Replicated drift apart, and a report would read any one of them.
		return "", usage.Errorf("the cluster %q has replicas, and hubtally's tables are not replicated: choose a cluster with one node in each shard", d.Cluster)
	case len(d.Nodes) > 0 && len(named) != len(nodes.Rows):
		return "", usage.Errorf("the cluster %q has %d nodes, not %d: name each other node once with --node", d.Cluster, len(nodes.Rows), len(named))
	case len(d.Nodes) == 0 && len(nodes.Rows) > 1:
		return " ON CLUSTER " + Quote(d.Cluster), nil
	}
	return "", nil
}

// plan gives the statements that this server needs.
func (s *serverSchema) plan(ctx context.Context, tables []remoteTable) (statements []string, err error) {
	engines, err := s.query(ctx, "SELECT name, engine FROM system.tables WHERE database = "+Quote(s.database))
	if err != nil {
		return nil, err
	}
	s.columns, err = s.Server.columns(ctx)
	if err != nil {
		return nil, err
	}
	for _, row := range engines.Rows {
		s.engines[fmt.Sprint(row[0])] = fmt.Sprint(row[1])
	}
	if len(s.engines) == 0 {
		statements = append(statements, "CREATE DATABASE IF NOT EXISTS `"+s.database+"`"+s.everywhere)
	}
	for _, t := range tables {
		more, err := s.statements(t)
		if err != nil {
			return nil, err
		}
		statements = append(statements, more...)
	}
	return statements, nil
}

func (s *serverSchema) statements(t remoteTable) (statements []string, err error) {
	const merging = "ReplacingMergeTree(_version) ORDER BY (_source, _key, _shard)"
	engine := s.engines[t.rowsName()]
	for _, name := range []string{t.name, t.rowsName(), t.localName()} {
		if s.engines[name] != "" && !slices.Contains(s.columns[name], "_source") {
			return nil, usage.Errorf("%s has a table %s that is not hubtally's: name another database in the address", s.Server, name)
		}
	}
	switch {
	case engine != "" && (engine == "Distributed") != (s.cluster != ""):
		return nil, usage.Errorf("%s was first published %s --cluster: do the same, or name another database", s.Server, map[bool]string{true: "with", false: "without"}[s.cluster == ""])
	case s.cluster == "":
		statements = s.table(t.rowsName(), t, merging)
	default:
		// One key's versions must meet on one node to replace each other.
		statements = append(s.table(t.localName(), t, merging),
			s.table(t.rowsName(), t, fmt.Sprintf("Distributed(%s, %s, %s, cityHash64(_key))", Quote(s.cluster), Quote(s.database), Quote(t.localName())))...)
	}
	if len(s.missing(t.name, t.columns)) == 0 {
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

func (s *serverSchema) missing(name string, columns []table.Column) []table.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c table.Column) bool { return slices.Contains(s.columns[name], c.Name) })
}

// table creates a table, or adds the columns that it lacks.
func (s *serverSchema) table(name string, t remoteTable, engine string) []string {
	var definitions []string
	for _, c := range s.missing(name, slices.Concat(t.columns, t.hidden)) {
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
