package mirror

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func (g *rig) forget(name Name, execute bool) *Forgotten {
	g.t.Helper()
	forgotten, err := Forget(g.t.Context(), g.warehouse, name, execute)
	if err != nil {
		g.t.Fatalf("forget %s: %v", name, err)
	}
	return forgotten
}

func TestForgetLeavesNoTrace(t *testing.T) {
	const secret = "zq7secret"
	s := newScene()
	s.mergedPull(s.app)
	vault, insider := s.AddRepository(s.acme, "vault"), s.AddUser(secret)
	pull := s.OpenPull(vault, insider, secret)
	s.Label(pull, insider, secret)
	s.Assign(pull, insider, insider)
	s.RequestReview(pull, insider, s.heron)
	s.Comment(pull, insider, secret)
	s.Review(pull, insider, world.Commented, secret, secret)
	s.Merge(pull, insider)
	s.OpenIssue(vault, insider, secret)
	s.Release(vault, insider, secret)
	g := newRig(t, s.World)
	g.sync(of("acme", "acme/vault"))
	if !bytes.Contains(g.file(), []byte(secret)) {
		t.Fatal("the text cannot be seen in the file to begin with")
	}

	unchanged := g.wantUntouched()
	preview := g.forget("ACME/Vault", false)
	if _, err := Forget(t.Context(), g.warehouse, "acme/valt", true); !errors.Is(err, ErrNotStored) || !strings.Contains(err.Error(), "acme/vault?") {
		t.Errorf("a typo gave %v", err)
	}
	unchanged()

	done := g.forget("acme/vault", true)
	want(t, "removals", done.Removals, preview.Removals...)
	if done.ExcludedFrom != "acme" || bytes.Contains(g.file(), []byte(secret)) {
		t.Errorf("excluded from %q; text left: %t", done.ExcludedFrom, bytes.Contains(g.file(), []byte(secret)))
	}
	g.syncWhole(Request{}, without(vault.ID))

	g.forget("acme", true)
	g.wantTables(tables{}, g.stored())
	g.wantRows("SELECT name FROM targets UNION ALL SELECT stream FROM coverage UNION ALL SELECT stream FROM sync_marks UNION ALL SELECT unnest(targets) FROM runs")
}

func TestWarehouseOfAnotherHostIsRefused(t *testing.T) {
	g := newRig(t, newScene().World)
	g.sync(of("acme"))
	unchanged := g.wantUntouched()
	g.options.Endpoint.Host = "ghe.example" // only the name: requests would still go to the hub
	for _, request := range []Request{{}, {DryRun: true}} {
		done, err := g.try(t.Context(), request)
		if !errors.Is(err, warehouse.ErrRefused) || done.cost.Requests > 0 {
			t.Errorf("got %v after %d requests", err, done.cost.Requests)
		}
	}
	unchanged()
}

func TestRunningSyncShutsOutAnotherAndForgetButNoReader(t *testing.T) {
	g := newRig(t, newScene().World)
	var second, forgetting, dry error
	g.at(asking("defaultBranchRef"), func() {
		g.hub.SetFaults(fakehub.Faults{})
		_, second = g.try(t.Context(), of("acme"))
		_, forgetting = Forget(t.Context(), g.warehouse, "acme", true)
		_, dry = g.try(t.Context(), Request{DryRun: true})
	})
	g.syncWhole(of("acme"))
	for _, err := range []error{second, forgetting} {
		if _, isBusy := errors.AsType[*warehouse.BusyError](err); !isBusy {
			t.Errorf("got %v, want word of the running sync", err)
		}
	}
	if dry != nil {
		t.Errorf("a dry run beside a sync: %v", dry)
	}
}
