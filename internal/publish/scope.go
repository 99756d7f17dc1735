package publish

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

const (
	// maxNamedParts is where comparing the rows of the changed parts stops being cheaper than comparing all buckets first.
	maxNamedParts = partCount / 4
	everyBucket   = "1 = 1"
)

// trust takes the last publish's note on the table, unless the server has lost or gained rows since.
func (t *transfer) trust(note tableNote) error {
	if note.Basis == "" || note.Version != t.held.Version || t.held.Stored > note.Stored {
		return nil
	}
	t.held.Live = note.Live
	if t.held.Stored < note.Stored {
		err := t.lines("SELECT countIf(_deleted = 0) FROM "+t.ownRows(t.remoteTable), 1, func(fields []string) error {
			_, err := fmt.Sscan(fields[0], &t.held.Live)
			return err
		})
		if err != nil {
			return err
		}
	}
	if t.held.Live == note.Live {
		t.notedBasis = note.Basis
	}
	return nil
}

// narrow chooses the buckets that may differ between the server and a warehouse that has this survey.
func (t *transfer) narrow(now survey) {
	// The collector's id is in the key of a run.
	basis := []string{t.warehouse, t.spoolQuery()}
	if t.isModel {
		basis = append(basis, t.modelRules)
	}
	for _, name := range t.whole {
		basis = append(basis, fmt.Sprint(name, now[name].Modeled))
	}
	t.basis = digestOf(basis...)

	t.parts = nil
	switch parts := now.changedParts(t.notes.Survey, t.partwise); {
	case t.basis != t.notedBasis || len(parts) > maxNamedParts:
		t.buckets = everyBucket
	case len(parts) == 0:
		t.buckets = ""
	default:
		t.buckets = inParts("_bucket", parts)
		t.parts = parts
	}
}

func inParts(bucket string, parts []uint16) string {
	return fmt.Sprintf("%s %% %d IN (%s)", bucket, partCount, strings.ReplaceAll(strings.Trim(fmt.Sprint(parts), "[]"), " ", ","))
}

// inputsIn gives the conditions under which a model reads all that it needs for some parts.
// DuckDB would apply a condition on the model's own rows only after working all of them out.
func (t remoteTable) inputsIn(parts []uint16) map[string]string {
	if !t.isModel || parts == nil {
		return nil
	}
	conditions := map[string]string{}
	for _, name := range t.partwise {
		declared, _ := schema.Find(name)
		conditions[name] = inParts(tableOf(declared, nil).bucket, parts)
	}
	return conditions
}
