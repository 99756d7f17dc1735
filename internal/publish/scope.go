package publish

import (
	"fmt"
	"strings"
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

	switch parts := now.changedParts(t.notes.Survey, t.partwise); {
	case t.basis != t.notedBasis || len(parts) > maxNamedParts:
		t.buckets = everyBucket
	case len(parts) == 0:
		t.buckets = ""
	default:
		t.buckets = fmt.Sprintf("_bucket %% %d IN (%s)", partCount, strings.ReplaceAll(strings.Trim(fmt.Sprint(parts), "[]"), " ", ","))
	}
}
