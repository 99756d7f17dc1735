package mirror

import (
	"errors"
	"os"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func TestASyncStopsWhenItsFileIsMoved(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	path := g.warehouse.Path()
	var moveErr error
	g.at(asking("timelineItems"), func() { moveErr = os.Rename(path, path+".moved") })
	_, err := g.try(t.Context(), of("acme"))
	if moveErr != nil {
		t.Skip(moveErr) // Windows cannot move an open file
	}
	if !errors.Is(err, warehouse.ErrReplaced) {
		t.Fatalf("got %v", err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Fatal("the warehouse was made anew")
	}
	if err := os.Rename(path+".moved", path); err != nil {
		t.Fatal(err)
	}
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(of("acme"))
}
