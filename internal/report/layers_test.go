package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// A layer that differed from its view would make a figure depend on which other measures are asked for.
func TestEveryLayerAgreesWithItsView(t *testing.T) {
	models := map[*metric.Model]bool{}
	for _, r := range Reports() {
		for _, m := range r.allModels() {
			models[m] = true
		}
	}
	project := configured(Request{}).Project
	project.Conventions = config.Conventions{ApprovalComments: []string{"^lgtm"}, MergedLabels: []string{"landed"}, MergedByCommit: true}
	w := warehouseOf(t, fixtureFacts+`; UPDATE comments SET body = 'lgtm' WHERE id = 'c3'; INSERT INTO item_labels VALUES ('p6', 'landed');
		INSERT INTO pull_requests (id, repository_id, number, state, created_at, closed_at) VALUES ('p17', 'app', 17, 'CLOSED', hr(1), hr(2));
		INSERT INTO events (id, item_id, type, created_at, position) VALUES ('e17', 'p17', 'ClosedEvent', hr(2), 1)`)
	for _, asOf := range []time.Time{{}, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)} {
		err := w.Under(warehouse.Settings{Project: project, AsOf: asOf}).Read(t.Context(), func(l *warehouse.Lease) error {
			for m := range models {
				for _, layer := range m.Layers {
					compareLayer(t, l, m.Name, layer)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func compareLayer(t *testing.T, l *warehouse.Lease, view string, layer metric.Layer) {
	t.Helper()
	columns, err := warehouse.Select[string](t.Context(), l, "SELECT column_name FROM (DESCRIBE "+view+")")
	if err != nil {
		t.Fatal(err)
	}
	shared := strings.Join(slices.DeleteFunc(columns, func(name string) bool { return slices.Contains(layer.Lacks, name) }), ", ")
	var rows [2][]string
	for i, relation := range []string{layer.Relation, view} {
		rows[i], err = warehouse.Select[string](t.Context(), l, fmt.Sprintf("SELECT (%s)::VARCHAR FROM %s ORDER BY ALL", shared, relation))
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(rows[1]) == 0 || !slices.Equal(rows[0], rows[1]) {
		t.Errorf("%s has\n%q\nand %s has\n%q", layer.Relation, rows[0], view, rows[1])
	}
}
