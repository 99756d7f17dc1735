package publish

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/shipping"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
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
	// Full compares every row, whatever the last publish noted.
	Full bool
}

var label = regexp.MustCompile(`^[\w.-]{1,100}$`)

// Validate checks the names before anything is sent.
func (d Destination) Validate() error {
	switch {
	case !label.MatchString(d.Source):
		return usage.Errorf("--source is %.60q: use letters, digits, and . _ or -", d.Source)
	case d.Cluster != "" && !label.MatchString(d.Cluster):
		return usage.Errorf("--cluster is %.60q: use a name from ClickHouse's table system.clusters", d.Cluster)
	case d.Cluster == "" && len(d.Nodes) > 0:
		return usage.Errorf("--node names a cluster's other servers: add --cluster")
	}
	return nil
}

// Change is what a publish did to one table.
type Change struct {
	Table         string
	Sent, Deleted int
}

// concurrentInserts is more than one because ClickHouse parses each insert on a single core.
const concurrentInserts = 3

// run is one publish.
type run struct {
	Destination
	ctx       context.Context
	warehouse string // its id
	engine    string // the version of DuckDB
	shard     config.Shard
	// version is above that of every row which this shard has sent before.
	version int64
	dir     string
	inputs  []input
	// modelRules is all that decides the models' rows, other than the stored tables.
	modelRules string
	// notes are those of the last publish, and survey is the latest of this one.
	notes  notes
	survey survey
	// begin marks the copy as unfinished. It waits for the first row to change, since reports are whole until then.
	begin func() error
}

// Publish sends the rows that differ, with the models as the project's config makes them.
// The warehouse is held only while those rows are copied to files beside it.
func Publish(ctx context.Context, w *warehouse.Warehouse, project config.Project, to Destination, tracker *progress.Tracker) ([]Change, error) {
	r := &run{Destination: to, ctx: ctx, version: time.Now().UnixMicro()}
	r.modelRules = fmt.Sprintln(schema.ModelsDigest, shipping.Version, shipping.FactsSQL, warehouse.SettingsDigest(project))
	tables, err := r.describe(w)
	if err != nil {
		return nil, err
	}
	release, err := w.Claim(warehouse.PublishJob)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := r.checkPublishers(); err != nil {
		return nil, err
	}
	if err := to.prepare(ctx, append([]remoteTable{publishersTable}, tables...)); err != nil {
		return nil, err
	}
	transfers, err := r.plan(w, tables)
	if err != nil {
		return nil, err
	}
	r.dir, err = w.PublishDir()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(r.dir) }()
	r.begin = sync.OnceValue(func() error { return r.announce(nil) })
	if slices.ContainsFunc(transfers, func(t *transfer) bool { return t.buckets != "" }) {
		if err := r.transferAll(w.Under(warehouse.Settings{Project: project}), transfers, tracker); err != nil {
			return nil, err
		}
	}
	var changes []Change
	left := notes{Engine: r.engine, Survey: r.survey, Tables: map[string]tableNote{}}
	for _, t := range transfers {
		left.Tables[t.name] = tableNote{t.basis, t.held}
		if t.change.Sent+t.change.Deleted > 0 {
			changes = append(changes, t.change)
		}
	}
	return changes, r.announce(&left)
}

// plan finds out what may differ, and asks the server for all that must be known before the warehouse is held.
func (r *run) plan(w *warehouse.Warehouse, tables []remoteTable) (transfers []*transfer, err error) {
	holdings, err := r.readHoldings(append([]remoteTable{publishersTable}, tables...))
	if err != nil {
		return nil, err
	}
	for _, held := range holdings {
		// A clock that was set back must not make new rows lose to old ones.
		r.version = max(r.version, held.Version+2)
	}
	if !r.Full {
		r.notes, err = r.readNotes()
		if err != nil {
			return nil, err
		}
	}
	for _, t := range tables {
		one := &transfer{run: r, remoteTable: t, held: holdings[t.name], change: Change{Table: t.name}}
		if err := one.trust(r.notes.Tables[t.name]); err != nil {
			return nil, err
		}
		transfers = append(transfers, one)
	}
	r.survey = r.notes.Survey
	if err := w.Read(r.ctx, func(lease *warehouse.Lease) error { return r.narrowAll(lease, transfers) }); err != nil {
		return nil, err
	}
	for _, t := range transfers {
		if t.buckets == everyBucket && t.held.Stored > 0 {
			if err := t.readSummary(); err != nil {
				return nil, err
			}
		}
	}
	return transfers, nil
}

// narrowAll brings the survey up to date, and with it each transfer's choice of buckets.
func (r *run) narrowAll(lease *warehouse.Lease, transfers []*transfer) (err error) {
	r.survey, err = takeSurvey(r.ctx, lease, r.inputs, r.survey)
	if err != nil {
		return err
	}
	for _, t := range transfers {
		t.narrow(r.survey)
	}
	return nil
}

