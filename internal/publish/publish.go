package publish

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Destination is where to publish.
type Destination struct {
	Server Server
	Source string
	// Cluster, if set, makes the tables Distributed. Nodes are its other servers, where no Keeper can reach them.
	Cluster string
	Nodes   []Server
	// TakeOver lets this warehouse replace another as the publisher of its shard.
	TakeOver bool
}

var label = regexp.MustCompile(`^[\w.-]{1,100}$`)

// Validate checks the names before anything is sent.
func (d Destination) Validate() error {
	switch {
	case !label.MatchString(d.Source):
		return usagef("--source is %.60q: use letters, digits, and . _ or -", d.Source)
	case d.Cluster != "" && !label.MatchString(d.Cluster):
		return usagef("--cluster is %.60q: use a name from ClickHouse's table system.clusters", d.Cluster)
	case d.Cluster == "" && len(d.Nodes) > 0:
		return usagef("--node names a cluster's other servers: add --cluster")
	}
	return nil
}

// Change is what a publish did to one table.
type Change struct {
	Table         string
	Sent, Deleted int
}

// run is one publish.
type run struct {
	Destination
	ctx       context.Context
	warehouse string // its id
	shard     config.Shard
	// version is above that of every row which this shard has sent before.
	version uint64
	dir     string
}

// Publish sends the rows that differ, with the models as the project's config makes them.
// The warehouse is held only while those rows are copied to files beside it.
func Publish(ctx context.Context, w *warehouse.Warehouse, project config.Project, to Destination, tracker *progress.Tracker) ([]Change, error) {
	r := &run{Destination: to, ctx: ctx, version: uint64(time.Now().UnixMicro())}
	tables, err := r.describe(w)
	if err != nil {
		return nil, err
	}
	release, err := w.Claim("publish")
	if err != nil {
		return nil, err
	}
	defer release()
	if err := r.checkPublishers(); err != nil {
		return nil, err
	}
	if err := to.prepare(ctx, append([]table{publishersTable}, tables...)); err != nil {
		return nil, err
	}
	comparing, sending := tracker.Task("compare"), tracker.Task("send")
	comparing.AddTotal(len(tables))
	transfers := make([]*transfer, len(tables))
	for i, t := range tables {
		transfers[i] = &transfer{run: r, table: t}
		if err := transfers[i].readSummary(); err != nil {
			return nil, err
		}
	}
	// The publishers' own rows have versions to outrank as well.
	if err := (&transfer{run: r, table: publishersTable}).readSummary(); err != nil {
		return nil, err
	}
	if err := r.makeSpool(w); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(r.dir) }()
	err = w.Under(warehouse.Settings{Project: project}).Spool(ctx, r.dir, func(lease *warehouse.Lease) error {
		for _, t := range transfers {
			if err := t.spool(lease); err != nil {
				return fmt.Errorf("copy the changes of %s: %w", t.local, err)
			}
			comparing.Advance(1)
			sending.AddTotal(t.spooled)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	comparing.Finish()
	if err := r.announce(false); err != nil {
		return nil, err
	}
	var changes []Change
	for _, t := range transfers {
		sending.SetNote(t.name)
		change, err := t.send()
		if err != nil {
			return changes, fmt.Errorf("publish %s: %w", t.name, err)
		}
		if sending.Advance(t.spooled); change.Sent+change.Deleted > 0 {
			changes = append(changes, change)
		}
	}
	sending.Finish()
	return changes, r.announce(true)
}

func (r *run) describe(w *warehouse.Warehouse) (tables []table, err error) {
	err = w.Read(r.ctx, func(lease *warehouse.Lease) error {
		relations, err := lease.Shareable(r.ctx)
		if err != nil {
			return err
		}
		for _, relation := range relations {
			// Coverage goes last, so that it never claims rows which have not arrived.
			if t := tableOf(relation); t.name == "coverage" {
				tables = append(tables, t)
			} else {
				tables = append([]table{t}, tables...)
			}
		}
		r.warehouse, r.shard, err = lease.Collector(r.ctx)
		return err
	})
	return tables, err
}

// makeSpool uses one folder for each warehouse, so that what a killed publish left is removed by the next.
func (r *run) makeSpool(w *warehouse.Warehouse) (err error) {
	if r.dir, err = filepath.Abs(w.Path() + ".publish"); err != nil {
		return err
	}
	if err := os.RemoveAll(r.dir); err != nil {
		return err
	}
	return os.Mkdir(r.dir, 0o700)
}

// checkPublishers keeps a warehouse from deleting rows that another has sent under the same name.
func (r *run) checkPublishers() error {
	publishers, err := readPublishers(r.ctx, r.Server)
	for _, p := range publishers {
		switch {
		case p.source != r.Source:
		case p.shard.Count != r.shard.Count:
			return usagef("the source %q at %s is made of %d shards, and this warehouse is one of %d: choose another --source",
				r.Source, r.Server, max(1, p.shard.Count), max(1, r.shard.Count))
		case p.shard == r.shard && p.warehouse != r.warehouse && !r.TakeOver:
			return usagef("another warehouse publishes the same share of the source %q at %s: choose another --source, "+
				"or use --take-over to replace its rows with this one's", r.Source, r.Server)
		}
	}
	return err
}

// announce records who publishes this shard, and whether the copy is whole.
func (r *run) announce(isFinished bool) error {
	finishedAt, version := "null", r.version
	if isFinished {
		finishedAt, version = `"`+time.Now().UTC().Format(time.DateTime)+`"`, version+1
	}
	row := fmt.Sprintf(`{%s,"_key":"%032d","shard":%q,"warehouse":%q,"finished_at":%s}`, r.stamp(version), r.shard.Index, r.shard, r.warehouse, finishedAt)
	return r.insert(publishersTable, strings.NewReader(row))
}

// stamp is the JSON fields that say whose row it is. Their values need no escapes.
func (r *run) stamp(version uint64) string {
	return fmt.Sprintf(`"_source":%q,"_shard":%q,"_version":%d`, r.Source, r.shard, version)
}

func (r *run) insert(t table, rows io.Reader) error {
	return r.Server.send(r.ctx, "INSERT INTO "+r.Server.qualified(t.rowsName())+" FORMAT JSONEachRow", rows, nil)
}
