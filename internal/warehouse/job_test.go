package warehouse

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAJobStopsWhenItsFileGoes(t *testing.T) {
	w, ctx := seeded(t), t.Context()
	other := contents(t, seeded(t).Path())
	job := w.ForJob("sync")
	must(t, job.Write(ctx, nothing))
	earlier := contents(t, w.Path())
	// Neither another job nor a rewrite disturbs it.
	must(t, w.ForJob(ScoutJob).Write(ctx, nothing))
	must(t, w.Scrub(ctx, nothing))
	must(t, job.Write(ctx, nothing))
	reader := w.ForJob("sync")
	must(t, reader.Read(ctx, nothing))
	for name, replacement := range map[string]string{"an earlier copy": earlier, "another warehouse": other, "an empty file": ""} {
		must(t, os.WriteFile(w.Path(), []byte(replacement), 0o600))
		for _, err := range []error{job.Read(ctx, nothing), job.Write(ctx, nothing), reader.Write(ctx, nothing)} {
			if !errors.Is(err, ErrReplaced) || contents(t, w.Path()) != replacement {
				t.Errorf("%s: got %v, or the file changed", name, err)
			}
		}
	}
	must(t, os.RemoveAll(filepath.Dir(w.Path())))
	wantError(t, job.Read(ctx, nothing), "moved, deleted or replaced")
	wantError(t, job.Write(ctx, nothing), "moved, deleted or replaced")
	if _, err := os.Stat(filepath.Dir(w.Path())); err == nil {
		t.Error("the folder was made anew")
	}
}

func TestAFileThatGoesWhileOpeningIsNotMadeAnew(t *testing.T) {
	w := seeded(t)
	db, err := openAnyFormat(t.Context(), w.Path())
	must(t, err)
	defer db.close()
	if err := os.Remove(w.Path()); err != nil {
		t.Skip(err)
	}
	if err := db.reattach(t.Context(), w.Path(), writeOptions); !errors.Is(err, ErrReplaced) || !isMissing(w.Path()) {
		t.Errorf("got %v, or a new file", err)
	}
}

func TestAnInterruptedCommitDoesNotWaitForAQuery(t *testing.T) {
	w := seeded(t)
	committer := &Committer[Batch]{Warehouse: w, Apply: func(ctx context.Context, l *Lease, b *Batch) error { return b.Apply(ctx, l) }}
	committer.Add(func(b *Batch) { Insert(b, "item_labels", label{"2", "late"}) })
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	err := w.Read(t.Context(), func(*Lease) error { return committer.Commit(interrupted) })
	if _, isUnsaved := errors.AsType[UnsavedError](err); !isUnsaved || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantLabels(t, w, "bug")
}

func TestABatchMeasuresItsText(t *testing.T) {
	var b Batch
	Replace(&b, labelsByItem, []string{"1"}, label{"1", "replaced"})
	Replace(&b, labelsByItem, []string{"1"}, label{"1", "bug"})
	Insert(&b, "other", struct {
		label
		Set, Unset *string
		List       []string
	}{label{"2", "x"}, new("four"), nil, []string{"a", "bc"}})
	if b.TextBytes() != 13 {
		t.Errorf("got %d bytes, want 13", b.TextBytes())
	}
}

func TestAnyLeaseClearsLeftoversBesideTheFile(t *testing.T) {
	w := seeded(t)
	release, err := w.Claim(PublishJob)
	must(t, err)
	spool, err := w.PublishDir()
	must(t, err)
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	must(t, os.Mkdir(w.Path()+draftSuffix, 0o700))
	must(t, w.Read(t.Context(), nothing))
	if !exists(spool) || exists(w.Path()+draftSuffix) {
		t.Error("a live publish lost its folder, or a draft stayed")
	}
	release()
	must(t, w.Scrub(t.Context(), nothing))
	if exists(spool) {
		t.Error("an ended publish's folder stayed")
	}
}

func TestATruncatedFileIsNamed(t *testing.T) {
	w := seeded(t)
	write(t, w, "INSERT INTO item_labels SELECT uuid(), uuid() FROM range(100000)")
	size := int64(len(contents(t, w.Path())))
	for _, length := range []int64{size * 3 / 4, 20_000} {
		must(t, os.Truncate(w.Path(), length))
		_, err := w.Export(t.Context(), t.TempDir(), ExportOptions{})
		wantError(t, err, "w.duckdb is truncated")
		_, err = w.UserQuery(t.Context(), "SELECT sum(hash(item_id, name)) FROM item_labels")
		wantError(t, err, "w.duckdb is truncated")
	}
}

func TestTooLittleMemoryIsNotDamage(t *testing.T) {
	w := seeded(t)
	db, err := newDatabase(t.Context())
	must(t, err)
	defer db.close()
	must(t, db.exec(t.Context(), "SET memory_limit = '100KB'"))
	_, err = db.identify(t.Context(), w.Path())
	if text := w.explain(err).Error(); !strings.HasPrefix(text, "too little memory") || strings.Contains(text, "SET ") {
		t.Error(text)
	}
}

func TestAFileWhoseRowsAreAllInItsLogIsNotTakenForLost(t *testing.T) {
	original, w := seeded(t), New(Options{Path: filepath.Join(t.TempDir(), "copy.duckdb")})
	db, err := newDatabase(t.Context())
	must(t, err)
	must(t, db.attach(t.Context(), original.Path(), catalogName, "READ_ONLY"))
	must(t, db.attach(t.Context(), w.Path(), draftCatalog, "STORAGE_VERSION 'v1.5.0'"))
	must(t, db.lease(t.Context(), "COPY FROM DATABASE "+catalogName+" TO "+draftCatalog, nothing))
	db.close() // with no checkpoint, as when a client is killed
	must(t, w.Write(t.Context(), nothing))
	wantText(t, w, "SELECT name FROM item_labels", "bug")
}