// transferAll sends each table while the next ones are being spooled, and the last one only after all others.
func (r *run) transferAll(w *warehouse.Warehouse, transfers []*transfer, tracker *progress.Tracker) error {
	comparing, sending := tracker.Task("compare"), tracker.Task("send")
	comparing.AddTotal(len(transfers))
	send := func(t *transfer) error {
		if err := t.send(); err != nil {
			return fmt.Errorf("publish %s: %w", t.name, err)
		}
		sending.Advance(t.spooled)
		return nil
	}
	// The channel has room for all, so that a slow server never keeps the warehouse held.
	ready, last := make(chan *transfer, len(transfers)), transfers[len(transfers)-1]
	group, ctx := errgroup.WithContext(r.ctx)
	untilOneFails := *r
	untilOneFails.ctx = ctx
	for _, t := range transfers[:len(transfers)-1] {
		t.run = &untilOneFails
	}
	for range concurrentInserts {
		group.Go(func() error {
			for t := range ready {
				if err := send(t); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(ready)
		return w.Spool(ctx, r.dir, func(lease *warehouse.Lease) error {
			// A sync may have written since the plan, and the notes must tell of the very rows that are sent.
			if err := r.narrowAll(lease, transfers); err != nil {
				return err
			}
			for _, t := range transfers {
				if err := t.spool(lease); err != nil {
					return fmt.Errorf("copy the changes of %s: %w", t.local, err)
				}
				comparing.Advance(1)
				sending.AddTotal(t.spooled)
				if t != last {
					ready <- t
				}
			}
			comparing.Finish()
			return nil
		})
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if err := send(last); err != nil {
		return err
	}
	sending.Finish()
	return nil
}

func (r *run) describe(w *warehouse.Warehouse) (tables []remoteTable, err error) {
	err = w.Read(r.ctx, func(lease *warehouse.Lease) error {
		relations, err := lease.Describe(r.ctx)
		if err != nil {
			return err
		}
		columns := map[string][]table.Column{}
		for _, relation := range relations {
			columns[relation.Name] = relation.Columns
			declared, isOurs := schema.Find(relation.Name)
			if !isOurs || declared.IsBookkeeping {
				continue
			}
			t := tableOf(declared, relation.Columns)
			t.dependencies = dependenciesOf(declared)
			// Coverage goes last, so that it never claims rows which have not arrived.
			if t.name == "coverage" {
				tables = append(tables, t)
			} else {
				tables = append([]remoteTable{t}, tables...)
			}
		}
		r.inputs = inputsOf(tables, columns)
		r.engine, err = warehouse.First[string](r.ctx, lease, "SELECT version()")
		if err != nil {
			return err
		}
		r.warehouse, r.shard, err = lease.Collector(r.ctx)
		return err
	})
	return tables, err
}

// checkPublishers keeps a warehouse from deleting rows that another has sent under the same name.
func (r *run) checkPublishers() error {
	publishers, err := readPublishers(r.ctx, r.Server)
	for _, p := range publishers {
		switch {
		case p.source != r.Source:
		case p.shard.Count != r.shard.Count:
			return usage.Errorf("the source %q at %s is made of %d shards, and this warehouse is one of %d: choose another --source",
				r.Source, r.Server, max(1, p.shard.Count), max(1, r.shard.Count))
		case p.shard == r.shard && p.warehouse != r.warehouse && !r.TakeOver:
			return usage.Errorf("another warehouse publishes the same share of the source %q at %s: choose another --source, "+
				"or use --take-over to replace its rows with this one's", r.Source, r.Server)
		}
	}
	return err
}

// announce records who publishes this shard. With notes, it says that the copy is whole.
func (r *run) announce(left *notes) error {
	finishedAt, version, text := `\N`, r.version, []byte(`\N`)
	if left != nil {
		finishedAt, version = time.Now().UTC().Format(time.DateTime), version+1
		text, _ = json.Marshal(left) // it holds only names, numbers and bytes, which need no escapes either
	}
	row := fmt.Sprintf("%032d\t%s\t%s\t%s\t%s\t%d%s", r.shard.Index, text, r.shard, r.warehouse, finishedAt, len(schema.Migrations), r.stamp(version))
	return r.insert(publishersTable, append([]string{"_key", notesColumn}, publishersTable.columnNames()...), strings.NewReader(row))
}

// stamp ends a row with the fields that say whose it is, whose values need no escapes. They go last because
// a server may take a broken request's end for a row's end, and only the version can be cut short with no harm.
func (r *run) stamp(version int64) string {
	return fmt.Sprintf("\t%s\t%s\t%d\n", r.Source, r.shard, version)
}

// insert sends rows that hold the columns and then a stamp.
func (r *run) insert(t remoteTable, columns []string, rows io.Reader) error {
	statement := fmt.Sprintf("INSERT INTO %s (`%s`, _source, _shard, _version) FORMAT TabSeparated", r.Server.qualified(t.rowsName()), strings.Join(columns, "`, `"))
	return r.Server.send(r.ctx, statement, rows, nil)
}
