package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

const epicsPerPage = 25

// epic is an issue in a tree of sub-issues.
type epic struct {
	Name        cell
	Item, State string
	IsRoot      bool
	// Counted is the issues at any depth below it that were not dropped, and Done those of them that are closed.
	Counted, Done int64
	Progress      string
	Children      []*epic
	// rows are those of the report for the whole tree. Only a root has them.
	rows [][]any
}

func epicsPage(v *view) error {
	answers, err := v.run(question{report: "links", query: v.filters()})
	if err != nil {
		return err
	}
	trees := answers[0].section("trees")
	all := epicsOf(trees)
	if len(all) == 0 {
		v.add(&block{Title: "No epics", Span: Full, Note: "An epic is an issue with sub-issues. None is stored, or the filters leave them all out."})
		return nil
	}
	inState := func(states ...string) []*epic {
		return slices.DeleteFunc(slices.Clone(all), func(e *epic) bool { return !slices.Contains(states, e.State) })
	}
	open := inState("open")
	var toDo, finished int
	for _, e := range open {
		toDo += int(e.Counted - e.Done)
		if e.Done == e.Counted {
			finished++
		}
	}
	v.openWithTiles(
		countTile("Open epics", len(open), "issues with sub-issues and no parent", ""),
		countTile("Sub-issues not done", toDo, "in open epics, at any depth", ""),
		countTile("Ready to close", finished, "open epics whose sub-issues are all closed", ""),
	)
	v.add(epicList("Open epics", open, trees), epicList("Closed epics", inState("done", "dropped"), trees))
	if unknown := inState("not synced"); len(unknown) > 0 {
		b := epicList("Epics that are not synced", unknown, trees)
		b.Note = "They may be open or closed, and may have more sub-issues. The figures above leave them out."
		v.add(b)
	}
	return nil
}

func epicList(title string, epics []*epic, trees *table.Table) *block {
	b := &block{Title: title, Span: Full, Epics: epics}
	if len(epics) == 0 {
		b.Note = "None."
		return b
	}
	own := &table.Table{Columns: trees.Columns}
	for _, e := range epics {
		own.Rows = append(own.Rows, e.rows...)
	}
	b.download = offering(own)
	return b.defined("Progress", "The completed share of the issues below, at any depth. Dropped ones are left out, and one that is not synced counts as not done")
}

// epicsOf nests the report's rows, which come depth first.
func epicsOf(trees *table.Table) (roots []*epic) {
	var path []*epic // from the root to the row before
	for i, row := range trees.Records() {
		e := epicOf(row)
		if e.Counted > 0 {
			e.Progress = render.Worded(trees, trees.Rows[i], trees.Index("progress")) + ": " + e.Progress
		}
		path = append(path[:row.Get("depth").(int64)], e)
		path[0].rows = append(path[0].rows, trees.Rows[i])
		if e.IsRoot {
			roots = append(roots, e)
			continue
		}
		parent := path[len(path)-2]
		parent.Children = append(parent.Children, e)
	}
	return roots
}

func epicOf(row table.Record) *epic {
	dropped := row.Get("dropped").(int64)
	e := &epic{
		Name:  cell{Text: cmp.Or(row.Text("title"), row.Text("item"), "An issue that cannot be shown"), Href: webAddress(row.Text("url"))},
		State: stateOfEpic(row), IsRoot: row.Get("depth") == int64(0),
		Counted: row.Get("sub_issues").(int64) - dropped, Done: row.Get("closed").(int64) - dropped,
	}
	if row.Text("title") != "" {
		e.Item = row.Text("item")
	}
	var words []string
	if e.Counted > 0 {
		words = append(words, fmt.Sprintf("%d of %d done", e.Done, e.Counted))
	}
	if dropped > 0 {
		words = append(words, fmt.Sprintf("%d dropped", dropped))
	}
	if len(words) > 0 && row.Get("state") == nil {
		words = append(words, "of those synced")
	}
	e.Progress = strings.Join(words, ", ")
	return e
}

func stateOfEpic(row table.Record) string {
	switch {
	case metric.IsTrue(row.Get("is_dropped")):
		return "dropped"
	case row.Get("state") == "CLOSED":
		return "done"
	case row.Get("state") == "OPEN":
		return "open"
	}
	return "not synced"
}
