package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func TestDeliveryNamesEntriesThatMatchNothing(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "delivery.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), deliveryFacts)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), w, configured(Request{Report: "delivery"}, func(p *config.Project) {
		p.Delivery = config.Delivery{IncidentLabels: []string{"Outage", "sev1"}, Sources: map[string]config.Source{
			"acme/r*": {Environments: []string{"PROD*", "producton"}}, "acme/quite": {Word: config.FromMerges},
		}}
	}))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`the config's delivery source "acme/quite" matches nothing (did you mean "acme/quiet"?)`,
		`the config's acme/r* environment "producton" matches nothing (did you mean "production"?)`,
		`the config's delivery label "sev1" matches nothing`,
	} {
		if !strings.Contains(result.Notice, want) || strings.Count(result.Notice, "matches nothing") != 3 {
			t.Errorf("the notice is %s\nwant three such notes, and among them %s", result.Notice, want)
		}
	}
}
