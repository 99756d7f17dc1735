package warehouse

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"
)

func TestCommitterSurvivesAnInterruptAndStopsAtAFailure(t *testing.T) {
	t.Parallel()
	errRefused := errors.New("refused")
	var committed []string
	committer := &Committer[[]string]{
		Warehouse: New(Options{Path: filepath.Join(t.TempDir(), "test.duckdb")}),
		Apply: func(ctx context.Context, _ *Lease, words *[]string) error {
			if slices.Contains(*words, "bad") {
				return errRefused
			}
			return ctx.Err()
		},
		Committed: func(words *[]string) { committed = append(committed, *words...) },
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, step := range []struct {
		word   string
		wanted error
	}{{"first", nil}, {"bad", errRefused}, {"later", errRefused}} {
		committer.Add(func(words *[]string) { *words = append(*words, step.word) })
		if err := committer.Commit(interrupted); !errors.Is(err, step.wanted) {
			t.Errorf("committing %q gives %v, want %v", step.word, err, step.wanted)
		}
	}
	if !slices.Equal(committed, []string{"first"}) {
		t.Errorf("committed %q, want only the first", committed)
	}
}
