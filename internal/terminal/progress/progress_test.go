package progress

import (
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestConcurrentUpdatesAddUp(t *testing.T) {
	tracker := New()
	tracker.Task("pulls").SetNote("listing")
	var workers sync.WaitGroup
	for range 50 {
		workers.Go(func() {
			tracker.Task("issues").AddTotal(2)
			tracker.Task("issues").Advance(1)
			tracker.Count("new", 3)
			tracker.Warn("no scope")
			tracker.Snapshot()
		})
	}
	workers.Wait()
	tracker.Task("pulls").Finish()
	want := Snapshot{
		Tasks:    []TaskState{{Name: "pulls", Finished: true}, {Name: "issues", Done: 50, Total: 100}},
		Counters: []Counter{{"new", 150}},
		Warnings: []string{"no scope"},
	}
	if diff := cmp.Diff(want, tracker.Snapshot()); diff != "" {
		t.Error(diff)
	}
}

func TestMoreWorkReopensATaskAndTotalCoversDone(t *testing.T) {
	tracker := New()
	task := tracker.Task("pulls")
	task.Finish()
	task.AddTotal(2)
	task.Advance(5)
	if got, want := tracker.Snapshot().Tasks[0], (TaskState{Name: "pulls", Done: 5, Total: 5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNilTrackerRecordsNothing(t *testing.T) {
	var tracker *Tracker
	tracker.Task("pulls").Advance(1)
	tracker.Count("new", 1)
	tracker.Warn("unheard")
	if diff := cmp.Diff(Snapshot{}, tracker.Snapshot()); diff != "" {
		t.Error(diff)
	}
}
